import re

import pytest
from sqlalchemy import text

from app.runtime import pipelines
from app.scoring import service as scoring
from tests.samples import EPISODE, GERMAN, HABITS, as_csv
from tests.server import wait_for

TABLE = as_csv([["participant", "cue", "text"], ["P1", "a", EPISODE], ["P2", "a", HABITS]])


def places(owner):
    return [(r["participant"], r["cue"], r["condition"]) for r in owner.export("narratives")]


def prefix_of(preview):
    return re.search(r'name="(\w+)\.about', preview.text)[1]


def test_a_preview_stores_nothing(owner, db):
    assert "2 new narratives" in owner.upload({"a.csv": TABLE}, to="uploads/preview").text
    for table in ("uploads", "participants", "cues", "narratives", "procrastinate_jobs"):
        assert db.scalar(text(f"SELECT count(*) FROM {table}")) == 0


def test_a_bad_file_costs_none_of_the_good_ones(owner):
    bad = b"participant,text\nP8,fine\n,nobody"
    page = owner.upload({"bad.csv": bad, "a.csv": TABLE}).text
    assert "bad.csv cannot be read: row 3" in page
    assert places(owner) == [("P1", "a", ""), ("P2", "a", "")]


def test_the_same_text_twice_makes_no_duplicates(owner):
    owner.upload({"a.csv": TABLE, "copy.csv": TABLE, "P3.txt": EPISODE})
    owner.upload({"semicolons.csv": TABLE.replace(b",a,", b",A,"), "P3 (1).txt": EPISODE})
    owner.post("participants/1", pseudonym="renamed")
    assert "2 already here" in owner.upload({"a.csv": TABLE}, to="uploads/preview").text
    owner.upload({"a.csv": TABLE})
    assert [name for name, _, _ in places(owner)] == ["renamed", "P2", "P3"]


def test_two_people_may_give_the_same_short_answer(owner):
    owner.upload({"P1.txt": "I don't remember.", "P2.txt": "I don't remember."})
    assert len(places(owner)) == 2


def test_a_changed_copy_is_refused_rather_than_counted_twice(owner):
    owner.upload({"a.csv": TABLE})
    page = owner.upload({"a.csv": TABLE.replace(b"Bristol", b"Bath")}).text
    assert "P1 · a is here already, with other text" in page
    assert len(places(owner)) == 2


def test_corrections_and_pasted_text(owner, work):
    pasted = "Kim: What happened?\nLee: Nothing much at all, really."
    preview = owner.post("uploads/preview", pasted=pasted)
    assert "names no participant" in preview.text
    key = prefix_of(preview)
    fixes = {f"{key}.about.participant": "P9", f"{key}.role.Kim": "participant"}
    owner.post("uploads", pasted=pasted, **fixes)
    (row,) = owner.export("narratives")
    assert (row["participant"], row["words"]) == ("P9", "2")


def test_a_known_cue_brings_its_condition_and_a_counterbalanced_one_keeps_both(owner):
    owner.post("cues", prompt="Beach", condition="past")
    rows = [["P1", "beach", "", "One."], ["P2", "beach", "future", "Two."]]
    owner.upload({"a.csv": as_csv([["participant", "cue", "condition", "text"], *rows])})
    assert places(owner) == [("P1", "Beach", "past"), ("P2", "Beach", "future")]


def test_progress_then_scores_and_none_for_another_language(owner, work):
    owner.upload({"a.csv": TABLE, "V1.txt": GERMAN})
    assert "0 of 3 narratives done" in owner.get("uploads").text
    assert {row["predicted_internal"] for row in owner.export("narratives")} == {""}
    work()
    assert "narratives done" not in owner.get("uploads/history").text
    assert [bool(row["predicted_internal"]) for row in owner.export("narratives")] == [
        True,
        True,
        False,
    ]
    assert "the text is in German" in owner.get("narratives").text
    assert "<p>Letzten" in owner.open(3).html


def test_a_failure_shows_its_reason_and_can_be_retried(owner, work, monkeypatch):
    owner.create_study(language="cs")
    owner.upload({"C1.txt": "Pršelo."})
    monkeypatch.setenv("RECOUNT_PIPELINE_CS", "missing_pipeline")
    pipelines.load.cache_clear()
    work()
    assert "could not be prepared" in owner.get("uploads").text
    assert "missing_pipeline" in owner.get("narratives/1").text
    monkeypatch.delenv("RECOUNT_PIPELINE_CS")
    owner.post("uploads/retry")
    work()
    assert "Ready to code" in owner.get("uploads").text


def test_the_job_of_a_killed_worker_is_taken_up_again(owner, work, db):
    owner.upload({"a.csv": TABLE})
    db.execute(text("UPDATE procrastinate_jobs SET status = 'doing'"))
    db.commit()
    assert wait_for(lambda: work() or owner.export("narratives")[0]["predicted_internal"], 30)


def test_scores_of_two_model_versions_are_never_mixed(owner, work, db):
    db.execute(text("UPDATE models SET name = 'earlier'"))
    db.commit()
    owner.upload({"a.csv": TABLE})
    work()
    assert "no longer installed" in owner.get("narratives").text
    owner.post("model")
    work()
    assert owner.export("narratives")[0]["predicted_model"].startswith("autobiographical-en-")


def test_a_grown_file_adds_only_its_new_rows_even_after_a_cue_is_renamed(owner):
    owner.upload({"a.csv": TABLE})
    owner.post("cues/1", prompt="beach")
    owner.upload({"a.csv": TABLE + b"P3,beach,We swam."})
    assert places(owner) == [(name, "beach", "") for name in ("P1", "P2", "P3")]


def test_corrected_roles_are_not_mistaken_for_what_is_here(owner):
    files = {"S1.txt": "Kim: I went there with my dog.\nLee: Where to?"}
    owner.upload(files)
    key = prefix_of(owner.upload(files, to="uploads/preview"))
    page = owner.upload(files, to="uploads/preview", **{f"{key}.role.Lee": "participant"}).text
    assert "with other text, roles or phases" in page


def test_a_pasted_table_with_no_participant_asks_for_one(owner):
    preview = owner.post("uploads/preview", pasted="speaker\ttext\nP\tWe swam.")
    assert "names no participant" in preview.text


@pytest.mark.parametrize(
    ("path", "waiting"), [("uploads", "Cancel"), ("narratives", "Waiting to be scored")]
)
def test_a_page_drawn_as_the_worker_finishes_is_not_left_waiting(
    owner, work, monkeypatch, path, waiting
):
    owner.upload({"P1.txt": "P: We sailed at noon."})
    progress = scoring.progress
    monkeypatch.setattr(scoring, "progress", lambda *study: (work(), progress(*study))[1])
    assert waiting not in owner.text(path)
