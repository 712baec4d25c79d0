"""`recount agreement`, on tables as researchers keep them."""

import json
import subprocess

import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.errors import RecountError
from tests.samples import as_csv, saved, workbook
from tests.server import RECOUNT

HEADING = ["unit", "coder", "code"]
ROWS = [
    [unit, coder, code]
    for unit, codes in {
        "007": ("CT+", "CT+"),
        "7": ("CT-", "CT-"),
        "NA": ("CT+", "CT-"),
        "ü4": ("CT-", "CT-"),
    }.items()
    for coder, code in zip(("Jörg", "NA"), codes, strict=True)
]


@pytest.fixture
def run(tmp_path):
    def run(content, *options, name="data.csv"):
        if isinstance(content, str):
            content = content.replace(" / ", "\n").encode()
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else as_csv(content))
        command = ["agreement", str(path), *options]
        result = CliRunner().invoke(cli, command, catch_exceptions=False)
        return json.loads(result.stdout or "{}"), result.stderr

    return run


def test_the_report(run):
    report, notes = run([HEADING, *ROWS])
    assert (report["units"], report["coders"], report["observed_agreement"]) == (4, 2, 0.75)
    assert (report["cohen_kappa"], report["undefined"], notes) == (0.5, {}, "")
    assert report["fleiss_kappa"] == pytest.approx(7 / 15)
    assert report["krippendorff_alpha"] == pytest.approx(8 / 15)
    assert report["by_code"]["CT+"]["cohen_kappa"] == 0.5
    assert report["pairs"] == [
        {"coders": ["Jörg", "NA"], "units": 4, "cohen_kappa": 0.5, "undefined": {}}
    ]
    assert [tuple(cell.values()) for cell in report["confusion"]] == [
        ("CT+", "CT+", 1), ("CT+", "CT-", 1), ("CT-", "CT-", 2),
    ]  # fmt: skip
    assert "Cohen's κ = .50" in report["methods"]
    assert not {"icc", "by_speaker", "bland_altman"} & set(report)


