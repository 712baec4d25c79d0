import pytest
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from app.core.formats.files import read_file
from app.core.formats.reading import Corrections, NameLayout
from app.core.totals import words_by_phase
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
        "Interviewer; {}\nParticipant - {}",
        "Interviewer [quietly]: {}\nAnna (laughing): {}",
        "1 Interviewer: {}\n2 Participant: {}",
        "[Interviewer]: {}\n[Participant] {}",
        "Interviewer\n{}\n\nParticipant\n{}",
        "I\t{}\nP\t{}",
        "I: {}\nP: {}\nEND OF INTERVIEW\nTranscribed by JK on 3 May",
        "Participant: Tom Baker\nSex: M\nHandedness: left\nCue: bus\nI: {}\nP: {}",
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
    assert "Roles guessed" in reading.warnings[0]


def test_a_terse_client_is_told_from_a_talkative_counsellor():
    reading = read("Maria: You feel that your week has been a hard one for you.\nTom: I guess.")
    assert [role for role, _ in turns(reading)] == ["interviewer", "participant"]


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
        ("012", "012_2", "2", "beach", "past"),
        ("012", "012_2", "2", "wedding", "future"),
    ]
    assert [[t.phase for t in n.turns] for n in reading.narratives] == [
        ["free_recall", "general_probe", "general_probe", "specific_probe"],
        ["free_recall"],
    ]


def test_the_file_name_can_give_sitting_and_cue():
    reading = read(TELL, "P-07_T2_first_day.txt", names=NameLayout.PARTICIPANT_SITTING_CUE)
    assert reading.narratives[0].key == ("P-07", "P-07_T2", "T2", "first_day", "")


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


def outline(reading):
    return [(n.cue, words_by_phase(n)) for n in reading.narratives]


@pytest.mark.parametrize(
    "probe",
    [
        "General probe: Is there more?\nP: Two words.",
        "General probe: Is there more?\nTwo words.",
        "General Probe.\nI: Is there more?\nP: Two words.",
        "2. General probing\nI: Is there more?\nP: Two words.",
        "Interviewer (general probe): Is there more?\nP: Two words.",
        "## General probe\nP: Two (I: mhm, go on) words.",
    ],
)
def test_probes_as_people_mark_them(probe):
    assert outline(read(f"P: One.\n{probe}")) == [("", {"free_recall": 1, "general_probe": 2})]


@pytest.mark.parametrize(
    "heading", ["Cue {n}: {cue}", "Memory {n}: {cue}", "# {cue}", "# Event {n}: {cue}"]
)
def test_probes_that_come_after_all_memories_join_their_own(heading):
    beach, wedding = heading.format(n=1, cue="beach"), heading.format(n=2, cue="wedding")
    text = f"{beach}\nP: One.\n{wedding}\nP: One two.\n"
    text += f"Specific probes\n{beach}\nP: A b c.\n{wedding}\nP: A."
    assert outline(read(text)) == [
        ("beach", {"free_recall": 1, "specific_probe": 3}),
        ("wedding", {"free_recall": 2, "specific_probe": 1}),
    ]


def test_short_opening_answers_are_speech():
    reading = read("Counsellor: OK\nClient: NO\nCounsellor: Why?\nClient: 12")
    assert [text for _, text in turns(reading)] == ["OK", "NO", "Why?", "12"]
    assert reading.narratives[0].participant == "P07"


def test_nested_word_headings():
    document = word()
    for level, heading in enumerate(["Participant 12", "Past", "Beach", "Future", "Party"]):
        document.add_heading(heading, min(level + 1, 3))
        if heading in ("Beach", "Party"):
            document.add_paragraph(f"P: {TELL}")
    assert [n.key for n in read(saved(document), "a.docx").narratives] == [
        ("12", "12", "", "Beach", "Past"),
        ("12", "12", "", "Party", "Future"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [("Speaker", "Text", "Notes"), ("I", ASK, ""), ("P", TELL, "check the audio")],
        [("Line", "Speaker", "Text"), ("1", "I", ASK), ("2", "P", TELL)],
        [("00:01", "Interviewer:", ASK), ("00:09", "Participant:", TELL)],
    ],
)
def test_word_tables(rows):
    document = word()
    for row, texts in zip(document.add_table(len(rows), 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    assert turns(read(saved(document), "P07.docx")) == [("interviewer", ASK), ("participant", TELL)]


def test_instructions_before_the_first_cue_are_no_narrative():
    reading = read(f"I: I will give you some words. Ready?\nP: Yes.\nCue: bus\nP: {TELL}")
    assert outline(reading) == [("bus", {"free_recall": 10})]
    assert "instructions before the first cue" in reading.warnings[0]
