"""Gather each narrative's human and predicted counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.codebooks.models import Code
from app.coding.models import Coding, Origin, Purpose, Status, Tag
from app.coding.service import IS_FINAL
from app.core.phrases import pattern
from app.core.totals import Tally
from app.interviews.models import Participant, Turn
from app.interviews.queries import Heading, Query
from app.scoring.service import expected_of
from app.studies.models import Study


@dataclass(frozen=True)
class Final:
    """A narrative's final coding."""

    coder: str
    tally: Tally
    assisted: bool
    suggested: int
    accepted: int
    tags: int
    purpose: Purpose
    ratings: dict[str, int]


@dataclass(frozen=True)
class Result:
    narrative: Heading
    predicted: Tally | None
    final: Final | None
    begun: bool


def results(db: Session, study: Study, narratives: Sequence[Heading]) -> list[Result]:
    """Give the results of some rows of `headings`, in a fixed number of queries."""
    ids = [narrative.id for narrative in narratives]
    expected = expected_of(db, study, ids)
    at_work = (Coding.status == Status.IN_PROGRESS, Coding.purpose != Purpose.PRACTICE)
    begun = set(
        db.scalars(
            select(Coding.narrative_id).where(Coding.narrative_id == func.any(ids), *at_work)
        )
    )
    finals = _finals(db, narratives)
    return [
        Result(
            n,
            Tally(n.words, expected[n.id]) if n.id in expected else None,
            finals.get(n.id),
            n.id in begun,
        )
        for n in narratives
    ]


def _finals(db: Session, narratives: Sequence[Heading]) -> dict[int, Final]:
    words = {narrative.id: narrative.words for narrative in narratives}
    codings = db.execute(
        select(Coding.id, Coding.narrative_id, Coding.assisted, Coding.suggested, User.username)
        .add_columns(Coding.purpose, Coding.ratings)
        .join(User)
        .where(Coding.narrative_id == func.any(list(words)), IS_FINAL)
    ).all()
    counts: dict[int, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    accepted: Counter[int] = Counter()
    tags: Counter[int] = Counter()
    for coding_id, phase, code, count, taken in db.execute(
        select(Tag.coding_id, Turn.phase, Code.name, func.count())
        .add_columns(func.count().filter(Tag.origin == Origin.ACCEPTED))
        .join(Turn, Turn.id == Tag.turn_id)
        .join(Code, Code.id == Tag.code_id)
        .where(Tag.coding_id == func.any([coding.id for coding in codings]))
        .group_by(Tag.coding_id, Turn.phase, Code.name)
    ):
        counts[coding_id][phase][code] = count
        tags[coding_id] += count
        accepted[coding_id] += taken
    return {
        c.narrative_id: Final(
            c.username,
            Tally(words[c.narrative_id], counts[c.id]),
            c.assisted,
            c.suggested,
            accepted[c.id],
            tags[c.id],
            c.purpose,
            c.ratings,
        )
        for c in codings
    }


def participants(study: Study, containing: str = "") -> Query:
    named = Participant.pseudonym.regexp_match(pattern(containing))
    query = select(Participant.id, Participant.pseudonym, Participant.in_check_sample).filter_by(
        study_id=study.id
    )
    return query.where(named).order_by(Participant.id)
