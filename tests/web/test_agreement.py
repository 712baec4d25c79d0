import re
from html import unescape

import pandas
import pingouin
import pytest
from sklearn.metrics import cohen_kappa_score

from app.core.transcript import Role
from app.reliability import service
from app.studies.models import Study
from tests.samples import from_csv

KIM = [
    "Event Percept Semantic",
    "Event+Place Percept -",
    "Semantic Semantic Semantic",
    "Event Event+Event Other",
]
LEE = [
    "Event Event Semantic",
    "Place+Event Percept Semantic",
    "Semantic Other Semantic",
    "Event Event Other",
]


@pytest.fixture
def report(db):
    return lambda **chosen: service.report(db, db.get(Study, 1), service.Selection(**chosen))


@pytest.fixture
def pair(small):
    kim, lee = small.invite("kim"), small.invite("lee")
    for narrative, labels in enumerate(zip(KIM, LEE, strict=True), 1):
        for coder, own in list(zip((kim, lee), labels, strict=True))[:: 1 if narrative < 3 else -1]:
            coder.code(narrative, own)
    return kim, lee


def test_figures_equal_the_references(small, pair, report):
    found = report()
    kim, lee = (
        ["+".join(sorted({*s.split("+")})) for s in " ".join(own).split()] for own in (KIM, LEE)
    )
    levels = found.levels(Role.PARTICIPANT)
    assert levels["The same codes"].cohen_kappa.value == pytest.approx(cohen_kappa_score(kim, lee))
    assert [level.observed.value for level in levels.values()] == pytest.approx(
        [11 / 12, 9 / 12, 8 / 12]
    )
    scores = pandas.DataFrame(from_csv(small.get("agreement/scores.csv").content))
    scores["internal"] = scores["score_internal"].astype(float)
    assert scores[scores.coder == "kim"].internal.tolist() == [2, 3, 0, 3]
    expected = pingouin.intraclass_corr(scores, "narrative", "coder", "internal")["ICC"]
    assert [figure.value for figure in found.totals["internal"].values()] == pytest.approx(
        expected.tolist()
    )
    assert found.differences("internal").differences == pytest.approx([0, 0, 0, 1])
    assert [len(batch.cases) for _, batch in found.batches] == [2, 2]
    page = small.text("agreement")
    assert f"Cohen's κ = {cohen_kappa_score(kim, lee):.2f}".replace("0.", ".") in page
    assert "blind to each other's codes. In 4 of 8 codings, a model had suggested" in page
    assert "drawn at random" not in page
    for plot in ("differences", "drift"):
        assert small.get(f"agreement/{plot}.svg").headers["content-type"] == "image/svg+xml"


def test_each_cell_of_the_matrix_opens_as_many_segments_as_it_says(small, pair):
    cells = re.findall(
        r'href="([^"]*/segments[^"]*)"\s+aria-label="(\d+): ([^"]+)"', small.get("agreement").text
    )
    assert len(cells) == 8
    for link, count, name in cells:
        page = small.text(unescape(link))
        assert f" {count} segment" in page
        assert name != "semantic against other" or "P3 We drove 3 miles. It rained all day." in page


def test_only_finished_independent_codings_of_the_chosen_coders_count(small, pair, report):
    third = small.invite("max")
    third.code(1, "Other Other Other")
    third.open(2).tag("Other")
    small.open(3, way="consensus").tag_each("- Other").finish()
    assert [len(case.passes) for case in report().cases] == [3, 2, 2, 2]
    assert report().totals["internal"]["one_way_single"].value is not None
    assert "different coders" in report().totals["internal"]["absolute_single"].undefined
    assert [len(case.passes) for case in report(coder=[2, 3]).cases] == [2] * 4
    assert [len(report(coder=ids).cases) for ids in ([2, 4], [4], [1, 2])] == [1, 1, 0]
    assert "kim and max 1" in small.text("agreement")
    assert "Each narrative had 2 to 3 of the coders" in small.text("agreement")


def test_splitting_and_merging_count_as_boundaries_not_as_codes(small, report):
    small.code(1, "Event+Place Semantic Semantic")
    screen = small.invite("kim").open()
    first, second, third = screen.segments
    screen.tag(None, start=9, end=9, joins=False).tag("Event", end=8).tag(
        "Place", start=9, end=first["end"]
    )
    screen.tag(None, start=third["start"], end=third["start"], joins=True)
    screen.tag("Semantic", start=second["start"], end=third["end"]).finish()
    found = report()
    assert found.kappa(Role.PARTICIPANT).value == 1
    assert (found.boundaries.shared.value, found.boundaries.changes) == (0.5, 2)
    assert found.rows("semantic") == [{"owner": 2, "kim": 1}]
    assert "that is because it needs at least two narratives" in small.text("agreement")


