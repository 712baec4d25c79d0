import pytest
from sqlalchemy import text

from app.tables import metadata
from tests.samples import EPISODE, as_csv

TABLES = ("tags", "narratives", "participants")


def exports(person):
    return [person.export(table) for table in TABLES]


def tables_holding(db, *phrases):
    """Look in every table that the database has, and in their bytes too."""
    names = db.scalars(text("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).all()
    patterns = [f"%{form}%" for phrase in phrases for form in (phrase, phrase.encode().hex())]
    query = "SELECT count(*) FROM {} AS t WHERE t::text ILIKE ANY(:patterns)"
    return {name for name in names if db.scalar(text(query.format(name)), {"patterns": patterns})}


@pytest.mark.parametrize(
    "path",
    [
        "codings/1/delete", "narratives/1/delete", "uploads/1/delete", "participants/1/delete",
        "codebook/1/merge", "codebook/9/delete", "codebook/ratings/1/delete",
    ],
)  # fmt: skip
def test_every_deletion_can_be_undone(scored, work, path):
    scored.open().tag("Event", "Place").rate(4).finish()
    before = exports(scored)
    scored.post(path, into=2)
    assert exports(scored) != before
    assert "Restore" in scored.text("bin")
    scored.post("bin/1/restore")
    work()
    assert exports(scored) == before
    assert "bin is empty" in scored.text("bin")


def test_what_is_in_the_bin_shows_nowhere(scored, work):
    coder = scored.invite("coder")
    scored.code(1, "Event")
    screen = coder.open().tag("Event").note("odd")
    scored.post("narratives/1/delete")
    assert screen.send(screen.edit("Place")).status_code == 404
    for page in (
        "narratives",
        "codings",
        "search?q=Friday&code=1",
        "notes",
        "history",
        "consensus",
    ):
        assert "harbour" not in scored.text(page)
    scored.post("bin/1/restore")
    screen.tag("Place")


def test_nothing_comes_back_beside_its_replacement(scored, work):
    scored.code(1, "Event")
    scored.post("codings/1/delete")
    scored.invite("kim").code(1, "Other")
    scored.post("narratives/1/delete")
    assert "narrative is in the bin too" in scored.refusal("bin/1/restore")
    scored.upload({"P1.txt": f"Cue: harbour\nP: {EPISODE}"})
    assert "another narrative with that cue" in scored.refusal("bin/2/restore")
    scored.post("participants/1/delete")
    assert "in the bin too" in scored.refusal("bin/2/restore")
    for path in ("bin/3/restore", "narratives/3/delete", "bin/2/restore", "bin/1/restore"):
        scored.post(path)
    assert [(tag["coder"], tag["purpose"]) for tag in scored.export("tags")] == [
        ("owner", "reliability"),
        ("kim", "primary"),
    ]


def test_deleting_for_good_leaves_no_copy(scored, db):
    scored.open().note("Bristol again")
    for path in ("codings/1/delete", "narratives/1/delete", "bin/2/delete"):
        scored.post(path)
    assert tables_holding(db, "Bristol") == set()
    assert [row["cue"] for row in scored.export("narratives")] == ["boat"]


def test_an_erased_participant_is_in_no_table(owner, work, db):
    marker, heading = "quincunx", ["participant", "cue", "speaker", "text"]
    theirs = [
        ["Zed77", cue, "Participant", f"I planted a {marker}. {EPISODE}"]
        for cue in ("a", "b", marker)
    ]
    others = [[name, "a", "Participant", f"{name} sailed at noon."] for name in ("P1", "P2")]
    owner.upload({"P1 and Zed77.csv": as_csv([heading, *theirs, others[0]])})
    owner.upload({"again.csv": as_csv([heading, *theirs, others[1]])})  # Their rows are skipped.
    work()
    for coder in (owner, owner.invite("kim")):
        for narrative in (1, 2, 4):
            coder.open(narrative).tag("Event").note(marker if narrative < 4 else "fine").finish()
    owner.open(1, way="consensus")
    owner.post("turns/1", revision=1, text=f"I planted one {marker}. {EPISODE}")
    owner.post("assignments", coders=[1, 2], double_percent=100)
    owner.post("codings/2/delete")
    owner.post("narratives/2/delete")
    for path, days in (("/old.dump", -1), ("/held.dump", 0), ("/later.dump", 1)):
        when = f"now() + interval '{days} days'"
        db.execute(text(f"INSERT INTO backups VALUES (DEFAULT, '{path}', {when}, {when})"))
    db.commit()
    kept = [tag for tag in owner.export("tags") if tag["participant"] == "P1"]
    assert tables_holding(db, marker) == {
        "turns",
        "uploads",
        "corrections",
        "notes",
        "edits",
        "cues",
    }

    for path in ("narratives/3/delete", "bin/3/delete"):  # Their own cue goes before they do.
        owner.post(path)
    assert "pseudonym exactly" in owner.refusal("participants/1/erase", name="zed")
    owner.post("participants/1/erase", name="Zed77")
    work()
    assert tables_holding(db, marker, "Bristol", "Zed77") == set()
    assert owner.export("tags") == kept
    assert [row["participant"] for row in owner.export("participants")] == ["P1", "P2"]
    page = owner.text("bin")
    assert "bin is empty" in page
    assert [path in page for path in ("/old.dump", "/held.dump", "/later.dump")] == [
        False,
        True,
        False,
    ]


def test_a_study_is_restored_or_destroyed_by_its_owner(scored, db):
    coder = scored.invite("coder")
    coder.open().tag("Event")
    for path in ("codings/1/delete", "participants/1/delete", "delete"):
        scored.post(path)
    assert coder.get("codings").status_code == 404
    assert coder.attempt("/deleted-studies/1/restore").status_code == 404
    scored.post("/deleted-studies/1/restore")
    assert "coder's coding of P1 , with 1 tag" in scored.text("bin")
    scored.refusal("/deleted-studies/1/delete", name="Study")
    scored.post("delete")
    scored.refusal("/deleted-studies/1/delete", name="study?")
    scored.post("/deleted-studies/1/delete", name="Study")
    left = {name for name in metadata.tables if db.scalar(text(f"SELECT count(*) FROM {name}"))}
    assert left == {"users", "sign_ins", "models"}


def test_a_narrative_moved_into_the_gap_blocks_a_restore_and_an_old_neighbour_does_not(scored):
    scored.post("narratives/1/delete")
    scored.post("narratives/2", participant="P1", prompt="harbour")
    assert "another narrative with that cue" in scored.refusal("bin/1/restore")
    scored.upload({"two.csv": "participant,text\nP2,One day.\nP2,Another day."})
    scored.post("narratives/3/delete")
    scored.post("bin/2/restore")


def test_a_merge_is_undone_although_its_heir_was_merged_for_good(scored):
    scored.open().tag("Event", "Place", "Time").finish()
    predicted = scored.export("narratives")[0]["predicted_internal"]
    scored.post("codebook/1/merge", into=2)
    scored.post("codebook/2/merge", into=3)
    scored.post("bin/2/delete")
    scored.post("bin/1/restore")
    assert [tag["code"] for tag in scored.export("tags")] == [
        "internal_event",
        "internal_time",
        "internal_time",
    ]
    assert scored.export("narratives")[0]["predicted_internal"] == predicted


def test_a_moved_narrative_takes_no_pseudonym_along(owner, db):
    owner.upload(
        {"myZed77.csv": "participant,interview,cue,text\nZed77,Zed77-a,x,Hi.\nZed77,Zed77-a,y,Ho."}
    )
    owner.post("narratives/2", participant="P2", prompt="y")
    owner.post("participants/1/erase", name="Zed77")
    assert tables_holding(db, "Zed77") == set()
