"""A consensus: one more coding, begun from what the finished ones agree on."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from sqlalchemy import and_, select
from sqlalchemy.orm import Session, aliased

from app.accounts.models import User
from app.codebooks.service import codes_of, ratings_of
from app.coding import edits, exposure, marks
from app.coding import service as coding
from app.coding.blindness import is_at_work_on
from app.coding.models import Blank, Coding, Origin, Purpose, Status, Tag, TagView
from app.coding.schemas import EditData, MarkData
from app.errors import RecountError
from app.interviews.models import Narrative
from app.interviews.queries import Query, headings
from app.reliability import cases
from app.reliability.cases import COMPARABLE, Case
from app.studies.models import Member, Study

_consensus = aliased(Coding)


def work_list(study: Study) -> Query:
    """Select the narratives with two finished codings, those without a finished consensus first."""
    its = and_(_consensus.narrative_id == Narrative.id, _consensus.purpose == Purpose.CONSENSUS)
    return (
        headings(study)
        .where(cases.has_codings() | _consensus.id.is_not(None))
        .outerjoin(_consensus, its)
        .outerjoin(User, User.id == _consensus.coder_id)
        .add_columns(_consensus.status, _consensus.sources, User.username)
        .order_by(None)
        .order_by(_consensus.status.is_not_distinct_from(Status.DONE), Narrative.id)
    )


def start(db: Session, member: Member, narrative_id: int) -> Coding:
    """Begin a narrative's consensus, or take over the one that it has."""
    study = member.study
    codings = coding.hold_narrative(db, study, narrative_id)
    if is_at_work_on(db, member, narrative_id):
        raise RecountError("Finish your own coding of this narrative first.")
    exposure.note(db, member, TagView, [narrative_id])
    for other in codings:
        if other.purpose is Purpose.CONSENSUS:
            other.coder_id = member.user_id
            return other
    db.execute(
        select(Coding.id).filter_by(narrative_id=narrative_id).with_for_update(key_share=True)
    )
    one = headings(study).where(Narrative.id == narrative_id, cases.has_codings())
    if not (found := cases.load(db, one, codes_of(db, study), COMPARABLE)):
        raise RecountError("A consensus needs two finished codings.")
    (case,) = found
    random.shuffle(case.passes)
    made = Coding(narrative_id=narrative_id, coder_id=member.user_id, purpose=Purpose.CONSENSUS)
    made.sources = [one.coding_id for one in case.passes if one.coding_id]
    made.assisted = any(one.assisted for one in case.passes)
    db.add(made)
    db.flush()
    given = {
        r.id: {one.ratings.get(str(r.id)) for one in case.passes} for r in ratings_of(db, study)
    }
    ratings = {
        key: values.pop()
        for key, values in given.items()
        if len(values) == 1 and None not in values
    }
    first = EditData(id=uuid4(), revision=1, ratings=ratings)
    first.added = list(_agreed(case))
    edits.apply(db, study, made, [first])
    return made


def _agreed(case: Case) -> Iterator[MarkData]:
    """Make each stretch one segment, and give it the tags that all have, or a blank."""

    def mark(
        turn_id: int, start: int, end: int, code_id: int | None = None, **kind: Any
    ) -> MarkData:
        span = {"turn_id": turn_id, "start": start, "end": end, "origin": Origin.AGREED}
        revision = case.turns[turn_id].revision
        return MarkData(id=uuid4(), turn_revision=revision, code_id=code_id, **span, **kind)

    starts = {stretch.span[:2] for stretch in case.stretches}
    for turn_id, start, _ in case.segments:
        if (turn_id, start) not in starts:
            yield mark(turn_id, start, start, joins=True)
    for stretch in case.stretches:
        if stretch.agreed:
            yield from [mark(*tag) for tag in stretch.versions[0]] or [mark(*stretch.span)]


def _sources(db: Session, study: Study, made: Coding) -> Case | None:
    one = headings(study).where(Narrative.id == made.narrative_id)
    found = cases.load(db, one, codes_of(db, study), Coding.id.in_(made.sources))
    if not (found and found[0].passes):
        return None
    (case,) = found
    case.passes.sort(key=lambda one: made.sources.index(one.coding_id or 0))
    return case


def require_settled(db: Session, study: Study, made: Coding) -> None:
    """An open dispute would count as nothing, though a coder found something there."""
    case = _sources(db, study, made)
    decided = [mark for mark in marks.of_coding(db, made) if mark.table in (Tag, Blank)]
    for turn_id, start, end in (s.span for s in (case.stretches if case else ()) if not s.agreed):
        if not any(m.turn_id == turn_id and m.start < end and start < m.end for m in decided):
            raise RecountError("A dispute is still open. Space goes to it.")


def sides(db: Session, study: Study, made: Coding) -> dict[str, Any] | None:
    """Give the page's script each stretch's and rating's versions, under letters for names."""
    if not (case := _sources(db, study, made)):
        return None
    rated = {key for one in case.passes for key in one.ratings}
    return {
        "stretches": [
            {
                **s.span._asdict(),
                "agreed": s.agreed,
                "versions": _versions([[t[1:] for t in v] for v in s.versions]),
            }
            for s in case.stretches
        ],
        "ratings": {key: _versions([one.ratings.get(key) for one in case.passes]) for key in rated},
    }


def _versions(given: list[Any]) -> list[dict[str, Any]]:
    """Two coders keep their sides. Among more, equal versions are shown once, commonest first."""
    if len(given) <= 2:
        return [{"by": letter, "is": one} for letter, one in zip("AB", given, strict=False)]
    alike = defaultdict(list)
    for one in given:
        alike[repr(sorted(one) if isinstance(one, list) else one)].append(one)
    ranked = sorted(alike.values(), key=len, reverse=True)
    return [{"by": f"{len(same)}×", "is": same[0]} for same in ranked]
