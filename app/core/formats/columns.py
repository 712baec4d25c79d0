"""Recognise a table's heading and its columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.core.formats.labels import squeeze

HEADING_WITHIN_ROWS = 30

# Where a table has several names of one field, the earliest here wins.
_NAMES = {
    "participant": "participant participantid subject subjectid subjid subj pid ppt ppid "
    "participantnumber participantno participantcode subjectnumber respondent respondentid "
    "clientid patientid pseudonym proband probandin teilnehmer versuchsperson vp vpn vpnr "
    "účastník id",
    "interview": "interview interviewid transcriptid conversationid conversation dialogueid "
    "sessionid recording file filename",
    "sitting": "sitting session wave visit timepoint sitzung messzeitpunkt",
    "cue": "cue cueword cuetext prompt cueid question stichwort hinweisreiz podnět",
    "condition": "condition cond bedingung podmínka",
    "speaker": "speaker speakername speakerid interlocutor who sprecher sprecherin mluvčí",
    "role": "role speakerrole rolle",
    "phase": "phase recallphase probe fáze",
    "text": "text utterancetext utterance transcript transcription narrative response story "
    "memory answer content speech transkript antwort erzählung äusserung přepis",
    "turn": "turn turnid turnnumber utteranceid",
    "time": "timestamp starttime",
    "interviewer": "interviewer interviewerid experimenter counsellor counselor therapist",
    "code": "code codes clienttalktype maintherapistbehaviour",
    "coder": "coder coderid annotator annotatorid rater scorer",
}
FIELDS = tuple(_NAMES)
CODE_COLUMNS = _NAMES["code"].split()


@dataclass(frozen=True)
class Layout:
    """A kind of table."""

    names: Mapping[str, str]
    """The headings that each field goes by."""
    mark: str
    """The field that tells such a table from notes and other sheets."""
    holds: str


TRANSCRIPTS = Layout(_NAMES, "text", "text")
RATINGS = Layout(
    {
        "narrative": "narrative narrativeid narrativenumber memory memoryid story storyid "
        "transcript document documentid erzählung",
        "interview": _NAMES["interview"] + " interviewnumber",
        "participant": _NAMES["participant"].removesuffix(" id"),
        **{field: _NAMES[field] for field in ("sitting", "cue", "condition", "speaker")},
        "turn": _NAMES["turn"] + " turnno utterancenumber utteranceno",
        "start": "start",
        "end": "end",
        "unit": "unit unitid unitnumber unitno segmentid segmentnumber segmentno segment itemid "
        "itemnumber itemno item clauseid clause sentenceid caseid case einheit jednotka položka",
        "id": "id target sentence utterance",
        "coder": _NAMES["coder"] + " raterid codername ratername judge observer kodierer "
        "kodiererin codierer beurteiler hodnotitel kodér",
        "code": _NAMES["code"] + " category label tag annotation rating value kode kategorie kód",
        "score": "score scores punkte punktzahl wert skóre",
    },
    "coder",
    "ratings",
)


def recognise(headings: Sequence[str], layout: Layout = TRANSCRIPTS) -> dict[str, str]:
    """Give the heading of each field that the table has."""
    present = {squeeze(heading): heading for heading in reversed(headings)}
    found = {}
    for field, names in layout.names.items():
        if name := next((name for name in names.split() if name in present), None):
            found[field] = present[name]
    return found


def find_heading(rows: Iterable[Sequence[str]], layout: Layout) -> tuple[int, int]:
    """Give the index of the likeliest heading among the opening rows, and its count of fields.

    Titles and notes above it hold fewer known names and, failing that, fewer cells.
    """
    ranks = [
        (len(recognise([c for c in row if len(c) < 50], layout)), sum(map(bool, row)), -index)
        for index, row in zip(range(HEADING_WITHIN_ROWS), rows, strict=False)
    ]
    fields, _, index = max(ranks, default=(0, 0, 0))
    return -index, fields
