"""Apply a coder's edits, and read back what they can undo."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from app.codebooks.models import Code, Rating
from app.coding import marks
from app.coding.models import Coding, Edit, Status
from app.coding.schemas import EditData, MarkData, Place
from app.errors import ConflictError, RecountError
from app.interviews.revisions import Revisions
from app.studies.models import Study

UNDO_DEPTH = 100
"""How many edits a freshly opened page can reach back over."""
LONGEST_PAUSE = timedelta(minutes=3)
"""A longer time without a key or a click is a break, and does not count as time spent."""

_APPLIED = select(Edit.revision).where(
    Edit.coding_id == bindparam("coding_id"), Edit.id == bindparam("id")
)
_RECORD = insert(Edit.__table__)  # type: ignore[arg-type]


def apply(db: Session, study: Study, coding: Coding, edits: Sequence[EditData]) -> None:
    """Apply edits in order to a coding that the caller holds. One that was applied is skipped.

    An edit from a page that has missed another tab's is applied too. On the same words, it takes
    the place of what it has not seen.
    """
    ask = db.connection().execute
    for edit in edits:
        key = {"coding_id": coding.id, "id": edit.id}
        if ask(_APPLIED, key).first():
            continue
        if coding.status is Status.DONE:
            raise ConflictError("This coding was marked done in another tab. Reopen it to go on.")
        added = [marks.checked(db, study, coding, mark) for mark in edit.added]
        removed = marks.remove(db, coding, edit.removed)
        if edit.revision != coding.revision + 1:
            for mark in added:
                removed += marks.displace(db, coding, mark, edit.beside)
        marks.add(db, coding, added)
        rated = _rate(db, study, coding, edit.ratings) if edit.ratings else {}
        coding.revision += 1
        coding.status = Status.IN_PROGRESS
        record = {
            "revision": coding.revision,
            "user_id": coding.coder_id,
            "added": [mark.as_json for mark in added],
            "removed": [mark.as_json for mark in removed],
            "ratings": rated,
            "undoes": edit.undoes,
        }
        ask(_RECORD, key | record)
        note_activity(coding, edit.place)


def note_activity(coding: Coding, place: Place | None) -> None:
    now = datetime.now(UTC)
    if coding.active_at and timedelta() < (pause := now - coding.active_at) <= LONGEST_PAUSE:
        coding.seconds += pause.total_seconds()
    coding.active_at = now
    if place:
        coding.place = [place.turn_id, place.start]


def _rate(
    db: Session, study: Study, coding: Coding, values: Mapping[int, int | None]
) -> dict[str, Any]:
    scales = {scale.id: scale for scale in db.scalars(select(Rating).filter_by(study_id=study.id))}
    for key, value in values.items():
        if not (scale := scales.get(key)):
            raise RecountError("That rating has been removed from the codebook.")
        if value is not None and not scale.lowest <= value <= scale.highest:
            raise RecountError(f"{scale.name} goes from {scale.lowest} to {scale.highest}.")
    before, after = coding.ratings, {str(key): value for key, value in values.items()}
    coding.ratings = {key: value for key, value in (before | after).items() if value is not None}
    return {key: [before.get(key), value] for key, value in after.items()}


def undoable(db: Session, study: Study, coding: Coding) -> list[dict[str, Any]]:
    """List the latest edits that still stand, oldest first, in today's text and codes."""
    latest = (
        select(Edit.id, Edit.added, Edit.removed, Edit.ratings, Edit.undoes)
        .filter_by(coding_id=coding.id)
        .order_by(Edit.revision.desc())
    )
    if coding.sources:  # The first edit of a consensus fills in the agreements.
        latest = latest.where(Edit.revision > 1)
    edits = db.execute(latest.limit(UNDO_DEPTH)).all()
    undone = {edit.undoes for edit in edits}
    retired = select(Code.id, Code.successor_id).filter_by(study_id=study.id, retired=True)
    successors = dict(db.execute(retired).all())
    revisions = Revisions(db, study, [m["turn_id"] for e in edits for m in e.added + e.removed])

    def current(stored: list[dict[str, Any]]) -> list[dict[str, Any]]:
        found = filter(None, (marks.up_to_date(MarkData(**m), revisions) for m in stored))
        return [
            mark.as_json
            | ({"code_id": successors[mark.code_id]} if mark.code_id in successors else {})
            for mark in found
        ]

    return [
        {
            "id": str(edit.id),
            "added": current(edit.added),
            "removed": current(edit.removed),
            "ratings": edit.ratings,
        }
        for edit in reversed(edits)
        if not edit.undoes and edit.id not in undone
    ]
