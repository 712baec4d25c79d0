"""What the coding screen sends."""

from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from app.coding.models import Origin
from app.fields import Id


class MarkData(BaseModel):
    """A tag, or with no code a blank."""

    model_config = ConfigDict(from_attributes=True)

    id: UUID
    turn_id: Id
    start: Id
    end: Id
    code_id: Id | None = None
    origin: Origin = Origin.TYPED


class EditData(BaseModel):
    id: UUID
    revision: Id
    """The coding's revision once this edit is made: one more than the page had seen."""
    added: list[MarkData] = Field(default=[], max_length=2000)
    removed: list[UUID] = Field(default=[], max_length=2000)
    undoes: UUID | None = None
