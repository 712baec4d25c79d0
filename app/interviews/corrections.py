"""Correct a turn's text under the codings that lie on it."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.coding.models import MARKS, Coding, Cut, Note, Status, Tag
from app.core.codebook import Unit
from app.core.offsets import Shift
from app.core.totals import words_by_phase
from app.db import found, insert_all
from app.errors import ConflictError, RecountError
from app.interviews.models import Correction, Narrative, Turn
from app.interviews.revisions import shift_for
from app.scoring import service as scoring
from app.scoring.models import Segment
from app.studies.models import Member, Study


def turn_in(db: Session, study: Study, turn_id: int) -> Turn:
    query = select(Turn).join(Narrative).where(Narrative.study_id == study.id, Turn.id == turn_id)
    return found(db, query)


def correct(db: Session, member: Member, turn_id: int, revision: int, text: str) -> Turn:
    """Replace the text. Every mark stays on its words, and the narrative is scored again."""
    study, turn = member.study, turn_in(db, member.study, turn_id)
    narrative = db.get_one(Narrative, turn.narrative_id, with_for_update={"key_share": True})
    held = select(Coding).filter_by(narrative_id=narrative.id).with_for_update(key_share=True)
    codings = db.scalars(held.order_by(Coding.id)).all()
    db.refresh(turn)
    if text == turn.text:
        return turn
    if revision != turn.revision:
        raise ConflictError("Someone has corrected this turn meanwhile. Reload to see it.")
    if not text:
        raise RecountError("A turn cannot be empty. Put a mark such as [removed] in its place.")

    shift = shift_for(study, turn.text, text)
    segments = db.scalars(select(Segment).filter_by(turn_id=turn.id).order_by(Segment.start)).all()
    moved = {segment.start: shift.span(segment.start, segment.end) for segment in segments}
    for table in MARKS:
        marks: Sequence[Any] = db.scalars(select(table).filter_by(turn_id=turn.id)).all()
        for mark in marks:
            _move(
                db, mark, shift, turn.text, text, gone=mark.start in moved and not moved[mark.start]
            )
    db.execute(delete(Segment).filter_by(turn_id=turn.id))
    begun = [coding for coding in codings if coding.status is not Status.ASSIGNED]
    if begun and segments:  # Cut afresh, the segments could part ways with the coders' tags.
        kept = [] if study.unit is Unit.TURN else [span for span in moved.values() if span]
        rows = [{"turn_id": turn.id, "start": s, "end": e} for s, e in _covering(text, kept)]
        insert_all(db, Segment, rows)
    else:
        scoring.forget_segments(db, Narrative.id == narrative.id)
    for coding in codings:
        coding.revision += 1  # Which tells an open page to look again.

    turn.revision += 1
    made = {"turn_id": turn.id, "revision": turn.revision, "user_id": member.user_id}
    db.add(Correction(**made, before=turn.text, after=text))
    turn.text = text
    narrative.words = words_by_phase(narrative.as_transcript())
    scoring.queue(db, study, Narrative.id == narrative.id)
    return turn


def _move(db: Session, mark: Any, shift: Shift, before: str, after: str, *, gone: bool) -> None:
    """`gone` tells that a segment began where the mark does, and has been taken out."""
    if isinstance(mark, Cut):
        span = None if gone else (shift.start(mark.start),) * 2
    else:
        span = shift.span(mark.start, mark.end)
    if span:
        mark.start, mark.end = span
    elif isinstance(mark, Tag):
        raise RecountError(
            f"That takes out “{before[mark.start : mark.end][:60]}”, which a coder has tagged. "
            "Put a mark such as [removed] in its place, or have the tag cleared first."
        )
    elif isinstance(mark, Note):
        mark.start, mark.end = 0, len(after)
    else:
        db.delete(mark)


def _covering(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Give the spans without overlaps. Words that were put between them make one of their own."""
    done = 0
    for edge in sorted({len(text), *(edge for span in spans for edge in span)}):
        if words := text[done:edge].strip():
            start = text.index(words, done)
            yield start, start + len(words)
        done = edge
