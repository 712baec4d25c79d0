"""A codebook: the codes, how they add up, and the rules that keep it usable."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources import files

from app.core.transcript import Role
from app.errors import RecountError

TOTAL = "total"
"""The sum of all the participant's codes."""

COLOURS = (
    "blue", "sky", "teal", "green", "lime", "yellow", "orange",
    "red", "pink", "purple", "indigo", "brown", "grey",
)  # fmt: skip
KEYS = "123456789abcdefghijklmnopqrstuvwxyz"

# Exports put these beside the codes, and derive columns with these endings from them.
_TAKEN_NAMES = (TOTAL, "status", "coder", "model", "narratives", "suggestions_shown")
_TAKEN_ENDINGS = (
    "_ratio", "_per_100_words", "_mean", "_low", "_high", "_accepted",
    "_free_recall", "_general_probe", "_specific_probe",
)  # fmt: skip


class Unit(StrEnum):
    CLAUSE = "clause"
    TURN = "turn"


class BuiltIn(StrEnum):
    AUTOBIOGRAPHICAL = "autobiographical"
    MOTIVATIONAL = "motivational"


@dataclass(frozen=True)
class Code:
    name: str
    """What exports call it."""
    label: str
    """What the coding screen shows."""
    speaker: Role = Role.PARTICIPANT
    group: str = ""
    parent: str = ""
    """The code that this is a subtype of. Its tags count toward that code too."""
    definition: str = ""
    example: str = ""
    colour: str = "grey"
    key: str = ""
    starter_codes: tuple[str, ...] = ()
    """The starter model's outputs that count as this code. They outlast renames and merges."""


@dataclass(frozen=True)
class Rating:
    """A judgement of a whole narrative, on a scale of single digits."""

    name: str
    definition: str
    lowest: int
    highest: int
    key: str = ""
    """What codings hold their values under. It outlasts a rename."""

    @property
    def column(self) -> str:
        return f"rating_{self.name}"


@dataclass(frozen=True)
class Codebook:
    unit: Unit
    codes: tuple[Code, ...]
    ratings: tuple[Rating, ...] = ()

    @cached_property
    def groups(self) -> dict[str, list[Code]]:
        names = dict.fromkeys(code.group for code in self.codes if code.group)
        return {name: [code for code in self.codes if code.group == name] for name in names}

    @cached_property
    def totals(self) -> dict[str, list[Code]]:
        """Every count that is reported, with the codes that it sums."""
        with_subtypes = {
            code.name: [code, *(other for other in self.codes if other.parent == code.name)]
            for code in self.codes
        }
        own = [code for code in self.codes if code.speaker is Role.PARTICIPANT]
        return with_subtypes | self.groups | {TOTAL: own}

    @cached_property
    def headline(self) -> list[str]:
        """The few totals that lists have room for."""
        beside_groups = (
            code.name
            for code in self.codes
            if not code.parent
            and (not code.group or "semantic" in code.starter_codes)
            and code.starter_codes not in (("AMB",), ("neutral",))
        )
        return [*self.groups, *beside_groups][:5]

    def check(self) -> None:
        """Refuse a codebook whose keys or exported columns would be ambiguous."""
        names = [code.name for code in self.codes] + list(self.groups)
        names += [rating.column for rating in self.ratings]
        uses = Counter(name.casefold() for name in names)
        for name in names:
            if uses[name.casefold()] > 1:
                raise RecountError(f"The name “{name}” is already that of a code, group or rating.")
            if name.casefold() in _TAKEN_NAMES or name.casefold().endswith(_TAKEN_ENDINGS):
                raise RecountError(f"“{name}” would clash with a column of the exports.")
        keyed: dict[tuple[Role, str], Code] = {}
        for code in self.codes:
            if code.key and (first := keyed.setdefault((code.speaker, code.key), code)) is not code:
                raise RecountError(
                    f"{first.name} and {code.name} cannot both have the key {code.key}."
                )
        for name, codes in self.groups.items():
            if len({code.speaker for code in codes}) > 1:
                raise RecountError(
                    f"The group “{name}” cannot mix the participant's codes and the interviewer's."
                )


@cache
def built_in(name: BuiltIn) -> Codebook:
    source = tomllib.loads((files("app.core") / f"codebooks/{name}.toml").read_text("utf-8"))
    codes = (
        Code(
            **fields | {"speaker": Role(fields.get("speaker", Role.PARTICIPANT))},
            starter_codes=() if "parent" in fields else (fields["name"],),
        )
        for fields in source["code"]
    )
    ratings = (Rating(**fields) for fields in source["rating"])
    return Codebook(Unit(source["unit"]), tuple(codes), tuple(ratings))
