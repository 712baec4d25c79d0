"""`recount read` and `recount score`, with the shipped models."""

import subprocess

import numpy as np
import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.core.models import counselling, details
from tests.samples import EPISODE, GERMAN, HABITS, as_csv, from_csv
from tests.server import RECOUNT


@pytest.fixture
def run(tmp_path):
    def run(command, content, *options, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else as_csv(content))
        result = CliRunner().invoke(cli, [command, str(path), *options], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return from_csv(result.stdout_bytes)

    return run


MEMORIES = [["participant", "cue", "text"], ["P2", "a trip", EPISODE], ["P1", "a trip", HABITS]]


def test_read_gives_a_row_a_turn(run):
    rows = run("read", "I: Why?\nP: - no idea", name="P1.txt")
    assert [list(row.values())[:7] for row in rows] == [
        ["P1", "P1", "", "1", "I", "interviewer", "Why?"],
        ["P1", "P1", "", "2", "P", "participant", "'- no idea"],
    ]
    assert list(rows[0])[:7] == [
        "interview",
        "participant",
        "cue",
        "turn",
        "speaker",
        "role",
        "text",
    ]


def test_read_gives_a_tables_tags(run):
    table = [
        ["interview", "speaker", "text", "code", "coder"],
        ["a", "client", "Ja 😀", "CT+", "k"],
    ]
    (row,) = run("read", table, "--tags")
    assert list(row.values())[:8] == ["a", "", "1", "0", "4", "Ja 😀", "CT+", "k"]


def test_an_episode_scores_internal_and_habits_score_semantic(run):
    episode, habits = run("score", MEMORIES, "--codebook", "autobiographical")
    assert list(episode)[:15] == [
        "interview", "participant", "cue", "words", *details.CODES, "internal", "external",
    ]  # fmt: skip
    assert (episode["participant"], episode["words"]) == ("P2", "33")
    assert float(episode["internal_ratio"]) > 0.8 > 0.2 > float(habits["internal_ratio"])
    assert float(habits["semantic"]) > 3
    figures = {name: float(value) for name, value in list(episode.items())[3:-2]}
    assert figures["internal"] == pytest.approx(sum(figures[c] for c in details.INTERNAL), abs=1e-3)
    assert figures["internal_per_100_words"] == pytest.approx(figures["internal"] / 0.33, abs=1e-3)
    for total in ("internal", "external", "semantic"):
        assert figures[f"{total}_low"] <= figures[total] < figures[f"{total}_high"]


def test_a_score_depends_on_neither_company_nor_threads(run):
    assert (
        run("score", MEMORIES[:2], "--threads", "1") == run("score", MEMORIES, "--threads", "2")[:1]
    )


def test_the_interviewers_words_never_count(run):
    alone = run("score", f"P: {EPISODE}", name="P1.txt")
    assert run("score", f"I: {HABITS}\nP: {EPISODE}\nI: {EPISODE}", name="P1.txt") == alone


def test_segments_sum_to_the_narrative_and_keep_their_offsets(run):
    text = "😀 Über Nacht! " + EPISODE
    (whole,) = run("score", text, name="P1.txt")
    segments = run("score", text, "--by", "segment", name="P1.txt")
    assert len(segments) > 4
    assert all(text[int(row["start"]) : int(row["end"])] == row["text"] for row in segments)
    total = sum(float(row["expected_internal_event"]) for row in segments)
    assert total == pytest.approx(float(whole["internal_event"]), abs=0.01)


def test_a_long_narrative_is_scored_to_its_end(run):
    segments = run("score", " ".join([EPISODE] * 60), "--by", "segment", name="P1.txt")
    assert all(sum(float(row[f"expected_{c}"]) for c in details.CODES) > 0.2 for row in segments)


def test_by_participant_and_by_phase(run):
    table = [
        ["participant", "cue", "condition", "phase", "text"],
        ["P1", "a", "past", "free recall", EPISODE],
        ["P1", "a", "past", "specific probe", "It was green."],
        ["P1", "b", "past", "free recall", HABITS],
        ["P1", "c", "future", "free recall", EPISODE],
        ["P1", "d", "future", "free recall", ""],
    ]
    a, b, _, empty = run("score", table)
    past, future = run("score", table, "--by", "participant")
    total = float(a["internal"]) + float(b["internal"])
    assert (past["condition"], past["narratives"], future["narratives"]) == ("past", "2", "1")
    assert float(past["internal"]) == pytest.approx(total, abs=1e-3)
    assert float(past["internal_mean"]) == pytest.approx(total / 2, abs=1e-3)
    assert empty["internal"] == ""
    phases = run("score", table, "--by", "phase")
    assert [(row["phase"], row["words"]) for row in phases[:2]] == [
        ("free_recall", "33"),
        ("specific_probe", "3"),
    ]
    assert phases[0]["internal"] == a["internal"]


def test_by_phase_with_no_text_at_all_gives_no_rows(run):
    assert run("score", [["participant", "text"], ["P1", "N/A"]], "--by", "phase") == []


def test_counselling_turns_get_the_codes_of_their_speaker(run):
    talk = (
        "Therapist: How much do you drink?\nClient: I really need to cut down.\nTherapist: [nods]"
    )
    rows = run("score", talk, "--codebook", "motivational", "--by", "segment", name="a.txt")
    assert [row["code"] for row in rows] in (["question", c, "other"] for c in ("CT+", "CL+"))
    assert sum(float(rows[1][f"p_{code}"]) for code in counselling.CLIENT) == pytest.approx(
        1, abs=1e-3
    )
    assert {rows[1][f"p_{code}"] for code in counselling.COUNSELLOR} == {"0"}


def test_suggestions_may_be_several_or_none():
    assert details.suggest(np.array([1.8, 0.9, 0.1, 0, 0, 0, 0.1, 0, 0])) == [
        "internal_event", "internal_place", "internal_event",
    ]  # fmt: skip
    assert details.suggest(np.full(9, 0.02)) == []


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (GERMAN, [], "the text is in German"),
        (GERMAN, ["--language", "de"], "no autobiographical model for German"),
        ("", [], "it is empty"),
        (EPISODE, ["-o", "P1.txt"], "would be overwritten"),
        (None, [], "No such file"),
    ],
)
def test_a_refusal_is_one_sentence_that_names_the_file(tmp_path, content, options, cause):
    if content is not None:
        (tmp_path / "P1.txt").write_text(content and f"P: {content}")
    command = [*RECOUNT, "score", "P1.txt", *options]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith("P1.txt")
    assert cause in result.stderr


def test_output_goes_to_a_file_that_excel_reads(run, tmp_path):
    assert run("read", "P: Köln", "-o", str(tmp_path / "out.csv"), name="P1.txt") == []
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfinterview,")
