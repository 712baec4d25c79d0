"""Find narratives together with the names that place them."""

from typing import Any

from sqlalchemy import BigInteger, Row, Select, and_, cast, func, select, true
from sqlalchemy.orm import Session

from app.core.phrases import pattern
from app.errors import NotFoundError
from app.interviews.models import INTERVIEW_NAME, Cue, Interview, Narrative, Participant
from app.studies.models import Study

Query = Select[*tuple[Any, ...]]
Heading = Row[*tuple[Any, ...]]
"""A row of `headings`."""


# The id itself would show the order of upload, which often goes by group. This mixes it up.
_ALIAS = func.concat("Narrative ", cast(Narrative.id, BigInteger) * 48271 % 99991)


def headings(study: Study) -> Query:
    """Select a study's narratives in upload order, each with the names that exports give it."""
    return (
        select(
            Narrative.id,
            INTERVIEW_NAME.label("interview"),
            Participant.pseudonym.label("participant"),
            Interview.sitting,
            func.coalesce(Cue.prompt, "").label("cue"),
            func.coalesce(Cue.condition, "").label("condition"),
            _ALIAS.label("alias"),
            Interview.participant_id,
            Participant.in_check_sample,
            Narrative.double_coded,
            Narrative.words,
            Narrative.readiness,
            Narrative.problem,
        )
        .select_from(Narrative)
        .join(Interview)
        .join(Participant)
        .outerjoin(Cue, Narrative.cue_id == Cue.id)
        .where(Narrative.study_id == study.id)
        .order_by(Narrative.id)
    )


def heading(db: Session, query: Query, narrative_id: int) -> Heading:
    row = db.execute(query.where(Narrative.id == narrative_id)).first()
    if row is None:
        raise NotFoundError
    return row


def matching(query: Query, words: str) -> Query:
    """Narrow `headings` to the narratives whose names hold each of some words."""
    shown = query.selected_columns
    names = func.concat_ws(" ", shown.interview, shown.participant, shown.cue, shown.condition)
    named = and_(true(), *(names.regexp_match(pattern(word)) for word in words.split()))
    return query.where(named | shown.alias.in_((words, f"Narrative {words}")))
