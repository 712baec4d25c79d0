"""Draw the check sample and the narratives for double coding, and record each draw."""

import secrets
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from random import Random

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from app.assignments.models import Draw, Sample
from app.core import draws
from app.db import found, lock
from app.interviews.models import Interview, Narrative, Participant
from app.interviews.queries import Heading, Query, headings
from app.studies.models import Study


def _draw(
    db: Session,
    study: Study,
    sample: Sample,
    percent: int,
    pool: Collection[int],
    choose: Callable[[Random], Iterable[int]],
) -> list[int]:
    seed = secrets.randbelow(2**31)
    chosen = sorted(choose(Random(seed)))
    facts = {"percent": percent, "seed": seed, "pool": sorted(pool), "chosen": chosen}
    db.add(Draw(study_id=study.id, sample=sample, **facts))
    return chosen


def check_sample(db: Session, study: Study) -> dict[bool | None, list[int]]:
    """Sort the participants who have narratives: in the sample, out of it, or in no draw yet."""
    told = exists().where(
        Interview.participant_id == Participant.id,
        Narrative.interview_id == Interview.id,
        Narrative.study_id == study.id,
    )
    states: dict[bool | None, list[int]] = {True: [], False: [], None: []}
    query = select(Participant.id, Participant.in_check_sample).filter_by(study_id=study.id)
    for key, state in db.execute(query.where(told)):
        states[state].append(key)
    return states


def extend_check_sample(db: Session, study: Study) -> None:
    """Put new participants through the draw, before a coder can see suggestions for them.

    The first draw waits until the share amounts to one participant.
    """
    lock(db, study)
    states, percent = check_sample(db, study), study.check_percent
    new, chosen, earlier = states[None], len(states[True]), len(states[True] + states[False])
    if new and (earlier or len(new) * percent >= 100):
        _draw_participants(
            db, study, new, lambda random: draws.continued(new, earlier, chosen, percent, random)
        )


def set_check_percent(db: Session, study: Study, percent: int) -> None:
    lock(db, study)
    if percent != study.check_percent:
        study.check_percent = percent
        states = check_sample(db, study)
        if pool := states[True] + states[False]:
            _draw_participants(
                db, study, pool, lambda random: draws.resized(pool, states[True], percent, random)
            )
    extend_check_sample(db, study)


def _draw_participants(
    db: Session, study: Study, pool: list[int], choose: Callable[[Random], Iterable[int]]
) -> None:
    chosen = _draw(db, study, Sample.CHECK, study.check_percent, pool, choose)
    drawn = update(Participant).where(Participant.id == func.any(pool))
    db.execute(drawn.values(in_check_sample=Participant.id == func.any(chosen)))


def for_double_coding(
    db: Session, study: Study, narratives: Sequence[Heading], percent: int, *, again: bool
) -> None:
    """Draw among the narratives that were in no draw and, if `again`, those passed over."""
    pool = {
        n.id: n.condition
        for n in narratives
        if n.double_coded in ((None, False) if again else (None,))
    }
    if not pool:
        return
    conditions = {narrative.id: narrative.condition for narrative in narratives}
    alike = select(Draw).filter_by(study_id=study.id, sample=Sample.DOUBLE, percent=percent)
    outcomes: dict[int, bool] = {}
    for draw in () if again else db.scalars(alike.order_by(Draw.id)):
        outcomes |= dict.fromkeys(draw.pool, False) | dict.fromkeys(draw.chosen, True)
    earlier = [(conditions[key], outcome) for key, outcome in outcomes.items() if key in conditions]
    chosen = _draw(
        db, study, Sample.DOUBLE, percent, pool, partial(draws.stratified, pool, earlier, percent)
    )
    drawn = update(Narrative).where(Narrative.id == func.any(list(pool)))
    db.execute(drawn.values(double_coded=Narrative.id == func.any(chosen)))


def last_double_percent(db: Session, study: Study) -> int | None:
    query = select(Draw.percent).filter_by(study_id=study.id, sample=Sample.DOUBLE)
    return db.scalar(query.order_by(Draw.id.desc()).limit(1))


def of_study(study: Study) -> Query:
    sizes = (
        func.cardinality(Draw.pool).label("pool"),
        func.cardinality(Draw.chosen).label("chosen"),
    )
    query = select(Draw.id, Draw.sample, Draw.percent, Draw.seed, Draw.created_at, *sizes)
    return query.where(Draw.study_id == study.id).order_by(Draw.id.desc())


def record(db: Session, study: Study, draw_id: int) -> list[dict[str, str | int | bool]]:
    """List all who were in a draw and are still in the study, and whether they were chosen."""
    draw = found(db, select(Draw).filter_by(study_id=study.id, id=draw_id))
    rows: Query
    if draw.sample is Sample.CHECK:
        named = select(Participant.id, Participant.pseudonym.label("participant"))
        rows = named.filter_by(study_id=study.id).order_by(Participant.id)
    else:
        rows = headings(study)
    pool, chosen = set(draw.pool), set(draw.chosen)
    return [
        row._asdict() | {"chosen": row.id in chosen} for row in db.execute(rows) if row.id in pool
    ]
