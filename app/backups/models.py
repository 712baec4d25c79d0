"""The backups that have been written."""

from sqlalchemy.orm import Mapped

from app.db import Base, Created, Key


class Backup(Base):
    """Kept so that an erasure can name the files that still hold a participant."""

    __tablename__ = "backups"

    id: Mapped[Key]
    path: Mapped[str]
    created_at: Mapped[Created]