@pytest.mark.parametrize(
    ("name", "data"),
    {
        "windows": ("a.CSV", as_csv([HEADING, *ROWS], "cp1252", delimiter=";")),
        "unicode text": ("a.txt", as_csv([HEADING, *ROWS], "utf-16", delimiter="\t")),
        "title": ("a.csv", as_csv([["Reliability, wave 1"], [], HEADING, *ROWS, [], ["Ends"]])),
        "other names": ("a.csv", as_csv([["Item ID", " Rater", "LABEL"], *ROWS])),
        "joined": ("a.csv", as_csv([HEADING, *ROWS[::2], HEADING, *ROWS[1::2]])),
        "row numbers": (
            "a.csv",
            as_csv([["id", *HEADING], *([n, *r] for n, r in enumerate(ROWS))]),
        ),
        "more columns": ("a.csv", as_csv([[*HEADING, "score"], *([*row, 1] for row in ROWS)])),
        "repeated row": ("a.csv", as_csv([HEADING, *ROWS, ROWS[0]])),
        "xlsx": ("a.xlsx", saved(workbook(notes=[["Read me"]], data=[[], HEADING, *ROWS]))),
    }.values(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_as_people_save_it_reads_like_the_clean_one(run, name, data):
    assert run(data, name=name)[0] == run([HEADING, *ROWS])[0]


def test_spellings_of_one_label_are_one(run):
    report, notes = run([HEADING, *ROWS[:-1], ["Ü4 ", "na", "ct−"]])
    assert report == run([HEADING, *ROWS])[0]
    assert "“ct−” is read as “CT-”." in notes
    report, _ = run("unit,coder,code / 1,a,1 / 1,b,1.0 / 2,a,1.1 / 2,b,1.10")
    assert list(report["by_code"]) == ["1", "1.1", "1.10"]


def test_missing_ratings_are_left_out_and_counted(run):
    report, notes = run([HEADING, *ROWS, [5, "NA", "CT+"], [5, "Jörg", "n/a"], [6, "Kim", ""]])
    assert report == run([HEADING, *ROWS])[0]
    assert "which are left out: 2." in notes
    assert "only one coder" in notes


def test_stacked_tags(run):
    report, notes = run("unit,coder,code / 1,a,x / 1,a,y / 1,b,y / 1,b,x / 2,a,x / 2,a,y / 2,b,x")
    assert (report["observed_agreement"], "Stacked tags" in notes) == (0.5, True)
    assert {"first": "y", "second": None, "count": 1} in report["confusion"]


@pytest.mark.parametrize(
    ("codes", "note"),
    [
        (["x", "y", "x; y"], "Read as one code each"),
        ([1, 2, -99], "empty the cells if they are not: -99"),
        ([1, 2, "two"], "not numbers: two"),
    ],
)
def test_doubtful_codes_get_a_note(run, codes, note):
    assert note in run([HEADING, *([n, c, code] for n, code in enumerate(codes) for c in "ab")])[1]


def test_what_is_undefined_is_null_with_a_reason(run):
    report, _ = run("unit,coder,code / 1,a,x / 1,b,x / 1,c,x")
    assert (report["fleiss_kappa"], report["cohen_kappa"], len(report["pairs"])) == (None, None, 3)
    assert report["undefined"]["fleiss_kappa"] == "every coder gave every segment the same code"


def test_narratives_number_their_own_units_and_give_totals(run):
    tags = {"P1": ("xxy", "xyy"), "P2": ("xxxxy", "xxxx"), "P3": ("y", "y")}
    rows = [
        [name, unit, coder, code]
        for name, codings in tags.items()
        for coder, codes in zip("ab", codings, strict=True)
        for unit, code in enumerate(codes)
    ]
    report, _ = run([["interview", *HEADING], *rows])
    assert (report["units"], report["narratives"]) == (8, 3)
    assert report["icc"]["by_code"]["x"]["absolute_single"]["value"] == pytest.approx(0.96)
    assert len(report["icc"]["total"]) == 6
    assert report["bland_altman"]["total"]["bias"]["value"] == pytest.approx(1 / 3)
    assert "tags per narrative" in report["methods"]
    # Totals that cannot differ are nothing to report in a paper.
    report, _ = run([["interview", *HEADING], *(row for row in rows if row[1] < 4)])
    assert "tags per narrative" not in report["methods"]


def test_our_own_export_of_tags(run):
    rows = [
        ["P1", cue, 1, start, start + 5, "'- so", "x" if start else "y", coder, "P1"]
        for cue in ("beach", "park")
        for start in (0, 6)
        for coder in "ab"
    ]
    report, _ = run(["interview cue turn start end text code coder participant".split(), *rows])
    assert (report["units"], report["narratives"], report["cohen_kappa"]) == (4, 2, 1)


@pytest.mark.parametrize("second", [1, 2])
def test_speakers_are_reported_apart_however_their_units_are_numbered(run, second):
    report, _ = run(
        "unit,speaker,coder,client_talk_type,main_therapist_behaviour / 1,client,a,change,n/a / "
        f"1,client,b,change,n/a / {second},coach,a,n/a,question / {second},coach,b,n/a,other"
    )
    observed = {name: r["observed_agreement"] for name, r in report["by_speaker"].items()}
    assert observed == {"client": 1, "coach": 0}


@pytest.mark.parametrize(
    ("heading", "written"),
    [
        (["unit", "coder", "score"], lambda score: str(score / 4).replace(".", ",")),
        (["Subject", "Judge", "Rating"], str),
    ],
)
def test_numbers_give_the_six_iccs(run, heading, written):
    """The table is that of Shrout and Fleiss 1979."""
    table = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    rows = [[n, c, written(s)] for n, row in enumerate(table) for c, s in enumerate(row)]
    report, _ = run(as_csv([heading, *rows], delimiter=";"))
    values = [round(form["value"], 2) for form in report["icc"]["score"].values()]
    assert values == [0.17, 0.29, 0.71, 0.44, 0.62, 0.91]
    assert (report["fleiss_kappa"] is None) == ("score" in heading)


def test_columns_and_sheets_can_be_named_and_the_report_saved(run, tmp_path):
    rows = [["Title"], ["Nr", "Wer", "Was"], *ROWS]
    options = ["--column", "unit=Nr", "--column", "coder=Wer", "--column", "code=Was"]
    options += ["--sheet", "b", "-o", str(tmp_path / "out.json")]
    assert run(saved(workbook(a=rows[:4], b=rows)), *options, name="a.xlsx") == ({}, "")
    assert json.loads((tmp_path / "out.json").read_bytes().decode())["cohen_kappa"] == 0.5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("unit,coder,code", "no rows"),
        ("unit,Ana,Ben / 1,x,x", "a row for each unit and coder"),
        ("unit,coder,internal / 1,a,4", "no column is called “code”"),
        ("text,coder,code / Yes,a,x", "no column is called “unit”"),
        ("unit,coder,category,score / 1,a,x,3", "choose one"),
        ("unit,coder,code / 1,a,NA", "nothing under “code”"),
        ("unit,coder,code / 1,a,x / 2,a,y", "only one coder"),
        ("unit,coder,code / 1,a,x / 2,b,y", "no unit has two coders"),
        ("unit,coder,code / 1,a,x /  / ,b,y", "row 4 has nothing under “unit”"),
        ("unit,coder,code / 1,a,x / 1,b,x,y", "row 3 has more cells"),
        ("unit,coder,code,speaker / 1,a,x,P / 1,b,x,I", "row 3 gives “I” a unit"),
        ("unit,coder,score / 1,a,3 / 1,b,inf", "row 3 has “inf”, which is not a number"),
        ("unit,coder,score / 1,a,3 / 1,b,3 / 1,b,4", "row 4 has a second score"),
        ("unit;coder;score / 1;a;980 / 1;b;1,020", "row 3 has “1,020”, which may be thousands"),
        ([HEADING, *([n // 2, n % 2, f"note {n}"] for n in range(600))], "600 different values"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(run, content, cause):
    with pytest.raises(RecountError, match=rf"^data\.csv cannot be read: .*{cause}.*\.$"):
        run(content)


def test_a_refusal_is_one_line_and_status_one(tmp_path):
    command = [*RECOUNT, "agreement", "gone.csv"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith("gone.csv")
