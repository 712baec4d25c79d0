"""The files that a study's narratives came from."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base, Created, Key, part_of, refers_to


class Upload(Base):
    __tablename__ = "uploads"

    id: Mapped[Key]
    study_id: Mapped[int] = part_of("studies")
    uploader_id: Mapped[int | None] = refers_to("users")
    filename: Mapped[str]
    sha256: Mapped[str]
    content: Mapped[bytes | None] = mapped_column(deferred=True)
    """Dropped when one of its narratives is deleted."""
    corrections: Mapped[dict[str, Any]]
    created_at: Mapped[Created]
