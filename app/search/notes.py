"""Coders' notes and flags."""

from uuid import UUID

from sqlalchemy import update
from sqlalchemy.orm import Session

from app.coding import service as coding
from app.coding.models import Note
from app.db import count_rows
from app.interviews.models import Narrative, Turn
from app.interviews.queries import Query
from app.search.service import with_marks
from app.studies.models import Member, Study


def query(member: Member) -> Query:
    """Select the notes that a member may see, flagged ones first."""
    notes = with_marks(member, Note).order_by(None)
    shown = notes.add_columns(Note.id.label("note_id"), Note.text.label("note"), Note.flagged)
    return shown.order_by(~Note.flagged, Narrative.id, Turn.position, Note.start, Note.id)


def count_flags(db: Session, member: Member) -> int:
    return count_rows(db, query(member).where(Note.flagged))


def resolve(db: Session, study: Study, coding_id: int, note_id: UUID) -> None:
    """Take a flag down, and keep its note."""
    coding.held(db, study, coding_id)
    db.execute(update(Note).filter_by(coding_id=coding_id, id=note_id).values(flagged=False))
