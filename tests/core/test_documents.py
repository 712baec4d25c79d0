import pytest
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from app.core.formats.files import read_file
from app.core.formats.reading import Corrections, NameLayout
from app.core.transcript import Role
from tests.samples import saved, word

ASK, TELL = "What happened then?", "We ran for the bus and only just caught it."


def read(data, name="P07.txt", **corrections):
    reading = read_file(
        name, data.encode() if isinstance(data, str) else data, Corrections(**corrections)
    )
    assert reading.problem == ""
    return reading


def turns(reading):
    return [(turn.role, turn.text) for n in reading.narratives for turn in n.turns]


@pytest.mark.parametrize(
    "layout",
    [
        "Interviewer: {}\r\n\r\nParticipant: {}",
        "INTERVIEWER:\n{}\nPARTICIPANT:\n{}",
        "i: {}\np:{}",
        "Q: {}\nA: {}",
        "Therapist : {}\nAnna Meier : {}",
        "Dr. Shaw: {}\nP07: {}",
        "Interviewer: {}\nT: {}",
        "S1: {}\nS2: {}",
        "P1: {}\nP2: {}",
        "Kim: {}\nLee: {}",
        "Interveiwer: {}\nParticpant: {}",
        "[00:01:02] Interviewer: {}\nParticipant (01:09): {}",
        "**Interviewer:** {}\n**Participant:** {}",
        "Interviewer: {} Participant: {}",
        "Kim Shaw  0:01\n{}\n\nLee Park  0:09\n{}",
        "Memory study\nDate: 3 May\nInterviewer: JK\nParticipant: P07\n\nI: {}\nP: {}",
    ],
)
def test_speakers_as_people_type_them(layout):
    reading = read(layout.format(ASK, TELL))
    assert turns(reading) == [("interviewer", ASK), ("participant", TELL)]
    assert reading.narratives[0].participant == "P07"


@pytest.mark.parametrize(
    "text",
    [
        "Then she said: no.\nI left.",
        "It was 10:30 by then.",
        "Rule: never look back.",
        "See https://a.example",
    ],
)
def test_a_colon_in_the_text_makes_no_speaker(text):
    assert turns(read(text)) == [("participant", text)]
    assert turns(read(f"I: Well?\nP: So.\n{text}"))[1][1].startswith("So.")


def test_a_third_voice_is_not_the_participant_and_is_flagged():
    reading = read(f"Interviewer: {ASK}\nAnna: {TELL}\nHusband: It was a tram.")
    assert [role for role, _ in turns(reading)] == ["interviewer", "participant", "interviewer"]
    assert "Roles guessed" in reading.notes[0]


def test_roles_can_be_corrected():
    text = f"Kim: {ASK}\nLee: {TELL}\nMum: hurry up"
    reading = read(text, roles={"Lee": Role.INTERVIEWER}, not_speakers=frozenset({"Mum"}))
    assert turns(reading) == [("participant", ASK), ("interviewer", f"{TELL}\nMum: hurry up")]


def test_headers_split_narratives_and_headings_set_phases():
    reading = read(
        "Participant ID: 012\nSitting: 2\nCue: beach\nCondition: past\nP: one\n"
        "[General probe]\nI: more?\nP: two\nSpecific probe:\nP: three\n"
        "Cue: wedding\nCondition: future\nP: four"
    )
    assert [n.key for n in reading.narratives] == [
        ("012", "012 2", "2", "beach", "past"),
        ("012", "012 2", "2", "wedding", "future"),
    ]
    assert [[t.phase for t in n.turns] for n in reading.narratives] == [
        ["free_recall", "general_probe", "general_probe", "specific_probe"],
        ["free_recall"],
    ]


def test_the_file_name_can_give_sitting_and_cue():
    reading = read(TELL, "P-07_T2_first_day.txt", names=NameLayout.PARTICIPANT_SITTING_CUE)
    assert reading.narratives[0].key == ("P-07", "P-07 T2", "T2", "first_day", "")


def test_word_headings_and_tables():
    document = word()
    document.add_heading("Transcript", 0)
    document.add_heading("A journey", 1)
    table = document.add_table(3, 2)
    for row, cells in zip(table.rows, [("Speaker", "Text"), ("I", ASK), ("P", TELL)], strict=True):
        row.cells[0].text, row.cells[1].text = cells
    reading = read(saved(document), "P07.docx")
    assert reading.narratives[0].cue == "A journey"
    assert turns(reading) == [("interviewer", ASK), ("participant", TELL)]


def test_word_shows_tracked_changes_as_accepted_and_hides_what_is_blacked_out():
    document = word("Participant: I met ")
    paragraph = document.paragraphs[0]
    for name in ("Jane", " Roe"):
        paragraph.add_run(name).font.highlight_color = WD_COLOR_INDEX.BLACK
    for change in (
        "<w:del {}><w:r><w:delText>never</w:delText></w:r></w:del>",
        '<w:ins {}><w:r><w:t xml:space="preserve"> at noon.</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    assert turns(read(saved(document), "P07.docx")) == [
        ("participant", "I met [redacted] at noon.")
    ]
