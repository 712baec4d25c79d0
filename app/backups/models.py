"""The backups that have been written."""

from datetime import datetime

from sqlalchemy.orm import Mapped

from app.db import Base, Created, Key


class Backup(Base):
    """Kept so that an erasure can name the files that still hold a participant."""

    __tablename__ = "backups"

    id: Mapped[Key]
    path: Mapped[str]
    begun_at: Mapped[datetime]
    created_at: Mapped[Created]
    """The file shows the database as it was at some moment between the two."""
