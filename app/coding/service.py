"""Start, finish and choose between codings."""

from sqlalchemy import ColumnElement, Select, and_, exists, func, or_, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session, aliased, joinedload

from app.coding.edits import require_revision
from app.coding.models import Coding, Purpose, Status, SuggestionView
from app.db import found
from app.interviews.models import Narrative, Readiness
from app.interviews.queries import Query, headings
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
_CODABLE = and_(Narrative.readiness == Readiness.READY, Narrative.words != {})


def in_study(study_id: int) -> Select[Coding]:
    return select(Coding).join(Narrative).where(Narrative.study_id == study_id)


def own(db: Session, member: Member, coding_id: int) -> Coding:
    """Find one of the member's own codings, and hold it until the transaction ends."""
    query = in_study(member.study_id).where(
        Coding.id == coding_id, Coding.coder_id == member.user_id
    )
    return found(db, query.with_for_update(of=Coding, key_share=True))


def of_narrative(db: Session, narrative_id: int) -> list[Coding]:
    query = select(Coding).filter_by(narrative_id=narrative_id).options(joinedload(Coding.coder))
    return list(db.scalars(query.order_by(Coding.id)))


def work_list(member: Member) -> Query:
    """Select the narratives, each with the member's own coding and whether someone has it."""
    mine = and_(Coding.narrative_id == Narrative.id, Coding.coder_id == member.user_id)
    return (
        headings(member.study)
        .outerjoin(Coding, mine)
        .add_columns(Coding.id.label("coding_id"), Coding.status, _TAKEN.label("taken"))
    )


def start(db: Session, member: Member, narrative_id: int) -> Coding:
    """Give the member's coding of a narrative. The first coder's is the primary one."""
    narrative = select(Narrative).filter_by(study_id=member.study_id, id=narrative_id)
    found(db, narrative.with_for_update(key_share=True))
    codings = of_narrative(db, narrative_id)
    for coding in codings:
        if coding.coder_id == member.user_id:
            return coding
    taken = any(coding.purpose is Purpose.PRIMARY for coding in codings)
    purpose = Purpose.RELIABILITY if taken else Purpose.PRIMARY
    coding = Coding(narrative_id=narrative_id, coder_id=member.user_id, purpose=purpose)
    db.add(coding)
    db.flush()
    return coding


def next_for(db: Session, member: Member) -> Coding | None:
    """Give the member's unfinished coding, or else start a narrative that nobody has."""
    unfinished = in_study(member.study_id).where(
        Coding.coder_id == member.user_id, Coding.status == Status.IN_PROGRESS
    )
    if coding := db.scalars(unfinished.order_by(Coding.id).limit(1)).first():
        return coding
    free = select(Narrative.id).where(Narrative.study_id == member.study_id, _CODABLE, ~_TAKEN)
    first = free.order_by(Narrative.id).limit(1).with_for_update(key_share=True, skip_locked=True)
    narrative_id = db.scalar(first)
    return start(db, member, narrative_id) if narrative_id else None


def note_suggestions_seen(db: Session, member: Member, narrative_id: int) -> None:
    seen = insert(SuggestionView).values(narrative_id=narrative_id, user_id=member.user_id)
    db.execute(seen.on_conflict_do_nothing())


def finish(db: Session, coding: Coding, revision: int) -> None:
    require_revision(coding, revision)
    coding.assisted |= db.get(SuggestionView, (coding.narrative_id, coding.coder_id)) is not None
    coding.status, coding.finished_at = Status.DONE, func.now()


def reopen(coding: Coding) -> None:
    coding.status, coding.finished_at = Status.IN_PROGRESS, None


def make_primary(db: Session, study: Study, coding_id: int) -> Coding:
    """Let another coding be the one that counts, as when the first coder has left."""
    coding = found(
        db, in_study(study.id).where(Coding.id == coding_id).with_for_update(key_share=True)
    )
    primary = update(Coding).filter_by(narrative_id=coding.narrative_id, purpose=Purpose.PRIMARY)
    db.execute(primary.values(purpose=Purpose.RELIABILITY))
    coding.purpose = Purpose.PRIMARY
    return coding


def discard(db: Session, study: Study, coding_id: int) -> Coding:
    coding = found(db, in_study(study.id).where(Coding.id == coding_id))
    db.delete(coding)
    return coding
