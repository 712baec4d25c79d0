"""Users, sign-ins and one-time links."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, func
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db import Base, Created, Key, part_of


class User(Base):
    __tablename__ = "users"

    id: Mapped[Key]
    username: Mapped[str]
    password_hash: Mapped[str | None]
    """None for an account that nobody can sign in to."""
    is_admin: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


Index("uq_users_username", func.lower(User.username), unique=True)


class SignIn(Base):
    """Only a token's hash is kept, so a copy of the database signs nobody in."""

    __tablename__ = "sign_ins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = part_of("users")
    expires_at: Mapped[datetime]


class Purpose(StrEnum):
    FIRST_ACCOUNT = "first_account"
    INVITATION = "invitation"
    RESET = "reset"


class Link(Base):
    """A link that works once. Using it deletes it."""

    __tablename__ = "links"

    id: Mapped[Key]
    token_hash: Mapped[str] = mapped_column(unique=True)
    purpose: Mapped[Purpose]
    expires_at: Mapped[datetime]
    creator_id: Mapped[int | None] = part_of("users")
    user_id: Mapped[int | None] = part_of("users")
    """Whose password a reset sets."""
    study_id: Mapped[int | None] = part_of("studies")
    role: Mapped[str | None]

    user: Mapped[User | None] = relationship(foreign_keys="Link.user_id")
    creator: Mapped[User | None] = relationship(foreign_keys="Link.creator_id")
