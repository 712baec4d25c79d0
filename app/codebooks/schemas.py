"""The forms of a code and of a rating."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from app.core.codebook import COLOURS, KEYS
from app.core.transcript import Role
from app.fields import Id, Line, Name, Paragraph


def _column_name(name: str) -> str:
    """Names head columns and are listed with spaces between, so they hold none."""
    return name.replace(" ", "_")


def _key(key: str) -> str:
    if key and key.lower() not in list(KEYS):
        raise ValueError("must be one of the digits 1 to 9 or the letters a to z")
    return key.lower()


GroupName = Annotated[Line, AfterValidator(_column_name)]
_ColumnName = Annotated[Name, AfterValidator(_column_name)]


class CodeForm(BaseModel):
    name: _ColumnName
    label: Line = ""
    speaker: Role = Role.PARTICIPANT
    group: GroupName = ""
    parent_id: Id = 0
    definition: Paragraph = ""
    example: Paragraph = ""
    colour: str = Field("grey", pattern=f"^({'|'.join(COLOURS)})$")
    key: Annotated[Line, AfterValidator(_key)] = ""


class RatingForm(BaseModel):
    name: _ColumnName
    definition: Paragraph = ""
    lowest: int = Field(ge=0, le=9)
    highest: int = Field(ge=0, le=9)
