import pytest

from tests.samples import EPISODE


def correct(person, old, new, revision=1, text=EPISODE):
    return person.attempt("turns/2", revision=revision, text=text.replace(old, new))


def test_tags_stay_on_their_words_and_the_figures_are_redone(scored, work):
    scored.open().tag_each("Event+Time Percept").tag("Place", start=39, end=46).finish()
    before = scored.export("narratives")[0]
    assert correct(scored, "I cycled", "😀 my sister and I both cycled").status_code == 303
    assert scored.export("narratives")[0]["predicted_internal"] == ""
    work()
    first = "Last Friday 😀 my sister and I both cycled to the harbour in Bristol."
    assert [tag["text"] for tag in scored.export("tags")] == [
        first,
        first,
        "Bristol",
        "The air smelled of tar,",
    ]
    after = scored.export("narratives")[0]
    assert (int(after["words"]), after["human_total"]) == (int(before["words"]) + 4, "4")
    assert after["predicted_internal"] not in ("", before["predicted_internal"])
    history = scored.text("history")
    assert "Corrected the text" in history
    assert "on Last Friday I cycled" in history


def test_a_page_that_was_open_still_tags_the_words_it_shows(scored, work):
    screen = scored.open().tag("Time", start=5, end=11)
    correct(scored, "Last", "Well, last")
    assert screen.send(screen.edit("Place", start=39, end=46)).status_code == 205
    assert [tag["text"] for tag in scored.export("tags")] == ["Friday", "Bristol"]
    work()
    undoable = scored.open().data["undoable"]
    assert [edit["added"][0]["start"] for edit in undoable] == [11, 45]


def test_segments_and_cuts_stay_and_a_new_sentence_is_a_new_segment(scored, work):
    screen = scored.open()
    second = screen.segments[1]["start"]
    screen.tag(None, start=second, end=second, joins=True)
    correct(scored, "Last Friday", "Good. Last Friday")
    work()
    again = scored.open()
    assert [s["start"] for s in again.segments] == [0, *(s["start"] + 6 for s in screen.segments)]
    assert again.data["marks"][0]["start"] == second + 6


@pytest.mark.parametrize(
    ("old", "new", "revision", "cause"),
    [
        (" Friday", "", 1, "“Friday”, which a coder has tagged"),
        (EPISODE, " ", 1, "cannot be empty"),
        ("tar", "oil", 0, "meanwhile"),
    ],
)
def test_a_refused_correction_changes_nothing(scored, old, new, revision, cause):
    scored.open().tag("Event", start=39, end=46).tag("Time", start=5, end=11)
    before = scored.export("tags"), scored.export("narratives")
    assert cause in correct(scored, old, new, revision).text
    assert (scored.export("tags"), scored.export("narratives")) == before


@pytest.mark.parametrize("said", ["cycled", "rode a bike"])
def test_a_file_that_comes_again_is_recognised_with_or_without_the_correction(scored, said):
    correct(scored, "cycled", "rode a bike")
    text = EPISODE.replace("cycled", said)
    scored.upload({"P1.txt": f"Cue: harbour\nI: Go on.\nP: {text}\nCue: new\nI: And?\nP: We ate."})
    assert [row["cue"] for row in scored.export("narratives")] == ["harbour", "boat", "new"]
