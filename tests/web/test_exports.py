import io
import re

import pandas as pd
import pytest
from typer.testing import CliRunner

from app.cli import cli
from tests.samples import EPISODE, HABITS, from_csv


def test_not_coded_is_blank_and_coded_as_nothing_is_zero(scored):
    scored.open(1).tag("Event")
    scored.open(2).finish()
    unfinished, empty = scored.export("narratives")
    assert unfinished["human_status"] == "in_progress"
    assert {v for k, v in unfinished.items() if k.startswith("human_")} == {"", "in_progress"}
    assert (empty["human_internal"], empty["human_internal_ratio"]) == ("0", "")
    assert empty["human_internal_general_probe"] == ""


def test_a_participants_sums_wait_for_all_narratives(scored):
    scored.post("participants", pseudonyms="absent\n\nP1")
    scored.open(1).tag("Event", "Place", "Semantic", "Event").finish()
    row, absent = scored.export("participants")
    names = ("narratives", "human_narratives", "human_internal", "human_internal_mean")
    assert [row[name] for name in names] == ["2", "1", "", "3"]
    assert row["human_internal_per_100_words"] == "9.0909"
    assert [absent[name] for name in ("participant", *names)] == ["absent", "0", "0", "", ""]
    scored.open(2).tag("Time").finish()
    row, _ = scored.export("participants")
    assert [row[name] for name in names] == ["2", "2", "4", "2"]
    assert row["human_internal_ratio"] == "0.8"


def test_the_share_accepted(scored):
    screen = scored.open().tag("Event", origin="accepted").tag("Place", "Time", "Other")
    screen.finish()
    offered = len(" ".join(re.findall(r'data-suggestion="(.*?)"', screen.html)).split())
    row = scored.export("narratives")[0]
    assert (row["human_suggestions_shown"], row["human_share_of_tags_accepted"]) == ("TRUE", "0.25")
    assert float(row["human_share_of_suggestions_accepted"]) == pytest.approx(1 / offered, abs=1e-4)


def test_pandas_reads_numbers_as_numbers_and_formulas_as_text(owner, work):
    owner.upload({"a.csv": 'participant,cue,text\n@P1,+1,"=SUM(1,2) in Köln"'})
    work()
    owner.open().tag("Event", end=17).finish()
    tags, narratives = (
        pd.read_csv(io.BytesIO(owner.get(f"exports/{name}.csv").content))
        for name in ("tags", "narratives")
    )
    assert tags.loc[0, ["interview", "cue", "text"]].tolist() == [
        "'@P1",
        "'+1",
        "'=SUM(1,2) in Köln",
    ]
    assert narratives.columns.is_unique
    assert narratives.loc[0, "human_internal"] == 1
    assert narratives["predicted_internal"].dtype == float


@pytest.mark.parametrize("codebook", ["autobiographical", "motivational"])
def test_the_pages_and_the_command_line_give_the_same_figures(owner, work, tmp_path, codebook):
    text = f"Cue: a\nI: Well?\nP: {EPISODE}\nGeneral probe\nP: {HABITS}\nCue: b\nP: {HABITS}"
    (tmp_path / "P1.txt").write_text(text)
    owner.create_study(codebook)
    owner.upload({"P1.txt": text})
    work()
    for by in ("narrative", "phase", "participant"):
        arguments = ["score", str(tmp_path / "P1.txt"), "--codebook", codebook, "--by", by]
        printed = from_csv(CliRunner().invoke(cli, arguments).stdout_bytes)
        for ours, theirs in zip(owner.export(f"{by}s"), printed, strict=True):
            assert {k: ours.get(f"predicted_{k}", ours.get(k)) for k in theirs} == theirs


def test_an_empty_study_exports_its_columns(owner):
    for table in ("tags", "narratives", "phases", "participants"):
        assert owner.get(f"exports/{table}.csv").content.startswith(b"\xef\xbb\xbfinterview,")
