"""Read the labelled corpora and split them so that nobody is on two sides."""

import csv
import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from app.core.transcript import Role, Turn

Part = Literal["train", "validation", "test"]


@dataclass(frozen=True)
class Memory:
    """A narrative with the details of each clause, as `(start, end, codes)`."""

    participant: str
    cue: str
    text: str
    clauses: list[tuple[int, int, list[str]]]


@dataclass(frozen=True)
class Conversation:
    """A counselling interview with one code a turn."""

    turns: list[Turn] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)


def part_of(group: str) -> Part:
    """Place a participant or video by its name's hash: a tenth each to validation and test."""
    tenth = int(hashlib.sha256(group.encode()).hexdigest(), 16) % 10
    return "test" if tenth == 0 else "validation" if tenth == 1 else "train"


def memories(data: Path, language: str = "en") -> dict[Part, list[Memory]]:
    """Read `details/narratives.jsonl`, split by participant."""
    parts: dict[Part, list[Memory]] = defaultdict(list)
    with (data / "details/narratives.jsonl").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["language"] == language:
                clauses = [(c["start"], c["end"], c["details"]) for c in row["clauses"]]
                memory = Memory(row["participant"], row["cue"], row["text"], clauses)
                parts[part_of(row["participant"])].append(memory)
    return parts


def conversations(data: Path) -> dict[Part, list[Conversation]]:
    """Read AnnoMI with its five-code refinement, split by video."""
    refined = {
        (row["transcript_id"], row["utterance_id"]): row["code"]
        for row in _rows(data / "annomi/five-codes.csv")
    }
    found: dict[tuple[str, str], Conversation] = defaultdict(Conversation)
    for row in _rows(data / "annomi/AnnoMI-simple.csv"):
        if row["interlocutor"] == "client":
            role = Role.PARTICIPANT
            code = refined.get((row["transcript_id"], row["utterance_id"]), row["client_talk_type"])
        else:
            role = Role.INTERVIEWER
            code = row["main_therapist_behaviour"].removeprefix("therapist_")
        conversation = found[row["video_url"], row["transcript_id"]]
        conversation.turns.append(Turn(row["interlocutor"], role, row["utterance_text"]))
        conversation.codes.append(code)
    parts: dict[Part, list[Conversation]] = defaultdict(list)
    for (video, _), conversation in found.items():
        parts[part_of(video)].append(conversation)
    return parts


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
