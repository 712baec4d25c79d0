"""The interview that every tool is given, and what each must offer to be timed on it."""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import httpx2


class Turn(NamedTuple):
    speaker: str
    text: str

    @property
    def line(self) -> str:
        """The turn as shown by a tool that knows nothing of speakers."""
        return f"{self.speaker}: {self.text}"


@dataclass(frozen=True)
class Tool:
    """A running tool that holds the interview, with a coder signed in."""

    client: httpx2.Client
    tag_turn: Callable[[int], httpx2.Response]
    path: str
    text_selector: str
    tag_selector: str


def longest_interview(table: Path) -> list[Turn]:
    interviews = defaultdict(list)
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            turn = Turn(row["interlocutor"].title(), " ".join(row["utterance_text"].split()))
            interviews[row["transcript_id"]].append(turn)
    return max(interviews.values(), key=len)


def spans(turns: Sequence[Turn], length: Callable[[str], int], gap: int) -> list[tuple[int, int]]:
    """Locate each turn's words among the joined lines, in a tool's own unit of length."""
    found, start = [], 0
    for turn in turns:
        end = start + length(turn.line)
        found.append((end - length(turn.text), end))
        start = end + gap
    return found
