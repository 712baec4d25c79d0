"""A narrative laid out for reading or coding: turns, segments, suggestions and marks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import and_, exists, func, select
from sqlalchemy.orm import Session

from app.codebooks.models import Code
from app.coding import edits, marks
from app.coding.models import Coding, Edit, Purpose, Status
from app.core.transcript import Phase
from app.interviews.models import Turn
from app.interviews.queries import Heading
from app.scoring.models import Prediction, Segment
from app.studies.models import Study


class ShownSegment(NamedTuple):
    gap: str
    """The white space before it."""
    start: int
    text: str
    suggestion: str | None
    """Code ids between spaces. Empty where the model finds nothing, None where it was not asked."""
    certainty: float
    """How sure the model is of that suggestion, an empty one too."""


class ShownTurn(NamedTuple):
    id: int
    speaker: str
    role: str
    phase: str
    opens_phase: bool
    text: str
    revision: int
    segments: list[ShownSegment]


def lay_out(
    db: Session,
    narrative_id: int,
    codes: Sequence[Code],
    model_id: int | None,
    *,
    named: bool = True,
) -> list[ShownTurn]:
    """List the turns with their segments and, if a model is named, its suggestions."""
    ask = db.connection().execute
    turns = ask(
        select(Turn.id, Turn.speaker, Turn.role, Turn.phase, Turn.text, Turn.revision)
        .filter_by(narrative_id=narrative_id)
        .order_by(Turn.position)
    ).all()
    speakers = [turn.speaker for turn in turns] if named else _by_role(turns)
    phases = [turn.phase for turn in turns]
    earlier = [None if set(phases) - {Phase.FREE_RECALL} else Phase.FREE_RECALL, *phases]
    shown = {
        key: ShownTurn(key, speaker, role, phase, phase != before, text, revision, [])
        for (key, _, role, phase, text, revision), speaker, before in zip(
            turns, speakers, earlier, strict=False
        )
    }
    code_of = code_ids_by_output(codes)
    predicted = and_(Prediction.segment_id == Segment.id, Prediction.model_id == model_id)
    reached: dict[int, int] = {}
    for turn_id, start, end, outputs, confidence in ask(
        select(Segment.turn_id, Segment.start, Segment.end)
        .add_columns(Prediction.suggestion, Prediction.confidence)
        .join(Turn)
        .outerjoin(Prediction, predicted)
        .where(Turn.narrative_id == narrative_id)
        .order_by(Segment.start)
    ).all():
        turn, suggestion, certainty = shown[turn_id], None, 0.0
        if outputs is not None:
            suggestion = " ".join(str(code_of[output]) for output in outputs if output in code_of)
            certainty = round(confidence if outputs else 1 - confidence, 3)
        gap, reached[turn_id] = turn.text[reached.get(turn_id, 0) : start], end
        turn.segments.append(ShownSegment(gap, start, turn.text[start:end], suggestion, certainty))
    return list(shown.values())


def code_ids_by_output(codes: Sequence[Code]) -> dict[str, int]:
    return {output: code.id for code in codes for output in code.starter_codes}


def _by_role(turns: Sequence[Any]) -> list[str]:
    """Call speakers by their roles, since a label is often the participant's pseudonym."""
    cast: dict[str, dict[str, int]] = defaultdict(dict)
    for turn in turns:
        cast[turn.role].setdefault(turn.speaker, len(cast[turn.role]) + 1)
    return [
        turn.role.title()
        + (f" {cast[turn.role][turn.speaker]}" if len(cast[turn.role]) > 1 else "")
        for turn in turns
    ]


def may_suggest(db: Session, study: Study, narrative: Heading, coding: Coding) -> bool:
    """Tell whether a coding's screen shows suggestions.

    Second codings and the check sample are what agreement is measured on, so they never have any.
    Nor does a coding that was begun without them, or beside an assisted one, come to have them.
    """
    too_late = exists().where(Edit.coding_id == coding.id) | exists().where(
        Coding.narrative_id == narrative.id, Coding.assisted
    )
    return (
        study.shows_suggestions
        and coding.purpose is Purpose.PRIMARY
        and coding.status is not Status.DONE
        and not narrative.in_check_sample
        and (coding.assisted or not db.scalar(select(too_late)))
    )


def note_offered(coding: Coding, turns: Sequence[ShownTurn]) -> bool:
    """Record the suggestions that a coding's screen shows, and tell whether there are any."""
    offered = [s.suggestion for turn in turns for s in turn.segments if s.suggestion is not None]
    if offered:
        coding.assisted, coding.suggested = True, sum(len(ids.split()) for ids in offered)
    return bool(offered)


def state(db: Session, study: Study, coding: Coding, *, editable: bool) -> dict[str, Any]:
    """Give what a page needs to paint a coding, and to edit it."""
    revisions = select(func.sum(Turn.revision)).filter_by(narrative_id=coding.narrative_id)
    codes = select(func.array_agg(Code.id)).filter_by(study_id=study.id, retired=False)
    return {
        "revision": coding.revision,
        # Whatever a page cannot take up without reloading.
        "setting": f"{db.scalar(revisions)} {study.unit} {sorted(db.scalar(codes) or ())}",
        "done": coding.status is Status.DONE,
        "marks": [mark.as_json for mark in marks.of_coding(db, coding)],
        "ratings": coding.ratings,
        "undoable": edits.undoable(db, study, coding) if editable else [],
    }


def script_codes(codes: Sequence[Code]) -> list[dict[str, Any]]:
    shown = ("id", "label", "key", "colour", "speaker")
    return [{name: getattr(code, name) for name in shown} for code in codes]