def test_the_model_is_compared_only_with_codings_that_it_did_not_sway(small, pair, report):
    found = report(model=True)
    assert [case.passes[0].coder_id for case in found.cases] == [3, 3, 2, 2]
    predicted = [float(row["predicted_internal"]) for row in small.export("narratives")]
    assert [row[found.coders[1]] for row in found.rows("internal")] == pytest.approx(
        predicted, abs=1e-3
    )
    assert len(report(model=True, coder=[2]).cases) == 2
    assert "One of the coders was a model" in small.text("agreement?model=true")


def test_a_consensus_counts_once_done_and_leaves_the_originals(small, pair, report):
    before, kappa = small.export("tags"), report().kappa(Role.PARTICIPANT)
    screen = small.open(1, way="consensus")
    assert not re.search(r"\b(kim|lee)\b", screen.html)
    assert [s["agreed"] for s in screen.data["sides"]["stretches"]] == [True, False, True]
    assert [mark["origin"] for mark in screen.data["marks"]] == ["agreed"] * 2
    assert "consensus is made from" in pair[0].refusal("codings/1/reopen")
    assert "still open" in small.refusal(f"{screen.path}/done", revision=1)
    screen.tag("Other", **screen.segments[1])
    assert small.export("narratives")[0]["human_other"] == "0"
    screen.finish()
    row = small.export("narratives")[0]
    assert (row["human_purpose"], row["human_other"], row["human_total"]) == ("consensus", "1", "3")
    originals = [
        tag | {"final": ""} for tag in small.export("tags") if tag["purpose"] != "consensus"
    ]
    assert originals == [tag | {"final": ""} for tag in before]
    assert report().kappa(Role.PARTICIPANT) == kappa


def test_practice_shows_the_reference_only_afterwards_and_never_counts(small):
    small.code(1, "Event Percept Semantic")
    new = small.invite("new")
    assert "every narrative" in new.refusal("practice")
    small.post("codings/1/reference", wanted="true")
    screen = new.open(way="practice").tag_each("Event Event Semantic")
    assert "data-suggestion" not in screen.html
    assert new.get(f"{screen.path}/comparison").status_code == 404
    assert "κ," not in new.text("practice")
    screen.finish()
    page = new.text(f"{screen.path}/comparison")
    assert "differ in 1 of 3 places" in page
    assert "is 0.50" in page
    assert "owner" not in page
    assert "1 of 3 0.50" in small.text("practice/2")
    assert "stays as it is" in new.refusal(f"{screen.path}/reopen")
    assert "No narrative has been finished by two" in small.text("agreement")
    assert "cannot be the primary" in small.refusal("codings/2/primary")
    small.post("assignments", coders=[2], double_percent=100)
    assert [tag["purpose"] for tag in small.export("tags") if tag["coder"] == "new"] == [
        "practice"
    ] * 3
    assert "1 of 4 done" in new.text("codings")


def test_what_a_coder_has_seen_outlasts_their_coding(small):
    kim = small.invite("kim")
    kim.open(1)
    small.post("codings/1/delete")
    small.post("assignments/check-sample", percent=100)
    kim.code(1, "Event")
    assert small.export("narratives")[0]["human_suggestions_shown"] == "TRUE"

    small.code(2, "Event")
    small.post("codings/3/reference", wanted="true")
    kim.get(kim.open(way="practice").finish().path + "/comparison")
    small.post("codings/4/delete")
    small.post("assignments", coders=[2], double_percent=100)
    assert "1 of 3 done" in kim.text("codings")


def test_the_paragraph_owns_up_to_a_coding_changed_after_a_look(small):
    small.invite("kim").code(1, "Event")
    screen = small.code(1, "Other")
    assert "seen another's" not in small.text("agreement")
    small.get("narratives/1/comparison")
    small.post(f"{screen.path}/reopen")
    screen.finish()
    assert "In 1 of 2 codings, the coder had seen another's codes" in small.text("agreement")
    assert "Reopened it" in small.text("history")


def test_client_and_counsellor_are_reported_apart_and_a_subtype_counts_as_its_parent(owner, work):
    owner.create_study("motivational")
    talk = "Counsellor: Why now?\nClient: I want to stop.\nCounsellor: You want to.\nClient: Maybe."
    owner.upload({"C1.txt": talk})
    work()
    sides = {
        owner: ("Open Q", "CT+", "Reflection", "AMB"),
        owner.invite("kim"): ("Closed Q", "CL+", "Reflection", "AMB"),
    }
    for coder, labels in sides.items():
        screen = coder.open()
        for turn, label in enumerate(labels):
            screen.tag(label, turn=turn)
        screen.finish()
    page = owner.text("agreement")
    assert "client's turns (n = 2), observed agreement was 50%" in page
    assert "counsellor's turns (n = 2), observed agreement was 100%" in page
    assert "The same groups 100.0%" in page
    assert "The same subtypes 50.0%" in page
    assert "counsellor's turns (n = 2)" in owner.text("agreement?model=true")
