"""Gather lines into turns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from app.core.formats.labels import ROLE_TITLES, phase_named, role_named, squeeze
from app.core.formats.lines import labelled, phase_heading
from app.core.transcript import Phase, Role, Turn

_NOT_NAMES = {"note", "nb", "ps", "edit", "update", "first", "second", "third", "date", "phase"}


def speaker_labels(lines: Iterable[str], not_speakers: Collection[str]) -> set[str]:
    """Tell speakers from other words before a colon, as in `Then she said: no`."""
    uses = Counter(line.name for line in map(labelled, lines) if line)
    labels = {
        name
        for name, count in uses.items()
        if name not in not_speakers
        and squeeze(name) not in _NOT_NAMES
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


def read_turns(
    lines: Iterable[str], labels: Collection[str], phase: Phase = Phase.FREE_RECALL
) -> list[Turn]:
    """Read turns, beginning in a phase. What precedes the first label has no speaker."""
    turns: list[tuple[Turn, list[str]]] = []
    speaker = ""
    for line in lines:
        found = labelled(line)
        if named := phase_heading(line):
            phase, line, found = named, "", None
        elif found and " " in found.name and (named := phase_named(found.name)):
            phase, line, found = named, found.text, labelled(found.text)
            if (labels or line.endswith("?")) and not (found and found.name in labels):
                turns.append((Turn("Interviewer", Role.INTERVIEWER, "", phase), [line]))
                line, speaker = "", ""  # That was the probe itself, and the answer follows.
        start = None
        if found and found.name in labels:
            speaker, line, start, phase = (
                found.name,
                found.text,
                found.seconds,
                found.phase or phase,
            )
        elif turns and not named:
            turns[-1][1].append(line)
            continue
        turns.append((Turn(speaker, Role.PARTICIPANT, "", phase, start), [line]))
    for turn, parts in turns:
        turn.text = "\n".join(filter(None, parts))
    return [turn for turn, _ in turns if turn.text]
