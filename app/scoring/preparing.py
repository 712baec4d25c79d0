"""Segment and score one narrative. This loads the language models, so only workers import it."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.core import transcript
from app.core.codebook import Unit
from app.core.language.segmenting import clauses, whole_turns
from app.core.models import prediction
from app.core.models.starters import load_starter
from app.core.totals import expected_by_phase
from app.db import copy_all, insert_all
from app.errors import RecountError
from app.interviews.models import Cue, Narrative, Readiness, Turn
from app.runtime import pipelines
from app.scoring.models import Prediction, Score, Segment
from app.scoring.service import newer_starter
from app.studies.models import Study


def claim(db: Session, narrative_id: int) -> Narrative | None:
    """Hold a narrative that is still waiting. A job that runs twice finds nothing to do."""
    waiting = select(Narrative).filter_by(id=narrative_id, readiness=Readiness.WAITING)
    waiting = waiting.where(Narrative.deletion_id.is_(None))
    return db.scalar(waiting.with_for_update(key_share=True))


def prepare(db: Session, narrative: Narrative) -> None:
    study = db.get_one(Study, narrative.study_id)
    plain = narrative.as_transcript(
        db.get_one(Cue, narrative.cue_id).prompt if narrative.cue_id else ""
    )
    ids = _kept_segments(db, narrative.turns) or _new_segments(db, study, narrative.turns, plain)
    narrative.readiness = Readiness.READY
    if not (study.starter and study.model and plain.turns):
        return
    try:
        predictions = _predict(study, plain, list(ids))
    except RecountError as error:  # It can still be coded by hand.
        narrative.problem = f"Not scored: {error}."
        return
    codes = study.model.card.codes
    rows = (
        (ids[p.segment], study.model_id, [p.expected[c] for c in codes], p.suggestion, p.confidence)
        for p in predictions
    )
    copy_all(db, Prediction, "segment_id model_id expected suggestion confidence", rows)
    expected = expected_by_phase(plain, predictions)
    db.add(Score(narrative_id=narrative.id, model_id=study.model_id, expected=expected))


def _predict(
    study: Study, narrative: transcript.Narrative, segments: Sequence[transcript.Segment]
) -> list[prediction.Prediction]:
    if study.starter is None or newer_starter(study):
        raise RecountError(
            "the study's model version is no longer installed; switch to the new one in Settings"
        )
    return load_starter(study.starter, study.language).predict(narrative, segments)


def _kept_segments(db: Session, turns: Sequence[Turn]) -> dict[transcript.Segment, int]:
    """Give the segments that a narrative has already, and drop their predictions."""
    index = {turn.id: turn.position for turn in turns}
    query = select(Segment.id, Segment.turn_id, Segment.start, Segment.end)
    rows = db.execute(query.where(Segment.turn_id == func.any(list(index)))).all()
    if rows:
        db.execute(
            delete(Prediction).where(Prediction.segment_id == func.any([r.id for r in rows]))
        )
    ordered = sorted((index[row.turn_id], row.start, row.end, row.id) for row in rows)
    return {transcript.Segment(turn, start, end): key for turn, start, end, key in ordered}


def _new_segments(
    db: Session, study: Study, turns: Sequence[Turn], plain: transcript.Narrative
) -> dict[transcript.Segment, int]:
    if study.unit is Unit.CLAUSE:
        segments = clauses(pipelines.load(study.language), plain.turns)
    else:
        segments = whole_turns(plain.turns)
    rows = [{"turn_id": turns[s.turn].id, "start": s.start, "end": s.end} for s in segments]
    return dict(zip(segments, insert_all(db, Segment, rows), strict=True))
