"""What a user can tell a reader, and what the reader tells back."""

from dataclasses import dataclass, field
from enum import StrEnum

from app.core.transcript import Language, Narrative, Role

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 300_000_000
UNMISTAKABLE_WORDS = 25
"""Two answers may both be "I don't remember", but they are not the same at this length."""


class NameLayout(StrEnum):
    """What the parts of a file's name stand for."""

    PARTICIPANT = "participant"
    PARTICIPANT_CUE = "participant_cue"
    PARTICIPANT_SITTING = "participant_sitting"
    PARTICIPANT_SITTING_CUE = "participant_sitting_cue"


@dataclass(frozen=True)
class Corrections:
    """Whatever is left out here is worked out from the file."""

    language: Language = Language.ENGLISH
    names: NameLayout | None = NameLayout.PARTICIPANT
    """None where the name says nothing, as for pasted text."""
    sheet: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """The heading for a field, or "" for none."""
    roles: dict[str, Role] = field(default_factory=dict)
    not_speakers: frozenset[str] = frozenset()
    """Words before a colon that belong to the text."""
    about: dict[str, str] = field(default_factory=dict)
    """A `participant`, `sitting`, `cue` or `condition` for the whole file."""

    @property
    def any(self) -> bool:
        return any((self.sheet, self.columns, self.roles, self.not_speakers, self.about))


@dataclass
class Speaker:
    name: str
    role: Role | None
    """None if the role differs between the file's interviews."""
    turns: int
    guessed: bool


@dataclass
class Reading:
    """What was understood of one file, as far as reading got."""

    filename: str
    narratives: list[Narrative] = field(default_factory=list)
    speakers: list[Speaker] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Notes that could change a figure, and so need a look."""
    problem: str = ""


def few(names: list[str]) -> str:
    return "; ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
