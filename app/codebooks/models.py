"""A study's codes and ratings."""

from sqlalchemy import Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from app.core.transcript import Role
from app.db import Base, Key, in_bin, part_of, refers_to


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


class Rating(Base):
    """The stored form of `app.core.codebook.Rating`."""

    __tablename__ = "ratings"

    id: Mapped[Key]
    study_id: Mapped[int | None] = part_of("studies")
    deletion_id: Mapped[int | None] = in_bin()
    name: Mapped[str]
    definition: Mapped[str]
    lowest: Mapped[int]
    highest: Mapped[int]
