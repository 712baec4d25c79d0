"""Store and read a coding's tags, blanks, cuts and notes."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, bindparam, delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from app.codebooks.models import Code
from app.coding.models import MARKS, Blank, Coding, Cut, Note, Origin, Purpose, Tag
from app.coding.schemas import MarkData
from app.errors import RecountError
from app.interviews.models import Turn
from app.interviews.revisions import Revisions
from app.studies.models import Study


def _columns(table: Any) -> list[Any]:
    revision = select(Turn.revision).where(Turn.id == table.turn_id).correlate(table)
    return [*table.__table__.columns, revision.scalar_subquery().label("turn_revision")]


# Built once, which takes longer than running them does.
_OF_CODING = [
    select(*_columns(table))
    .where(table.coding_id == bindparam("coding_id"))
    .order_by(getattr(table, "sequence", table.start))
    for table in MARKS
]
_TURN = select(Turn.role, Turn.revision, func.length(Turn.text).label("length")).where(
    Turn.id == bindparam("id"), Turn.narrative_id == bindparam("narrative_id")
)
# The lock keeps the code from being retired until the tag is in.
_CODE = (
    select(Code.id, Code.name, Code.speaker, Code.retired, Code.successor_id)
    .where(Code.id == bindparam("id"), Code.study_id == bindparam("study_id"))
    .with_for_update(read=True, key_share=True)
)
_INSERT = {table: insert(table.__table__).on_conflict_do_nothing() for table in MARKS}  # type: ignore[arg-type]


def of_coding(db: Session, coding: Coding) -> list[MarkData]:
    return [
        MarkData.model_validate(mark._asdict())
        for query in _OF_CODING
        for mark in db.connection().execute(query, {"coding_id": coding.id}).all()
    ]


def checked(db: Session, study: Study, coding: Coding, mark: MarkData) -> MarkData:
    """Bring a page's mark up to today's text and codebook, or refuse it."""
    ask = db.connection().execute
    turn = ask(_TURN, {"id": mark.turn_id, "narrative_id": coding.narrative_id}).first()
    if turn and mark.turn_revision < turn.revision:
        if not (current := up_to_date(mark, Revisions(db, study, [mark.turn_id]))):
            raise RecountError("Those words have been taken out of the transcript.")
        mark = current
    if turn is None or mark.end > turn.length or mark.turn_revision != turn.revision:
        raise RecountError("That tag does not lie on this narrative's text.")
    if mark.origin is Origin.ACCEPTED and not coding.assisted:
        raise RecountError("No suggestion was shown in this coding.")
    if mark.origin in (Origin.AGREED, Origin.CHOSEN) and coding.purpose is not Purpose.CONSENSUS:
        raise RecountError("This coding is no consensus.")
    if mark.code_id is not None:
        code = _living_code(db, study, mark.code_id)
        if code.speaker is not turn.role:
            raise RecountError(f"{code.name} is a code for the {code.speaker}'s words.")
        mark.code_id = code.id
    return mark


def up_to_date(mark: MarkData, revisions: Revisions) -> MarkData | None:
    """Move a mark through the corrections since it was made. None if its words have gone."""
    for revision, shift in revisions.since(mark.turn_id, mark.turn_revision):
        span = (
            (shift.start(mark.start),) * 2
            if mark.table is Cut
            else shift.span(mark.start, mark.end)
        )
        if span is None:
            return None
        mark = mark.model_copy(update={"start": span[0], "end": span[1], "turn_revision": revision})
    return mark


def _living_code(db: Session, study: Study, code_id: int) -> Any:
    """Follow a merge that the page has not seen."""
    code = db.connection().execute(_CODE, {"id": code_id, "study_id": study.id}).first()
    if code and code.successor_id:
        return _living_code(db, study, code.successor_id)
    if code is None or code.retired:
        raise RecountError("That code has been removed from the codebook.")
    return code


def add(db: Session, coding: Coding, marks: Iterable[MarkData]) -> None:
    rows: dict[Any, list[dict[str, Any]]] = {}
    for mark in marks:
        fields = mark.model_dump(exclude_none=True, exclude={"turn_revision"})
        rows.setdefault(mark.table, []).append({"coding_id": coding.id, **fields})
    for table, own in rows.items():
        db.connection().execute(_INSERT[table], own)


def remove(db: Session, coding: Coding, ids: Collection[UUID]) -> list[MarkData]:
    gone: dict[UUID, MarkData] = {}
    for table in MARKS:
        if len(gone) < len(ids):
            gone |= {mark.id: mark for mark in _delete(db, coding, table, table.id.in_(ids))}
    return [gone[key] for key in ids if key in gone]


def displace(db: Session, coding: Coding, new: MarkData, kept: Collection[UUID]) -> list[MarkData]:
    """Remove what another tab has decided about the same words, which would count them twice."""
    rivals: dict[Any, tuple[Any, ...]] = {Cut: (Cut,), Note: ()}
    gone = []
    for table in rivals.get(new.table, (Tag, Blank)):
        shared = func.least(table.end, new.end) - func.greatest(table.start, new.start)
        # A few selected words do not displace the tags of their whole segment.
        covered = shared > 0 if table is Blank else 2 * shared >= table.end - table.start
        same = (table.turn_id == new.turn_id) & covered & table.id.not_in(kept)
        gone += _delete(db, coding, table, same)
    return gone


def _delete(db: Session, coding: Coding, table: Any, which: ColumnElement[bool]) -> list[MarkData]:
    doomed = delete(table.__table__).where(table.coding_id == coding.id, which)
    rows = db.execute(doomed.returning(*_columns(table))).mappings()
    return [MarkData.model_validate(row) for row in rows]
