from concurrent.futures import ThreadPoolExecutor

import pytest


def test_an_edit_sent_twice_counts_once_even_at_the_same_moment(scored):
    screen = scored.open()
    edit = screen.edit("Event")
    with scored.http, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(screen.send, [edit] * 4))
    assert {answer.status_code for answer in answers} == {204}
    assert len(scored.export("tags")) == 1


def test_a_stale_tab_loses_and_doubles_nothing_but_cannot_finish(scored):
    stale = scored.open()
    scored.open().tag("Event").tag("Time", start=5, end=11)
    first, second = stale.edit("Place"), stale.edit("Other")
    second |= {"revision": 2, "beside": [first["added"][0]["id"]]}
    assert [stale.send(edit).status_code for edit in (first, second, first)] == [205] * 3
    assert [tag["code"] for tag in scored.export("tags")] == [
        "internal_place",
        "other",
        "internal_time",
    ]
    assert "Removed Event on Last Tagged Place on Last" in scored.text("history")
    assert "another tab" in scored.refusal(f"{stale.path}/done", revision=2)


def test_one_coders_cuts_and_notes_are_theirs_alone(scored):
    scored.open().tag(None, start=5, end=5, joins=False).note("odd")
    assert len(scored.open().data["marks"]) == 2
    assert scored.invite("second").open().data["marks"] == []


def test_ratings_keep_to_their_scale_and_reach_the_exports(scored):
    screen = scored.open().rate(6).rate(3, rating=2).rate(None, rating=2)
    with pytest.raises(AssertionError, match="goes from 0 to 3"):
        screen.rate(4, rating=2)
    screen.finish()
    scored.open(2).rate(3).finish()
    assert "outside that range" in scored.refusal(
        "codebook/ratings/1", name="x", lowest=0, highest=5
    )
    scored.post("codebook/ratings/1", name="richness", lowest=0, highest=9)
    row = scored.export("narratives")[0]
    assert (row["human_rating_richness"], row["human_rating_place"]) == ("6", "")
    assert scored.export("participants")[0]["human_rating_richness_mean"] == "4.5"


def test_a_flag_waits_for_the_researcher(scored):
    screen = scored.invite("coder").open().note("Is this one event?")
    assert "1 flag to look at" in scored.text("assignments")
    (note,) = screen.person.open().data["marks"]
    scored.post("codings/1/flags", note_id=note["id"])
    assert "to look at" not in scored.text("assignments")
    assert "Is this one event?" in scored.text("notes")


@pytest.mark.parametrize(
    "mark",
    [
        {"end": 9999},
        {"start": 4},
        {"turn": 0},
        {"turn_id": 4},
        {"code_id": 999},
        {"start": -1},
        {"turn_revision": 2},
        {"joins": True},
        {"origin": "agreed"},
    ],
)
def test_a_tag_off_the_text_or_on_the_wrong_speaker_is_refused(scored, mark):
    screen = scored.open()
    assert screen.send(screen.edit("Event", **mark)).status_code in (400, 409, 422)
    assert scored.export("tags") == []


def test_a_finished_coding_changes_only_after_reopening(scored):
    screen = scored.open().tag("Event")
    screen.finish()
    assert screen.send(screen.edit("Place")).status_code == 409
    scored.post(f"{screen.path}/reopen")
    assert scored.export("narratives")[0]["human_internal"] == ""
    screen.tag("Place").finish()
    assert scored.export("narratives")[0]["human_internal"] == "2"


def test_a_second_coder_is_blind_and_counts_only_once_made_primary(scored):
    first = scored.open().tag("Event")
    first.finish()
    second = scored.invite("second").open()
    assert "data-suggestion" in first.html
    assert "data-suggestion" not in second.html
    assert second.data["marks"] == []
    assert second.send(second.edit("Event", origin="accepted")).status_code == 400
    second.tag("Other", "Other").finish()
    assert [tag["final"] for tag in scored.export("tags")] == ["TRUE", "FALSE", "FALSE"]
    assert scored.export("narratives")[0]["human_total"] == "1"
    scored.post("codings/2/primary")
    row = scored.export("narratives")[0]
    assert (row["human_coder"], row["human_total"], row["human_suggestions_shown"]) == (
        "second",
        "2",
        "FALSE",
    )


def test_next_gives_each_coder_a_narrative_of_their_own(scored):
    coders = [scored, scored, scored.invite("second"), scored.invite("third")]
    places = [coder.post("codings/next").headers["location"].rpartition("/")[2] for coder in coders]
    assert places == ["1", "1", "2", "codings"]


def test_suggestions_count_as_shown_wherever_the_coder_saw_them(scored):
    scored.post("settings", name="Study", unit="clause")
    scored.get("narratives/2")
    for narrative in (1, 2):
        screen = scored.open(narrative)
        assert "data-suggestion" not in screen.html
        screen.tag("Event").finish()
    scored.post("settings", name="Study", unit="clause", shows_suggestions="true")
    scored.open(1)
    assert [row["human_suggestions_shown"] for row in scored.export("narratives")] == [
        "FALSE",
        "TRUE",
    ]


def test_a_second_coder_who_is_made_primary_still_gets_no_suggestions(scored):
    scored.open()
    second = scored.invite("second")
    second.open()
    scored.post("codings/2/primary")
    assert "data-suggestion" not in second.open().html


def test_an_old_unsent_tag_yields_to_a_newer_one_and_a_few_words_displace_nothing(scored):
    stale = scored.open()
    scored.open().tag_each("Event+Time")
    assert "since" in stale.send(stale.edit("Other", **stale.segments[0]) | {"age": 3600}).text
    assert stale.send(stale.edit("Place")).status_code == 205
    assert [tag["code"] for tag in scored.export("tags")] == [
        "internal_event",
        "internal_time",
        "internal_place",
    ]


def test_undo_leaves_out_what_has_left_the_codebook(scored):
    screen = scored.open().tag("Other").rate(3)
    screen.save(screen.edit("Event") | {"removed": [scored.open().data["marks"][0]["id"]]})
    scored.post("codebook/9/delete")
    scored.post("codebook/ratings/1/delete")
    (edit,) = scored.open().data["undoable"]
    assert (edit["added"][0]["code_id"], edit["removed"]) == (1, [])
