"""What lies in a study's bin, and what was erased from it."""

from enum import StrEnum
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.accounts.models import User
from app.db import Base, Created, Key, part_of, refers_to


class Kind(StrEnum):
    CODING = "coding"
    NARRATIVES = "narratives"
    PARTICIPANT = "participant"
    CODE = "code"
    RATING = "rating"


class Deletion(Base):
    """Owns the rows that one deletion took out of a study.

    Those rows point here instead of at their study or narrative. Every query starts from a study,
    so none needs a rule to leave them out.
    """

    __tablename__ = "deletions"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    user_id: Mapped[int] = refers_to("users")
    kind: Mapped[Kind]
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """What restoring needs to know. It names rows by their ids, and holds nobody's words."""
    created_at: Mapped[Created]

    user: Mapped[User] = relationship()


class Erasure(Base):
    """That a participant was erased. It says nothing of who they were."""

    __tablename__ = "erasures"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    user_id: Mapped[int] = refers_to("users")
    narratives: Mapped[int]
    created_at: Mapped[Created]

    user: Mapped[User] = relationship()
