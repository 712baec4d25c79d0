"""The ways in which people open a turn, all brought to `Speaker: words`."""

import re
from typing import NamedTuple

from app.core.formats.labels import ROLE_TITLES, phase_named, role_named
from app.core.transcript import Phase, normalise, one_line

TIME = r"[\[(]?\d\d?:\d\d?(?::\d\d?)?(?:[.,]\d+)?[\])]?"
_NAME = r"[^\W\d_][\w .'’-]{0,38}"
_TITLE = rf"(?:{'|'.join(f'{t.title()}|{t.upper()}' for t in ROLE_TITLES)})(?: ?\d{{1,3}})?"

_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        # A label in the middle of a line.
        (rf"(?<=[.?!…\"”\])])[ \t]+(?=(?:{_TITLE}|[IP]\d{{0,3}}): )", "\n"),
        # Numbered lines.
        (rf"^\d{{1,4}}[.)]?[ \t]+(?=(?:{_TITLE}|[A-Z]\w{{0,15}}):\s)", ""),
        # [Interviewer] words
        (rf"^[\[<]({_TITLE}|[IP])[\]>]:?", r"\1:"),
        # A slip or a habit in place of the colon, or the label on a line of its own.
        (rf"^({_TITLE})(?: *;| +[-–—] | *[–—]|\t| *$)", r"\1: "),
        (r"^([IP])(?:;|\t)", r"\1: "),
        # Otter, then Teams.
        (rf"^({_NAME}\w)(?:  +|\t)({TIME}) *$", r"[\2] \1:"),
        (rf"^(\d[\d:.]{{2,15}}) --> [\d:.]+\n({_NAME})$(?=\n.)", r"[\1] \2:"),
    )
]
_LABEL = re.compile(
    rf"(?:(?P<before>{TIME})[ \t-]{{0,4}})?\**(?P<name>[^\W\d_][\w .'’#-]{{0,39}}?)[ \t]?"
    rf"(?:(?P<after>{TIME})|[\[(](?P<aside>[^\[\]():]{{1,40}})[\])])?"
    r"\**[ \t]?[:：](?!//|\d\d\b)\**\s*(?P<text>.*)"
)


class Labelled(NamedTuple):
    """A line that opens with some words and a colon, which may or may not be a speaker."""

    name: str
    text: str
    seconds: float | None
    phase: Phase | None


def lines_of(text: str) -> list[str]:
    text = "\n".join(line.strip() for line in normalise(text).split("\n"))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return [line.strip() for line in text.split("\n")]


def labelled(line: str) -> Labelled | None:
    found = _LABEL.fullmatch(line)
    if not found:
        return None
    name, aside = one_line(found["name"]), found["aside"] or ""
    # "Anna (client)" says who she is, while "Anna (laughing)" is just Anna.
    if len(aside) > 3 and role_named(aside):
        name = f"{name} ({aside})"
    start = seconds(found["before"] or found["after"] or "")
    return Labelled(name, found["text"], start, phase_named(aside))


def phase_heading(line: str) -> Phase | None:
    """Read a line such as `2. General probe`. A bare `General.` could be somebody's answer."""
    if len(line) > 40 or line.endswith(("?", "!")) or (line.endswith(".") and " " not in line):
        return None
    return phase_named(re.sub(r"(?i)^\W*(?:phase|part)?\W*\d?|phase\W*$", "", line))


def seconds(time: str) -> float | None:
    """Read `1:02:03` or `02:03`."""
    if not re.fullmatch(TIME, time):
        return None
    parts = time.strip("[]()").replace(",", ".").split(":")
    return float(sum(float(part) * 60**place for place, part in enumerate(parts[::-1])))
