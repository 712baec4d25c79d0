"""A study's codes."""

from sqlalchemy import Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from app.core.transcript import Role
from app.db import Base, Key, part_of, refers_to


class Code(Base):
    """The stored form of `app.core.codebook.Code`."""

    __tablename__ = "codes"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    position: Mapped[int]
    name: Mapped[str]
    label: Mapped[str]
    speaker: Mapped[Role]
    group: Mapped[str]
    parent_id: Mapped[int | None] = refers_to("codes")
    definition: Mapped[str]
    example: Mapped[str]
    colour: Mapped[str]
    key: Mapped[str]
    starter_codes: Mapped[list[str]] = mapped_column(ARRAY(Text), default=list)
    retired: Mapped[bool] = mapped_column(default=False)
    """A removed or merged code keeps its row, because edits and open pages still name it."""
    successor_id: Mapped[int | None] = refers_to("codes")
    """The living code that this one was merged into."""
