"""The forms of a study."""

from typing import Literal

from pydantic import BaseModel

from app.core.codebook import BuiltIn, Unit
from app.core.transcript import Language
from app.fields import Name


class NewStudy(BaseModel):
    name: Name
    language: Language = Language.ENGLISH
    codebook: BuiltIn | Literal["own"]


class StudySettings(BaseModel):
    name: Name
    unit: Unit
    shows_suggestions: bool = False
    self_service: bool = False
    shows_names: bool = False
    shares_codings: bool = False
