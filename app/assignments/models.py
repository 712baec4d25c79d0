"""The record of a study's random draws."""

from enum import StrEnum

from sqlalchemy import Integer
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base, Created, Key, part_of


class Sample(StrEnum):
    CHECK = "check_sample"
    """Of participants."""
    DOUBLE = "double_coding"
    """Of narratives."""


class Draw(Base):
    __tablename__ = "draws"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    sample: Mapped[Sample]
    percent: Mapped[int]
    seed: Mapped[int]
    pool: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    chosen: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    created_at: Mapped[Created]
