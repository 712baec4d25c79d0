"""Start, finish and choose between codings."""

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    bindparam,
    case,
    exists,
    func,
    or_,
    select,
    update,
)
from sqlalchemy.orm import Session, aliased, joinedload

from app.coding import exposure
from app.coding.blindness import has_coding, headings_for
from app.coding.models import (
    INDEPENDENT,
    Coding,
    Milestone,
    Purpose,
    Status,
    SuggestionView,
    TagView,
)
from app.db import found
from app.errors import ConflictError, ForbiddenError, RecountError
from app.interviews.models import HAS_TEXT, Narrative, Readiness
from app.interviews.queries import Query
from app.studies.models import Member, Study

_consensus = aliased(Coding)
IS_FINAL: ColumnElement[bool] = and_(
    Coding.status == Status.DONE,
    or_(
        Coding.purpose == Purpose.CONSENSUS,
        and_(
            Coding.purpose == Purpose.PRIMARY,
            ~exists().where(
                _consensus.narrative_id == Coding.narrative_id,
                _consensus.purpose == Purpose.CONSENSUS,
                _consensus.status == Status.DONE,
            ),
        ),
    ),
)
"""The one coding of a narrative that counts: the consensus, or else the finished primary."""

_other = aliased(Coding)
_TAKEN = exists().where(_other.narrative_id == Narrative.id, _other.purpose == Purpose.PRIMARY)
_CODABLE = and_(Narrative.readiness == Readiness.READY, HAS_TEXT)
_OWN = (
    select(Coding)
    .join(Narrative)
    .where(Narrative.study_id == bindparam("study_id"), Coding.id == bindparam("coding_id"))
    .where(Coding.coder_id == bindparam("user_id"))
    .with_for_update(of=Coding, key_share=True)
)


def in_study(study_id: int) -> Select[Coding]:
    return select(Coding).join(Narrative).where(Narrative.study_id == study_id)


def own(db: Session, member: Member, coding_id: int) -> Coding:
    """Find one of the member's own codings, and hold it until the transaction ends."""
    return found(db, _OWN, study_id=member.study_id, coding_id=coding_id, user_id=member.user_id)


def held(db: Session, study: Study, coding_id: int) -> Coding:
    """Find anyone's coding, and hold it and its narrative."""
    query = in_study(study.id).where(Coding.id == coding_id)
    return found(db, query.with_for_update(key_share=True))


def of_narrative(db: Session, narrative_id: int) -> list[Coding]:
    query = select(Coding).filter_by(narrative_id=narrative_id).options(joinedload(Coding.coder))
    return list(db.scalars(query.order_by(Coding.id)))


def hold_narrative(db: Session, study: Study, narrative_id: int) -> list[Coding]:
    """Keep others from starting on a narrative until the transaction ends, and list its codings."""
    narrative = select(Narrative).filter_by(study_id=study.id, id=narrative_id)
    found(db, narrative.with_for_update(key_share=True))
    return of_narrative(db, narrative_id)


def work_list(member: Member) -> Query:
    """Select the member's queue, then the narratives that are open to them, then what is done."""
    mine = and_(Coding.narrative_id == Narrative.id, Coding.coder_id == member.user_id)
    stage = case(
        {Status.IN_PROGRESS: 0, Status.ASSIGNED: 1, Status.DONE: 3}, value=Coding.status, else_=2
    )
    return (
        headings_for(member)
        .outerjoin(Coding, mine)
        .add_columns(Coding.id.label("coding_id"), Coding.status, Coding.purpose)
        .add_columns(_TAKEN.label("taken"))
        .order_by(None)
        .order_by(stage, Coding.id, Narrative.id)
    )


def done_of_all(db: Session, member: Member) -> tuple[int, int]:
    counts = (func.count().filter(Coding.status == Status.DONE), func.count())
    theirs = in_study(member.study_id).where(Coding.coder_id == member.user_id)
    done, total = db.execute(theirs.with_only_columns(*counts, maintain_column_froms=True)).one()
    return done, total


def start(db: Session, member: Member, narrative_id: int) -> Coding:
    """Give the member's coding of a narrative that they have chosen."""
    if not member.may_choose:
        raise ForbiddenError("In this study, a researcher assigns the narratives.")
    return coding_for(db, member, narrative_id)


def coding_for(
    db: Session, member: Member, narrative_id: int, purpose: Purpose | None = None
) -> Coding:
    """Find or make the member's coding of a narrative. The first coder's is the primary one."""
    codings = hold_narrative(db, member.study, narrative_id)
    for coding in codings:
        if coding.coder_id == member.user_id:  # Also a consensus: they have seen the others'.
            return coding
    taken = any(coding.purpose is Purpose.PRIMARY for coding in codings)
    purpose = purpose or (Purpose.RELIABILITY if taken else Purpose.PRIMARY)
    coding = Coding(narrative_id=narrative_id, coder_id=member.user_id, purpose=purpose)
    db.add(coding)
    db.flush()
    return coding


def next_for(db: Session, member: Member, after: int = 0) -> Coding | None:
    """Give the member's next unfinished coding, or else start a narrative that nobody has."""
    unfinished = in_study(member.study_id).where(
        Coding.coder_id == member.user_id, Coding.status != Status.DONE, Coding.id != after
    )
    later = Coding.id < after if after else Coding.status == Status.ASSIGNED
    if coding := db.scalars(unfinished.order_by(later, Coding.id).limit(1)).first():
        return coding
    if not member.study.self_service:
        return None
    free = select(Narrative.id).where(
        Narrative.study_id == member.study_id, _CODABLE, ~_TAKEN, ~has_coding(member)
    )
    first = free.order_by(Narrative.id).limit(1).with_for_update(key_share=True, skip_locked=True)
    narrative_id = db.scalar(first)
    return start(db, member, narrative_id) if narrative_id else None


def finish(db: Session, coding: Coding, revision: int) -> None:
    if revision != coding.revision:
        raise ConflictError("This coding was changed in another tab. Look it over, and try again.")
    if coding.status is not Status.DONE:
        coding.assisted |= exposure.has_seen(db, coding, SuggestionView)
        coding.unblinded = exposure.has_seen(db, coding, TagView)
        _set_status(db, coding, Status.DONE)


def reopen(db: Session, member: Member, coding: Coding) -> None:
    """Refuse where changes would make agreement look better than it was.

    Researchers see all tags as a matter of course. Theirs is marked as unblinded instead.
    """
    if any(coding.id in other.sources for other in of_narrative(db, coding.narrative_id)):
        raise RecountError("A consensus is made from this coding, so it stays as it is.")
    if coding.status is Status.DONE:
        if not member.researches and exposure.has_seen(db, coding, TagView):
            raise RecountError("You have seen how others coded this, so yours stays as it is.")
        _set_status(db, coding, Status.IN_PROGRESS)


def _set_status(db: Session, coding: Coding, status: Status) -> None:
    coding.status, coding.finished_at = status, func.now() if status is Status.DONE else None
    db.add(Milestone(coding_id=coding.id, user_id=coding.coder_id, status=status))


def make_primary(db: Session, study: Study, coding_id: int) -> Coding:
    """Let another coding be the one that counts, as when the first coder has left."""
    coding = held(db, study, coding_id)
    if coding.purpose not in INDEPENDENT:
        raise RecountError(f"A {coding.purpose} coding cannot be the primary one.")
    primary = update(Coding).filter_by(narrative_id=coding.narrative_id, purpose=Purpose.PRIMARY)
    db.execute(primary.values(purpose=Purpose.RELIABILITY))
    coding.purpose = Purpose.PRIMARY
    return coding
