"""Read running text whose turns open with `Speaker:`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from app.core.formats.labels import ROLE_TITLES, phase_named, role_named, squeeze
from app.core.transcript import Narrative, Phase, Role, Turn, normalise, one_line

_TIME = r"[\[(]?\d\d?:\d\d?(?::\d\d?)?(?:[.,]\d+)?[\])]?"
_LABEL = re.compile(
    rf"(?:(?P<before>{_TIME})[ \t-]{{0,4}})?\**(?P<name>[^\W\d_][\w .'’()#-]{{0,39}}?)[ \t]?"
    rf"(?P<after>{_TIME})?\**[ \t]?[:：](?!//|\d\d\b)\**\s*(?P<text>.*)"
)
_RUN_IN = re.compile(
    rf"(?<=[.?!…\"”\])])[ \t]+(?=(?:{'|'.join(map(str.title, ROLE_TITLES))}|"
    rf"{'|'.join(map(str.upper, ROLE_TITLES))}|I|P)(?: ?\d{{1,3}})?: )"
)
# Otter and Teams put the name and the time on lines of their own, with no colon.
_NAME_THEN_TIME = re.compile(
    rf"(?m)^(?P<name>[^\W\d_][\w .'’-]{{0,38}}\w)(?:  +|\t)(?P<time>{_TIME}) *$"
)
_TIMES_THEN_NAME = re.compile(
    r"(?m)^(?P<time>\d[\d:.]{2,15}) --> [\d:.]+\n(?P<name>[^\W\d_][\w .'’-]{0,39})$(?=\n.)"
)
_HEADERS = {
    "participantid": "participant", "subjectid": "participant", "id": "participant",
    "sitting": "sitting", "session": "sitting", "wave": "sitting", "visit": "sitting",
    "cue": "cue", "cueword": "cue", "stichwort": "cue", "condition": "condition",
    "bedingung": "condition",
}  # fmt: skip
_FRONT_MATTER = {"date", "datum", "time", "duration", "location", "place", "study", "project",
                 "title", "age", "gender", "transcriber", "transcribedby", "file"}  # fmt: skip
_NOT_NAMES = _FRONT_MATTER | {"note", "nb", "ps", "edit", "update", "first", "second", "third"}
_LONGEST_TITLE_WORDS = 15


def lines_of(text: str) -> list[str]:
    """Split text into lines, also where a speaker's label stands in the middle of one."""
    text = _RUN_IN.sub("\n", normalise(text))
    for layout in (_NAME_THEN_TIME, _TIMES_THEN_NAME):
        text = layout.sub(r"[\g<time>] \g<name>:", text)
    return [line.strip() for line in text.split("\n")]


def speaker_labels(lines: Iterable[str], not_speakers: Collection[str]) -> set[str]:
    """Tell speakers from other words before a colon, as in `Then she said: no`."""
    uses = Counter(one_line(found["name"]) for found in map(_LABEL.fullmatch, lines) if found)
    labels = {
        name
        for name, count in uses.items()
        if name not in not_speakers
        and squeeze(name) not in {*_HEADERS, *_NOT_NAMES, "phase"}
        and not phase_named(name)
        and _looks_like_name(name, count)
    }
    return labels if sum(uses[n] for n in labels) > 1 or any(map(role_named, labels)) else set()


def _looks_like_name(name: str, uses: int) -> bool:
    words = re.sub(r"\(.*\)", "", name).split()
    if len(words) == 1:
        return bool(role_named(name)) or uses > 1 or name[0].isupper()
    titled = words[0].casefold() in ROLE_TITLES and len(words[-1]) <= 2
    return titled or (len(words) <= 4 and not any(word[0].islower() for word in words))


def read_turns(lines: Iterable[str], labels: Collection[str], speaker: str = "") -> list[Turn]:
    """Gather lines into turns. `speaker` says whatever precedes the first label."""
    turns: list[tuple[Turn, list[str]]] = []
    phase = Phase.FREE_RECALL
    for line in lines:
        found = _LABEL.fullmatch(line)
        name = one_line(found["name"]) if found else ""
        start = None
        if named := _phase_heading(line):
            phase, line = named, ""
        elif found and " " in name and (named := phase_named(name)):
            phase, line = named, found["text"]
        elif found and name in labels:
            speaker, line = name, found["text"]
            start = seconds(found["before"] or found["after"] or "")
        elif turns:
            turns[-1][1].append(line)
            continue
        turns.append((Turn(speaker, Role.PARTICIPANT, "", phase, start), [line]))
    for turn, parts in turns:
        turn.text = "\n".join(filter(None, parts))
    return [turn for turn, _ in turns if turn.text]


def _phase_heading(line: str) -> Phase | None:
    if len(line) > 40 or line.endswith((".", "?", "!")):
        return None
    return phase_named(re.sub(r"(?i)^\W*(?:phase)?\W*\d?", "", line))


def seconds(time: str) -> float | None:
    """Read `1:02:03` or `02:03`."""
    if re.fullmatch(_TIME, time):
        parts = time.strip("[]()").replace(",", ".").split(":")
        return float(sum(float(part) * 60**place for place, part in enumerate(parts[::-1])))
    return None


def read_document(
    text: str, about: Mapping[str, str], not_speakers: Collection[str], notes: list[str]
) -> list[Narrative]:
    """Read a document. A `Cue:` line opens a narrative, and `about` fills what no line gives."""
    sections = list(_sections(lines_of(text), about))
    labels = speaker_labels((line for _, lines in sections for line in lines), not_speakers)
    narratives: list[Narrative] = []
    for fields, lines in sections:
        turns = read_turns(lines, labels)
        opening = not narratives and (labels or (len(sections) > 1 and "cue" not in fields))
        if opening and turns and _is_title(turns[0]):
            notes.append(f"Left out as a title: “{one_line(turns.pop(0).text)}”.")
        if turns:
            narratives.append(Narrative(**fields, turns=turns))
    return narratives


def _is_title(turn: Turn) -> bool:
    sentence = turn.text.endswith((".", "!", "?", "…"))
    return not turn.speaker and not sentence and turn.words <= _LONGEST_TITLE_WORDS


def _sections(
    lines: Iterable[str], about: Mapping[str, str]
) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Split at header lines, and drop the `Date:` and such that stand before any speech."""
    fields = dict(about)
    section: list[str] = []
    begun = False
    for line in lines:
        found = _LABEL.fullmatch(line)
        name, value = (squeeze(found["name"]), one_line(found["text"])) if found else ("", "")
        field = _HEADERS.get(name)
        if not begun and name in ROLE_TITLES and re.fullmatch(r"[\w-]*\d[\w-]*|[A-Z]{2,3}", value):
            field = str(role_named(name))  # "Participant: P07" and "Interviewer: JK"
        if field and value:
            if any(section):
                yield dict(fields), section
            fields[field], section = value, []
        elif begun or name not in _FRONT_MATTER:
            begun |= bool(found) or line.endswith(".")
            section.append(line)
    yield fields, section
