"""Codings, their tags and their history."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    Identity,
    Index,
    Integer,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.accounts.models import User
from app.db import Base, Created, Key, in_bin, part_of, refers_to


class Purpose(StrEnum):
    PRIMARY = "primary"
    RELIABILITY = "reliability"
    CONSENSUS = "consensus"
    PRACTICE = "practice"


INDEPENDENT = (Purpose.PRIMARY, Purpose.RELIABILITY)
"""The codings that agreement is measured on."""


class Status(StrEnum):
    ASSIGNED = "assigned"
    IN_PROGRESS = "in_progress"
    DONE = "done"


class Origin(StrEnum):
    TYPED = "typed"
    ACCEPTED = "accepted"
    IMPORTED = "imported"
    AGREED = "agreed"
    """Filled into a consensus, because every coder had it."""
    CHOSEN = "chosen"
    """Taken into a consensus from one side of a dispute."""


class Coding(Base):
    """One coder's pass over one narrative."""

    __tablename__ = "codings"
    __table_args__ = (
        UniqueConstraint("narrative_id", "coder_id", "purpose"),
        Index(
            "uq_codings_one_primary_one_consensus",
            "narrative_id",
            "purpose",
            unique=True,
            postgresql_where=text("purpose IN ('primary', 'consensus')"),
        ),
    )

    id: Mapped[Key]
    narrative_id: Mapped[int] = part_of("narratives", index=False, nullable=True)
    """Null only in the bin."""
    deletion_id: Mapped[int | None] = in_bin()
    coder_id: Mapped[int] = refers_to("users")
    purpose: Mapped[Purpose]
    status: Mapped[Status] = mapped_column(default=Status.ASSIGNED)
    ratings: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """By the rating's id."""
    assisted: Mapped[bool] = mapped_column(default=False)
    """Whether suggestions were ever shown."""
    suggested: Mapped[int] = mapped_column(default=0)
    """How many tags those suggestions offered."""
    revision: Mapped[int] = mapped_column(default=0)
    """Raised by each edit, and by each correction of the text."""
    is_reference: Mapped[bool] = mapped_column(server_default=false())
    """Whether practice is measured against it."""
    unblinded: Mapped[bool] = mapped_column(server_default=false())
    """Whether its coder had seen someone else's tags on the narrative when they finished."""
    sources: Mapped[list[int]] = mapped_column(ARRAY(Integer), server_default="{}")
    """The codings that a consensus is made from, in the random order that it shows them in."""
    place: Mapped[list[int]] = mapped_column(ARRAY(Integer), server_default="{}")
    """The coder's cursor: a turn's id, an offset, and the revision of the text that it counts."""
    seconds: Mapped[float] = mapped_column(server_default="0")
    active_at: Mapped[datetime | None]
    created_at: Mapped[Created]
    finished_at: Mapped[datetime | None]

    coder: Mapped[User] = relationship()


class SuggestionView(Base):
    """Someone has seen a narrative's suggestions."""

    __tablename__ = "suggestion_views"

    narrative_id: Mapped[int] = part_of("narratives", primary_key=True)
    user_id: Mapped[int] = part_of("users", primary_key=True)


class TagView(Base):
    """Someone has seen another person's tags on a narrative."""

    __tablename__ = "tag_views"

    narrative_id: Mapped[int] = part_of("narratives", primary_key=True)
    user_id: Mapped[int] = part_of("users", primary_key=True)


class Milestone(Base):
    """A coding was marked done, or reopened."""

    __tablename__ = "milestones"

    id: Mapped[Key]
    coding_id: Mapped[int] = part_of("codings")
    user_id: Mapped[int] = refers_to("users", index=False)
    status: Mapped[Status]
    created_at: Mapped[Created]


class Mark:
    """A coder's decision on code points `start` up to `end` of a turn."""

    coding_id: Mapped[int] = part_of("codings", primary_key=True, sort_order=-2)
    id: Mapped[UUID] = mapped_column(primary_key=True, sort_order=-1)
    """Made by the browser, which shows the mark before the server has it."""
    turn_id: Mapped[int] = part_of("turns")
    start: Mapped[int]
    end: Mapped[int]
    origin: Mapped[Origin]


class Tag(Mark, Base):
    __tablename__ = "tags"
    __table_args__ = (CheckConstraint('0 <= start AND start < "end"', name="span"),)

    code_id: Mapped[int] = refers_to("codes")
    sequence: Mapped[int] = mapped_column(BigInteger, Identity())
    """The order of tags that are stacked on one span."""


class Blank(Mark, Base):
    """A segment that the coder read and found nothing in. It counts toward progress only."""

    __tablename__ = "blanks"


class Cut(Mark, Base):
    """Where a coder departs from the proposed segments. Its `start` and `end` are the same."""

    __tablename__ = "cuts"

    joins: Mapped[bool]
    """Whether it takes a proposed boundary away, instead of adding one."""


class Note(Mark, Base):
    __tablename__ = "notes"

    text: Mapped[str]
    flagged: Mapped[bool]
    """Whether it waits for a researcher."""


MARKS = (Tag, Blank, Cut, Note)


class Edit(Base):
    """One change to a coding. Rows are only ever added."""

    __tablename__ = "edits"
    __table_args__ = (UniqueConstraint("coding_id", "revision"), Index(None, "created_at"))

    coding_id: Mapped[int] = part_of("codings", primary_key=True)
    id: Mapped[UUID] = mapped_column(primary_key=True)
    """Made by the browser, so that sending an edit again is harmless."""
    revision: Mapped[int]
    user_id: Mapped[int] = refers_to("users", index=False)
    added: Mapped[list[dict[str, Any]]] = mapped_column(JSONB)
    removed: Mapped[list[dict[str, Any]]] = mapped_column(JSONB)
    ratings: Mapped[dict[str, Any]] = mapped_column(server_default="{}")
    """The value before and after, by the rating's id."""
    undoes: Mapped[UUID | None]
    created_at: Mapped[Created]
