"""Choose a study's model, and ask the workers for segments and scores."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from app import jobs
from app.core.models.cards import Card, starter_card
from app.interviews.models import Narrative, Readiness, Turn
from app.scoring.models import Model, Score, Segment
from app.studies.models import Study

WORDS_A_JOB = 4000
"""About a second's work: workers share an upload, and stop soon when asked."""


def newer_starter(study: Study) -> Card | None:
    """Describe the installed starter, if it fits the study and is not the study's model."""
    card = starter_card(study.starter, study.language) if study.starter else None
    return None if card is None or (study.model and study.model.name == card.name) else card


def use_current_starter(db: Session, study: Study) -> None:
    """Switch to the installed starter, which rescores the whole study."""
    if card := newer_starter(study):
        model = insert(Model).values(name=card.name, description=asdict(card))
        db.execute(model.on_conflict_do_nothing())
        study.model = db.scalars(select(Model).filter_by(name=card.name)).one()
        db.flush()
        queue(db, study)


def queue(db: Session, study: Study, *which: ColumnElement[bool]) -> None:
    """Have some narratives, or all, scored afresh. Until then they have no score."""
    rows = db.execute(
        update(Narrative)
        .where(Narrative.study_id == study.id, *which)
        .values(readiness=Readiness.WAITING, problem="")
        .returning(Narrative.id, Narrative.words),
        execution_options={"synchronize_session": False},
    ).all()
    if rows:
        stale = Score.narrative_id == func.any([row.id for row in rows])
        db.execute(delete(Score).where(stale, Score.model_id == study.model_id))
        sizes = sorted((row.id, sum(row.words.values())) for row in rows)
        jobs.defer(db, "scoring:prepare_narratives", _batches(sizes))


def forget_segments(db: Session, *which: ColumnElement[bool]) -> None:
    """Have narratives cut afresh when they are next prepared. Tags lie on turns, and stay."""
    held = select(Narrative.id).where(*which).with_for_update(key_share=True)
    turns = select(Turn.id).where(Turn.narrative_id == func.any(db.scalars(held).all()))
    db.execute(delete(Segment).where(Segment.turn_id.in_(turns)))


def _batches(sizes: Iterable[tuple[int, int]]) -> Iterator[dict[str, Any]]:
    ids: list[int] = []
    words = 0
    for narrative_id, size in sizes:
        ids.append(narrative_id)
        words += size + 50  # Even an empty narrative costs a transaction.
        if words >= WORDS_A_JOB:
            yield {"narrative_ids": ids}
            ids, words = [], 0
    if ids:
        yield {"narrative_ids": ids}


def expected_of(db: Session, study: Study, narrative_ids: list[int]) -> dict[int, dict[str, Any]]:
    """Give the expected counts of those narratives that the study's model has scored."""
    scores = select(Score.narrative_id, Score.expected).filter_by(model_id=study.model_id)
    return dict(db.execute(scores.where(Score.narrative_id == func.any(narrative_ids))).all())


def progress(db: Session, study: Study) -> Counter[str]:
    """Count the study's narratives by readiness.

    A page polls while some are waiting, so it must ask this before it reads its rows.
    """
    query = select(Narrative.readiness, func.count()).filter_by(study_id=study.id)
    return Counter({str(state): n for state, n in db.execute(query.group_by(Narrative.readiness))})
