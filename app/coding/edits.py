"""Apply a coder's edits, and read back their marks and what they can undo."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from app.codebooks.models import Code
from app.coding.models import Blank, Coding, Edit, Origin, Status, Tag
from app.coding.schemas import EditData, MarkData
from app.errors import ConflictError, RecountError
from app.interviews.models import Turn

UNDO_DEPTH = 100
"""How many edits a freshly opened page can reach back over."""


def apply(db: Session, study_id: int, coding: Coding, edits: Sequence[EditData]) -> None:
    """Apply edits in order to a coding that the caller holds. One that was applied is skipped."""
    for edit in edits:
        if edit.revision <= coding.revision and db.get(Edit, (coding.id, edit.id)) is not None:
            continue
        require_revision(coding, edit.revision - 1)
        if coding.status is Status.DONE:
            raise ConflictError("This coding is marked done. Reload, and reopen it to go on.")
        removed = _remove(db, coding, edit.removed) if edit.removed else []
        _add(db, study_id, coding, edit.added)
        coding.revision = edit.revision
        db.add(
            Edit(
                coding_id=coding.id,
                id=edit.id,
                revision=edit.revision,
                user_id=coding.coder_id,
                added=[mark.model_dump(mode="json") for mark in edit.added],
                removed=[mark.model_dump(mode="json") for mark in removed],
                undoes=edit.undoes,
            )
        )


def require_revision(coding: Coding, seen: int) -> None:
    """Refuse a page that has not seen every edit."""
    if seen != coding.revision:
        raise ConflictError("This coding was changed in another tab. Reload to see it as it is.")


def _remove(db: Session, coding: Coding, ids: Sequence[UUID]) -> list[MarkData]:
    gone = {
        mark.id: MarkData.model_validate(mark)
        for table in (Tag, Blank)
        for mark in db.execute(
            delete(table)
            .where(table.coding_id == coding.id, table.id.in_(ids))
            .returning(*table.__table__.columns)
        )
    }
    return [gone[key] for key in ids if key in gone]


def _add(db: Session, study_id: int, coding: Coding, marks: Sequence[MarkData]) -> None:
    for mark in marks:
        turn = db.execute(
            select(Turn.role, func.length(Turn.text).label("length")).filter_by(
                id=mark.turn_id, narrative_id=coding.narrative_id
            )
        ).first()
        if turn is None or not mark.start < mark.end <= turn.length:
            raise RecountError("That tag does not lie on this narrative's text.")
        if mark.origin is Origin.ACCEPTED and not coding.assisted:
            raise RecountError("No suggestion was shown in this coding.")
        if mark.code_id is not None:
            code = _living_code(db, study_id, mark.code_id)
            if code.speaker is not turn.role:
                raise RecountError(f"{code.name} is a code for the {code.speaker}'s words.")
            mark.code_id = code.id
        table = Blank if mark.code_id is None else Tag
        db.execute(insert(table).values(coding_id=coding.id, **mark.model_dump(exclude_none=True)))


def _living_code(db: Session, study_id: int, code_id: int) -> Code:
    """Follow a merge that the page has not seen, and keep the code from being retired meanwhile."""
    query = select(Code).filter_by(study_id=study_id, id=code_id)
    code = db.scalar(query.with_for_update(read=True, key_share=True))
    if code and code.successor_id:
        return _living_code(db, study_id, code.successor_id)
    if code is None or code.retired:
        raise ConflictError("That code has been removed from the codebook. Reload to go on.")
    return code


def marks_of(db: Session, coding: Coding) -> list[MarkData]:
    tags = db.scalars(select(Tag).filter_by(coding_id=coding.id).order_by(Tag.sequence))
    blanks = db.scalars(select(Blank).filter_by(coding_id=coding.id))
    return [MarkData.model_validate(mark) for mark in (*tags, *blanks)]


def undoable(db: Session, study_id: int, coding: Coding) -> list[dict[str, Any]]:
    """List the latest edits that still stand, oldest first, in today's codes."""
    latest = select(Edit).filter_by(coding_id=coding.id).order_by(Edit.revision.desc())
    edits = list(db.scalars(latest.limit(UNDO_DEPTH)))
    undone = {edit.undoes for edit in edits}
    retired = select(Code.id, Code.successor_id).filter_by(study_id=study_id, retired=True)
    successors = dict(db.execute(retired).all())

    def current(marks: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [m | {"code_id": successors.get(m["code_id"], m["code_id"])} for m in marks]

    return [
        {"id": str(edit.id), "added": current(edit.added), "removed": current(edit.removed)}
        for edit in reversed(edits)
        if not edit.undoes and edit.id not in undone
    ]
