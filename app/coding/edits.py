"""Apply a coder's edits, and read back what they can undo."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, func, insert, select
from sqlalchemy.orm import Session

from app.codebooks.models import Code
from app.codebooks.service import ratings_of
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

    An edit from a page that has missed another tab's is applied too.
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
            removed += _displace(db, coding, edit, added)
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
        coding.place = [place.turn_id, place.start, place.turn_revision]


def place_of(db: Session, study: Study, coding: Coding) -> list[int]:
    """Give the turn id and offset at which the coder left off, in today's text."""
    if not coding.place:
        return []
    turn_id, start, revision = coding.place
    for _, shift in Revisions(db, study, [turn_id]).since(turn_id, revision):
        start = shift.start(start)
    return [turn_id, start]


def _displace(db: Session, coding: Coding, edit: EditData, added: list[MarkData]) -> list[MarkData]:
    """Of two tabs' decisions on the same words, let the later one stand."""
    gone = [rival for mark in added for rival in marks.displace(db, coding, mark, edit.beside)]
    made_at = func.now() - timedelta(seconds=edit.age)
    later = select(Edit.added).where(Edit.coding_id == coding.id, Edit.created_at > made_at)
    ids = {str(mark.id) for mark in gone}
    if ids and any(mark["id"] in ids for own in db.scalars(later) for mark in own):
        raise RecountError("You have coded those words since, in another tab or browser.")
    return gone


def _rate(
    db: Session, study: Study, coding: Coding, values: Mapping[int, int | None]
) -> dict[str, Any]:
    scales = {scale.id: scale for scale in ratings_of(db, study)}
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
    scales = {str(scale.id) for scale in ratings_of(db, study)}

    def current(stored: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for mark in filter(None, (marks.up_to_date(MarkData(**m), revisions) for m in stored)):
            if mark.code_id not in successors:
                yield mark.as_json
            elif successor := successors[mark.code_id]:
                yield mark.as_json | {"code_id": successor}

    standing = (
        {
            "id": str(edit.id),
            "added": list(current(edit.added)),
            "removed": list(current(edit.removed)),
            "ratings": {key: values for key, values in edit.ratings.items() if key in scales},
        }
        for edit in reversed(edits)
        if not edit.undoes and edit.id not in undone
    )
    return [edit for edit in standing if edit["added"] or edit["removed"] or edit["ratings"]]
