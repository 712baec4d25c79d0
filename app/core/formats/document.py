"""Read a text or Word document: its headings, its front matter and its narratives."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from app.core.formats.dialogue import read_turns, speaker_labels
from app.core.formats.labels import ROLE_TITLES, role_named, squeeze
from app.core.formats.lines import labelled, lines_of, phase_heading
from app.core.formats.reading import Reading, few
from app.core.transcript import Narrative, Phase, Role, one_line

_HEADERS = {
    word: name
    for name, words in {
        "participant": "participantid participantnumber subjectid id",
        "sitting": "sitting session wave visit",
        "cue": "cue cueword stichwort",
        "condition": "condition bedingung",
    }.items()
    for word in words.split()
}
_NUMBERED_CUE = re.compile(r"(?i)(cue|memory|event|narrative|story|trial|erinnerung) ?#?\d{1,3}")
_BARE_HEADINGS = {
    "participant": re.compile(r"(?i)(?:participant|subject)(?: id)? ([\w-]*\d[\w-]*)"),
    "sitting": re.compile(r"(?i)(?:sitting|session|wave|visit) (\w{1,3})"),
    "condition": re.compile(r"(?i)(past|future|imagined)(?: events?| condition)?"),
}
_FRONT_MATTER = (
    "date datum dateofinterview time duration location place site study project title age sex "
    "gender group name transcriber file"
).split()
_CLOSING = re.compile(
    r"(?i)\W*(end of (the )?(interview|transcript|recording|session)\b|transcribed by\b).{0,60}"
)
_SHORT_ANSWERS = ("OK", "NO", "SO", "HI", "YES", "UM", "MM", "AH", "OH")
_LONGEST_HEADING_WORDS = 15


@dataclass
class _Section:
    """The lines between two headings."""

    about: dict[str, str]
    phase: Phase
    """Set by a phase heading that stands above the cue."""
    lines: list[str] = field(default_factory=list)


def read_document(
    text: str, about: Mapping[str, str], not_speakers: Collection[str], reading: Reading
) -> None:
    """Fill in the reading. `about` gives what no heading does."""
    left_out: list[str] = []
    sections = _sections(lines_of(text), about, left_out)
    has_cue = ["cue" in section.about for section in sections]
    if has_cue[:2] == [False, True] and all(map(_is_title, sections[0].lines)):
        left_out += sections.pop(0).lines  # A cover sheet.
    labels = speaker_labels((line for s in sections for line in s.lines), not_speakers)

    told: dict[tuple[str | None, ...], Narrative] = {}
    for section in sections:
        place = tuple(map(section.about.get, ("participant", "sitting", "cue")))
        earlier = told.get(place)
        turns = read_turns(section.lines, labels, section.phase if earlier else Phase.FREE_RECALL)
        if labels and not told and turns and not turns[0].speaker and _is_title(turns[0].text):
            left_out.append(turns.pop(0).text)
        if earlier and turns and turns[0].phase is not Phase.FREE_RECALL:
            earlier.turns += turns  # Probes often come after all the memories have been told.
        elif turns:
            told[place] = Narrative(**section.about, turns=turns)
            reading.narratives.append(told[place])
    if left_out:
        quoted = [f"“{one_line(line)[:80]}”" for line in left_out]
        reading.notes.append(f"Left out, as nobody says it: {few(quoted)}.")
    if not labels:
        reading.warnings.append(
            "No line opens with “Speaker:”, so the words are the participant's."
        )


def _is_title(text: str) -> bool:
    return not text.endswith((".", "!", "?", "…")) and len(text.split()) <= _LONGEST_HEADING_WORDS


def _sections(
    lines: Iterable[str], about: Mapping[str, str], left_out: list[str]
) -> list[_Section]:
    sections = [_Section(dict(about), Phase.FREE_RECALL)]
    begun = False
    unused_cue = ""
    for line in filter(None, lines):
        section, found = sections[-1], labelled(line)
        if heading := _heading(line, begun):
            name, value, line = heading
            phase = section.phase
            if section.lines and (above := phase_heading(section.lines[-1])):
                phase = above
                section.lines.pop()
            sections.append(_Section(section.about | {name: value}, phase))
            if name == "cue":
                left_out += filter(None, [unused_cue])
                unused_cue = value
        elif _CLOSING.fullmatch(line) or (
            not begun and found and squeeze(found.name) in _FRONT_MATTER
        ):
            left_out.append(line)
            continue
        if line := line.removeprefix("# "):
            sections[-1].lines.append(line)
            begun |= not _is_title(line) or bool(found and not heading and role_named(found.name))
            unused_cue = ""
    return [section for section in sections if section.lines]


def _heading(line: str, begun: bool) -> tuple[str, str, str] | None:
    """Read a line that names a field, and give the field, its value and any speech after it."""
    styled = re.match("#+ ", line)
    text = one_line(line[styled.end() :] if styled else line)
    found = labelled(text)
    name, value = (found.name, found.text) if found else (text, "")
    if phase_heading(text):
        return None
    if value and squeeze(name) in _HEADERS:
        return _HEADERS[squeeze(name)], value, ""
    if numbered := _NUMBERED_CUE.fullmatch(name):
        is_cue = numbered[1].casefold() == "cue" or _is_title(value)
        return ("cue", value, "") if value and is_cue else ("cue", name, value)
    if not begun and (role := role_named(name)) and squeeze(name) in ROLE_TITLES:
        pattern = r"[\w-]*\d[\w-]*" if role is Role.PARTICIPANT else r"[A-Z]{2,3}\d*"
        if re.fullmatch(pattern, value) and value not in _SHORT_ANSWERS:
            return role, value, ""  # "Participant: P07" and "Interviewer: JK"
    if not styled or (found and role_named(name)):
        return None
    for field_name, bare in _BARE_HEADINGS.items():
        if matched := bare.fullmatch(text):
            return field_name, matched[1], ""
    return "cue", text, ""
