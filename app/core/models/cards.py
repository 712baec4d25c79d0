"""What is known of a model without loading it."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from app.core.codebook import BuiltIn
from app.core.models.intervals import Interval
from app.core.transcript import Language
from app.paths import WEIGHTS


@dataclass(frozen=True)
class Card:
    starter: str
    version: str
    """The start of the weights' SHA-256."""
    language: str
    codes: list[str]
    calibration: dict[str, dict[str, Any]]
    evaluation: dict[str, Any]

    @property
    def name(self) -> str:
        return f"{self.starter}-{self.language}-{self.version}"

    @cached_property
    def intervals(self) -> list[Interval]:
        return [Interval(**fields) for fields in self.calibration.values()]


@cache
def starter_card(starter: BuiltIn, language: Language, folder: Path = WEIGHTS) -> Card | None:
    """Describe the shipped starter for a codebook and language, if there is one."""
    path = folder / f"{starter}-{language}.json"
    return Card(**json.loads(path.read_text("utf-8"))) if path.exists() else None
