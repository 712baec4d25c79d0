"""What the coding screen sends."""

from typing import Annotated, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, model_validator

from app.coding.models import Blank, Cut, Mark, Note, Origin, Tag
from app.fields import Id, Paragraph

_Ids = Annotated[list[UUID], Field(max_length=2000)]


class MarkData(BaseModel):
    """A tag if it has a code, a cut if it has `joins`, a note if it has text, or else a blank."""

    model_config = ConfigDict(from_attributes=True)

    id: UUID
    turn_id: Id
    turn_revision: Id = 1
    """Of the text that `start` and `end` count."""
    start: Id
    end: Id
    origin: Origin = Origin.TYPED
    code_id: Id | None = None
    joins: bool | None = None
    text: Paragraph | None = None
    flagged: bool | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = sum(field is not None for field in (self.code_id, self.joins, self.text))
        if kinds > 1 or (self.text is None) != (self.flagged is None):
            raise ValueError("a mark is a tag, a cut or a note")
        if self.end < self.start or (self.start == self.end) != (self.table is Cut):
            raise ValueError("a mark must end after it starts")
        return self

    @property
    def table(self) -> type[Mark]:
        if self.code_id is not None:
            return Tag
        return Cut if self.joins is not None else Blank if self.text is None else Note

    @property
    def as_json(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Place(BaseModel):
    turn_id: Id
    start: Id
    turn_revision: Id = 1


class EditData(BaseModel):
    id: UUID
    revision: Id
    """The coding's revision once this edit is made, if the page has seen all before it."""
    added: list[MarkData] = Field(default=[], max_length=2000)
    removed: _Ids = []
    beside: _Ids = []
    """The marks that the page shows on the same words as the added ones, and that are to stay."""
    ratings: dict[Id, Id | None] = Field(default={}, max_length=100)
    undoes: UUID | None = None
    place: Place | None = None
    age: Annotated[float, Field(ge=0, le=1e9)] = 0
    """The seconds that it has waited in the browser."""
