from collections import Counter

import pytest
from sqlalchemy import text

from tests.samples import as_csv, from_csv
from tests.web.conftest import Screen

CODINGS = """SELECT coder_id, purpose, condition, narrative_id, codings.id FROM codings
             JOIN narratives ON narratives.id = narrative_id JOIN cues ON cues.id = cue_id"""


def upload(owner, people):
    rows = [
        [f"P{n}", "a trip", c, f"We drove {n} {c} miles."]
        for n in people
        for c in ("past", "future")
    ]
    owner.upload({"trips.csv": as_csv([["participant", "cue", "condition", "text"], *rows])})


def checked(owner):
    return {
        row["participant"] for row in owner.export("narratives") if row["check_sample"] == "TRUE"
    }


@pytest.fixture
def coders(owner):
    upload(owner, range(10))
    return [owner.invite(name) for name in ("kim", "lee", "max")]


def test_work_is_even_and_the_draw_is_stratified_and_recorded(owner, coders, db):
    owner.post("assignments", coders=[2, 3, 4])
    rows = db.execute(text(CODINGS)).all()
    assert Counter(row.coder_id for row in rows) == {2: 8, 3: 8, 4: 8}
    seconds = [row for row in rows if row.purpose == "reliability"]
    assert Counter(row.condition for row in seconds) == {"past": 2, "future": 2}
    record = from_csv(owner.get("assignments/draws/2.csv").content)
    assert [n for n, row in enumerate(record, 1) if row["chosen"] == "TRUE"] == sorted(
        row.narrative_id for row in seconds
    )
    assert {row["human_status"] for row in owner.export("narratives")} == {"not_coded"}

    owner.post("assignments", coders=[2, 3, 4])
    assert len(db.execute(text(CODINGS)).all()) == 24
    owner.post("assignments", coders=[2, 3, 4], double_percent=50, draw_again="true")
    assert len(db.execute(text(CODINGS)).all()) == 32


def test_a_coder_works_through_their_own_queue(owner, coders, work, db):
    work()
    owner.post("assignments", coders=[2, 3], double_percent=0)
    kim, _, idle = coders
    assert "researcher assigns" in idle.refusal("codings", narrative_id=1)
    assert idle.post("codings/next").headers["location"].endswith("/codings")
    first = Screen(kim, kim.post("codings/next").headers["location"])
    assert kim.post("codings/next").headers["location"] == first.path
    assert (
        kim.post("codings/next", after=first.path.rpartition("/")[2]).headers["location"]
        != first.path
    )
    for pause in ("100 seconds", "1 hour"):
        db.execute(text(f"UPDATE codings SET active_at = now() - interval '{pause}'"))
        db.commit()
        first.tag("Event")
    first.finish()
    assert "1 of 10 done" in kim.text("codings")
    assert "kim 1 of 10 0 9 2 min 2 min" in owner.text("assignments")


def test_what_a_coder_has_not_begun_is_assigned_again(owner, coders, db):
    owner.post("assignments", coders=[2, 3, 4])
    drawn = {row.narrative_id for row in db.execute(text(CODINGS)) if row.purpose == "reliability"}
    owner.post("assignments/coders/2/delete")
    owner.post("team/3/delete")
    owner.post("assignments", coders=[1, 2, 4])
    rows = db.execute(text(CODINGS)).all()
    assert len({(row.narrative_id, row.coder_id) for row in rows if row.coder_id != 3}) == 24
    assert {row.narrative_id for row in rows if row.purpose == "reliability"} == drawn


def test_the_check_sample_is_a_fifth_however_participants_arrive(owner):
    upload(owner, range(4))
    assert checked(owner) == set()
    samples = []
    for people in ([4], [5], range(6, 10), range(10, 15)):
        upload(owner, people)
        samples.append(checked(owner))
    assert [len(samples[n]) for n in (0, 2, 3)] == [1, 2, 3]
    assert samples[0] <= samples[2] <= samples[3]
    owner.post("assignments/check-sample", percent=40)
    assert len(checked(owner) | samples[3]) == len(checked(owner)) == 6
    owner.post("assignments/check-sample", percent=0)
    assert checked(owner) == set()


def test_the_check_sample_shows_nobody_suggestions(owner, work):
    upload(owner, range(5))
    work()
    for number, row in enumerate(owner.export("narratives"), 1):
        for page in (owner.get(f"narratives/{number}").text, owner.open(number).html):
            assert ("data-suggestion" in page) == (row["check_sample"] == "FALSE")


def test_a_participant_drawn_after_assisted_coding_gets_a_second_coder(scored, db):
    scored.code(1, "Event")
    scored.invite("kim")
    scored.post("assignments/check-sample", percent=100)
    scored.post("assignments", coders=[1, 2], double_percent=0)
    rows = db.execute(text(CODINGS)).all()
    assert [(r.narrative_id, r.coder_id) for r in rows if r.purpose == "reliability"] == [(1, 2)]
