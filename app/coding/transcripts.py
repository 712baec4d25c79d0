"""A narrative laid out for reading or coding: turns, segments and suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from app.codebooks.models import Code
from app.coding import edits
from app.coding.models import Coding, Purpose, Status
from app.interviews.models import Turn
from app.scoring.models import Prediction, Segment
from app.studies.models import Study


@dataclass(frozen=True)
class ShownSegment:
    start: int
    end: int
    suggestion: list[int] | None
    """Code ids. Empty where the model finds nothing, None where it was not asked."""


@dataclass(frozen=True)
class ShownTurn:
    turn: Turn
    segments: list[ShownSegment] = field(default_factory=list)


def lay_out(
    db: Session, narrative_id: int, codes: Sequence[Code], model_id: int | None
) -> list[ShownTurn]:
    """List the turns with their segments and, if a model is named, its suggestions."""
    turns = select(Turn).filter_by(narrative_id=narrative_id).order_by(Turn.position)
    shown = {turn.id: ShownTurn(turn) for turn in db.scalars(turns)}
    code_of = {output: code.id for code in codes for output in code.starter_codes}
    predicted = and_(Prediction.segment_id == Segment.id, Prediction.model_id == model_id)
    for turn_id, start, end, outputs in db.execute(
        select(Segment.turn_id, Segment.start, Segment.end, Prediction.suggestion)
        .join(Turn)
        .outerjoin(Prediction, predicted)
        .where(Turn.narrative_id == narrative_id)
        .order_by(Segment.start)
    ):
        ids = None if outputs is None else [code_of[o] for o in outputs if o in code_of]
        shown[turn_id].segments.append(ShownSegment(start, end, ids))
    return list(shown.values())


def for_coder(db: Session, study: Study, coding: Coding, codes: Sequence[Code]) -> list[ShownTurn]:
    """Lay a narrative out for its coder, and record it if that shows them suggestions.

    A second coding measures agreement, so it never has any. Nor has a finished one: looking
    at it again must not turn it into an assisted one.
    """
    assists = (
        study.shows_suggestions
        and coding.purpose is Purpose.PRIMARY
        and coding.status is Status.IN_PROGRESS
        and (coding.assisted or coding.revision == 0)
    )
    turns = lay_out(db, coding.narrative_id, codes, study.model_id if assists else None)
    offered = [s.suggestion for turn in turns for s in turn.segments if s.suggestion is not None]
    if offered:
        coding.assisted, coding.suggested = True, sum(map(len, offered))
    return turns


def script_data(
    db: Session, study: Study, coding: Coding | None, codes: Sequence[Code], *, editable: bool
) -> dict[str, Any]:
    """Give what the page's script needs to paint a coding, and to edit it."""
    shown = ("id", "label", "key", "colour", "speaker")
    marks = edits.marks_of(db, coding) if coding else []
    return {
        "codes": [{name: getattr(code, name) for name in shown} for code in codes],
        "marks": [mark.model_dump(mode="json") for mark in marks],
        "revision": coding.revision if coding else 0,
        "undoable": edits.undoable(db, study.id, coding) if coding and editable else [],
    }
