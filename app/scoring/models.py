"""Model versions, segments, and what a model says of them."""

from typing import Any

from sqlalchemy import REAL, Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from app.core.models.cards import Card
from app.db import Base, Created, Key, part_of, refers_to


class Model(Base):
    """One version of a model. It never changes."""

    __tablename__ = "models"

    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    description: Mapped[dict[str, Any]]
    created_at: Mapped[Created]

    @property
    def card(self) -> Card:
        return Card(**self.description)


class Segment(Base):
    __tablename__ = "segments"

    id: Mapped[Key]
    turn_id: Mapped[int] = part_of("turns")
    start: Mapped[int]
    end: Mapped[int]


class Prediction(Base):
    """Never a tag, and never counted as a person's."""

    __tablename__ = "predictions"

    segment_id: Mapped[int] = part_of("segments", primary_key=True)
    model_id: Mapped[int] = refers_to("models", primary_key=True, index=False)
    expected: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    """A count for each of the model's codes, in the order of its card."""
    suggestion: Mapped[list[str]] = mapped_column(ARRAY(Text))
    confidence: Mapped[float] = mapped_column(REAL)


class Score(Base):
    """A narrative's predictions summed, so that lists and exports need not read its segments."""

    __tablename__ = "scores"

    narrative_id: Mapped[int] = part_of("narratives", primary_key=True)
    model_id: Mapped[int] = refers_to("models", primary_key=True, index=False)
    expected: Mapped[dict[str, Any]]
    """By phase, then by the model's code."""
