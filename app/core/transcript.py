"""A transcript as every reader gives it and every model takes it."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from app.core.language.words import count_words


class Language(StrEnum):
    ENGLISH = "en"
    GERMAN = "de"
    CZECH = "cs"


class Role(StrEnum):
    PARTICIPANT = "participant"
    INTERVIEWER = "interviewer"


class Phase(StrEnum):
    FREE_RECALL = "free_recall"
    GENERAL_PROBE = "general_probe"
    SPECIFIC_PROBE = "specific_probe"


POOLED_PHASES = (Phase.FREE_RECALL, Phase.GENERAL_PROBE)
"""What a narrative's totals cover. Answers to specific probes are reported apart."""

POOLING_FIELDS = ("interview", "participant", "sitting", "condition")
"""What a participant's narratives must share to be pooled."""


@dataclass
class Turn:
    speaker: str
    role: Role
    text: str
    phase: Phase = Phase.FREE_RECALL
    start_seconds: float | None = None
    role_stated: bool = False
    """Whether the file gives the role itself, and not only a speaker's name."""
    codes: list[tuple[str, str]] = field(default_factory=list)
    """Codes that the file puts on the whole turn, as `(code, coder)`."""

    @cached_property
    def words(self) -> int:
        return count_words(self.text)


@dataclass
class Narrative:
    """The part of an interview that answers one cue."""

    participant: str
    interview: str = ""
    sitting: str = ""
    cue: str = ""
    condition: str = ""
    interviewer: str = ""
    turns: list[Turn] = field(default_factory=list)

    @property
    def key(self) -> tuple[str, ...]:
        """What places the narrative in a study."""
        return self.participant, self.interview, self.sitting, self.cue, self.condition

    @property
    def usual_interview(self) -> str:
        """What the interview is called if the file gives it no name."""
        return "_".join(filter(None, (self.participant, self.sitting)))

    @property
    def digest(self) -> str:
        """A fingerprint of what was said, however the lines are wrapped."""
        said = "\n".join(" ".join(turn.text.split()) for turn in self.turns)
        return hashlib.sha256(said.encode()).hexdigest()

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.interview, self.cue[:60])))

    @property
    def words(self) -> int:
        """The participant's words, in all phases."""
        return sum(turn.words for turn in self.turns if turn.role is Role.PARTICIPANT)


@dataclass(frozen=True)
class Segment:
    """Code points `start` up to `end` of the turn at an index in its narrative."""

    turn: int
    start: int
    end: int


_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff]")


def normalise(text: str) -> str:
    """Bring text to the one form that offsets count: NFC, LF, trimmed, no control characters."""
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", text)).replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def one_line(text: str) -> str:
    """Normalise a name, so that two spellings that look alike are alike."""
    return " ".join(normalise(text).split())
