import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.formats import delimited
from app.core.formats.files import read_file
from app.core.formats.reading import MAX_FILE_BYTES, Corrections
from app.core.formats.spellings import Spellings
from app.core.transcript import POOLING_FIELDS, Language, normalise
from tests.samples import as_csv, saved, workbook

HEADING = ["participant", "cue", "text"]
ROWS = [["007", "café", 'We drove to Köln; it cost £5, "cheap".'], ["NA", "park", "One.\nTwo."]]


def read(data, name="data.csv", **corrections):
    return read_file(name, data, Corrections(**corrections))


def said(reading):
    assert reading.problem == ""
    return [[n.participant, n.cue, *(t.text for t in n.turns)] for n in reading.narratives]


@pytest.mark.parametrize(
    ("name", "data"),
    {
        "clean": ("a.csv", as_csv([HEADING, *ROWS])),
        "semicolons": ("a.csv", as_csv([HEADING, *ROWS], delimiter=";")),
        "windows": ("a.CSV", as_csv([HEADING, *ROWS], "cp1252")),
        "bom": ("a.csv", as_csv([HEADING, *ROWS], "utf-8-sig")),
        "excel's unicode text": ("a.txt", as_csv([HEADING, *ROWS], "utf-16", delimiter="\t")),
        "old mac": (
            "a.csv",
            as_csv([HEADING, *ROWS]).replace(b"\r\n", b"\r").replace(b"\n", b"\r"),
        ),
        "title": ("a.csv", as_csv([["Memory study, wave 1"], [], HEADING, ROWS[0], [], ROWS[1]])),
        "other names": ("a.csv", as_csv([[" Participant ID", "PROMPT", "Response"], *ROWS])),
        "joined": ("a.csv", as_csv([HEADING, ROWS[0], HEADING, ROWS[1]])),
        "decomposed": ("a.csv", as_csv([HEADING, *ROWS]).replace("ö".encode(), "o\u0308".encode())),
        "hard spaces": ("a.csv", as_csv([HEADING, *ROWS]).replace(b" ", "\xa0".encode())),
        "xlsx": ("a.xlsx", saved(workbook(notes=[["Read me"]], data=[[], HEADING, *ROWS]))),
    }.values(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name, data):
    assert said(read(data, name)) == ROWS


def test_czech_windows_files_use_the_czech_code_page():
    row = ["Č1", "řeka", "Šli jsme přes most."]
    assert said(read(as_csv([HEADING, row], "cp1250"), language=Language.CZECH)) == [row]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"participant,text\n", "no rows"),
        (b"participant,notes\nP1,x\n", "no column is called “text”"),
        (b"person,text\nP1,x\nP2,y\n", "no column is called “participant”"),
        (b"participant,text\nP1,fine\n\n,nobody\n", "row 4 has nothing under “participant”"),
        (b"participant,text\nP1,one, two\n", "row 2 has more cells"),
        (b'participant,text\nP1,ok\nP2,"open\nP3,lost\n', "row 3 has a quotation mark"),
        (b"interview,speaker,text\n1,,hello\n", "row 2 has text but no speaker"),
        (b"participant,phase,text\nP1,2,hello\n", "row 2 has the phase “2”"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_a_bad_file_names_itself_its_cause_and_its_row(data, cause):
    reading = read(data)
    assert reading.problem.startswith("data.csv cannot be read")
    assert cause in reading.problem
    assert reading.narratives == []


def test_limits_and_impostors_are_refused():
    assert "larger than 50 MB" in read(b"x" * (MAX_FILE_BYTES + 1)).problem
    assert "not really an Excel file" in read(b"a,b", "a.xlsx").problem
    assert "not really a Word file" in read(saved(workbook(a=[[1]])), "a.docx").problem
    assert "does not end in" in read(b"%PDF", "a.pdf").problem
    book = workbook(a=[HEADING, *ROWS])
    book["a"]["XFD1048576"] = "stray"
    assert "reaches to XFD1048576" in read(saved(book), "a.xlsx").problem


def test_workbooks_keep_whole_numbers_and_merged_ids():
    book = workbook(a=[HEADING, [12, "a", "One."], [None, "b", "Two."]])
    book["a"].merge_cells("A2:A3")
    assert said(read(saved(book), "a.xlsx")) == [["12", "a", "One."], ["12", "b", "Two."]]


def test_no_sheet_with_text_is_passed_over_in_silence():
    data = saved(workbook(first=[HEADING, ROWS[0]], second=[HEADING, ROWS[1]]))
    assert "several sheets" in read(data, "a.xlsx").problem
    assert said(read(data, "a.xlsx", sheet="second")) == ROWS[1:]


def test_columns_can_be_named():
    data = as_csv([["Wer", "Gesagtes"], ["P1", "Hallo"]], delimiter=";")
    assert read(data).headings == ["Wer", "Gesagtes"]
    assert said(read(data, columns={"participant": "Wer", "text": "Gesagtes"})) == [
        ["P1", "", "Hallo"]
    ]


def test_each_row_of_a_narrative_table_is_a_narrative_even_an_empty_one():
    reading = read(as_csv([HEADING, ["P1", "", "One."], ["P1", "", "Two."], ["P2", "x", ""]]))
    assert said(reading) == [["P1", "", "One."], ["P1", "", "Two."], ["P2", "x"]]


def test_an_interviewer_inside_a_cell_is_split_off():
    cell = "We left at dawn. Interviewer: Who left? Participant: My aunt and I."
    (narrative,) = read(as_csv([HEADING, ["P1", "trip", cell]])).narratives
    assert [turn.role for turn in narrative.turns] == ["participant", "interviewer", "participant"]
    assert narrative.words == 8


def test_a_cue_or_phase_holds_until_the_next_but_not_for_the_next_participant():
    rows = [
        ["participant", "cue", "phase", "speaker", "text"],
        ["P1", "a", "Free recall", "P", "one"],
        ["P1", "", "General probe", "I", "two"],
        ["P1", "", "", "P", "three"],
        ["P1", "b", "", "P", "four"],
        ["P2", "", "", "P", "five"],
    ]
    reading = read(as_csv(rows))
    assert said(reading) == [
        ["P1", "a", "one", "two", "three"],
        ["P1", "b", "four"],
        ["P2", "", "five"],
    ]
    assert [turn.phase for n in reading.narratives for turn in n.turns] == [
        "free_recall", "general_probe", "general_probe", "free_recall", "free_recall",
    ]  # fmt: skip


def test_a_turn_repeated_for_each_coder_is_one_turn():
    rows = [
        ["transcript_id", "utterance_id", "interlocutor", "utterance_text", "annotator_id", "code"],
        ["7", "0", "client", "Yes.", "1", "neutral"],
        ["7", "0", "client", "Yes.", "2", "change"],
        ["7", "1", "client", "Yes.", "1", "n/a"],
    ]
    (narrative,) = read(as_csv(rows)).narratives
    assert [turn.codes for turn in narrative.turns] == [[("neutral", "1"), ("change", "2")], []]


def test_a_role_column_holds_for_each_interview_apart():
    rows = [
        ["interview", "speaker", "role", "text"],
        ["a", "Kim", "interviewer", "A long, long, long introduction."],
        ["a", "Lee", "participant", "Why?"],
        ["b", "Kim", "participant", "Why?"],
    ]
    roles = [turn.role for n in read(as_csv(rows)).narratives for turn in n.turns]
    assert roles == ["interviewer", "participant", "participant"]


def test_names_that_differ_only_in_case_are_one():
    rows = [["p1", "Past", "a"], ["P1", "past", "b"], ["P1", "past.", "c"], ["P2", "past", "d"]]
    narratives = read(as_csv([["participant", "condition", "text"], *rows])).narratives
    notes = Spellings(dict.fromkeys(POOLING_FIELDS, ())).unify(narratives)
    assert {(n.interview, n.participant, n.condition) for n in narratives} == {
        ("P1", "P1", "past"),
        ("P2", "P2", "past"),
    }
    assert "“p1” is read as “P1”." in notes


def test_written_cells():
    row = {
        "a": "=1+1",
        "b": "'quoted",
        "c": -1.5,
        "d": None,
        "e": 0,
        "f": True,
        "g": 10.0,
        "-h": "@",
    }
    assert "".join(delimited.write(list(row), [row])) == (
        "a,b,c,d,e,f,g,'-h\r\n'=1+1,''quoted,-1.5,,0,TRUE,10,'@\r\n"
    )


@given(st.text("=+-@'\",;\t\r\n aöe\u0301😀", min_size=1, max_size=30).map(normalise).filter(bool))
def test_any_text_survives_being_written_and_read(text):
    row = {"interview": "a", "speaker": "P", "text": text}
    written = delimited.BOM + "".join(delimited.write(list(row), [row]))
    assert said(read(written.encode())) == [["a", "", text]]


@given(st.sampled_from([".csv", ".txt"]), st.text('P1I:,;"\n\r []()0 .aö', max_size=60))
def test_reading_never_crashes(suffix, body):
    reading = read(f"participant,text\n{body}".encode(), f"a{suffix}")
    assert bool(reading.problem) != bool(reading.narratives)


def test_a_repeated_row_counts_once_and_a_placeholder_not_at_all():
    missing = [["P2", "a", "N/A"], ["P3", "a", "-99"], ["P4", "a", "[recording failed]"]]
    reading = read(as_csv([HEADING, ROWS[0], ROWS[0], *missing]))
    assert said(reading) == [ROWS[0], ["P2", "a"], ["P3", "a"], ["P4", "a"]]
    assert len(reading.warnings) == 2


def test_turns_under_two_spellings_of_a_name_are_one_narrative():
    rows = [
        ["participant", "cue", "speaker", "text"],
        ["P1", "sea", "I", "Go on."],
        ["p1", "", "P", "We sailed."],
    ]
    (narrative,) = read(as_csv(rows)).narratives
    assert (narrative.participant, narrative.cue, len(narrative.turns)) == ("P1", "sea", 2)
