"""Who is in a study, and what they may do there."""

from sqlalchemy import Select, bindparam, delete, exists, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session, joinedload

from app.accounts.models import Link, User
from app.accounts.service import SIGNED_IN, token_hash
from app.assignments import service as assignments
from app.db import found, lock
from app.errors import ForbiddenError, RecountError
from app.studies.models import Member, Rank, Study

_SIGNED_IN_MEMBER = SIGNED_IN.add_columns(Member).join(
    Member, (Member.user_id == User.id) & (Member.study_id == bindparam("study_id"))
)


def signed_in(db: Session, token: str, study_id: int) -> tuple[User, Member] | None:
    """Find a visitor and their membership in one query, since every tag pays for it."""
    asked = {"token_hash": token_hash(token), "study_id": study_id}
    row = db.execute(_SIGNED_IN_MEMBER, asked).first()
    return (row.User, row.Member) if row and not row.Member.study.deleted_at else None


def require(member: Member, needed: Rank) -> Member:
    if not member.rank.covers(needed):
        raise ForbiddenError(f"This is for the study's {needed}s, and you are a {member.rank}.")
    return member


def deleted_study(db: Session, owner: User, study_id: int) -> Study:
    owned = (
        select(Study).join(Member).filter_by(study_id=study_id, user_id=owner.id, rank=Rank.OWNER)
    )
    return found(db, owned.where(Study.deleted_at.is_not(None)))


def one(db: Session, study_id: int, user_id: int) -> Member:
    return found(db, select(Member).where(Member.study_id == study_id, Member.user_id == user_id))


def of_user(db: Session, user: User) -> list[Member]:
    return list(db.scalars(select(Member).filter_by(user_id=user.id).order_by(Member.study_id)))


def of_study(db: Session, study: Study) -> list[Member]:
    query = select(Member).filter_by(study_id=study.id).options(joinedload(Member.user))
    return list(db.scalars(query.order_by(Member.user_id)))


def add(db: Session, study_id: int, user: User, rank: Rank) -> None:
    if db.get(Member, (study_id, user.id)):
        raise RecountError("You are in this study already. The link still works for someone else.")
    db.add(Member(study_id=study_id, user_id=user.id, rank=rank))


def set_rank(db: Session, study: Study, user_id: int, rank: Rank | None) -> None:
    """Change a member's role, or with None remove them. Their codings stay."""
    lock(db, study)  # Two owners could demote each other.
    member = one(db, study.id, user_id)
    if rank is member.rank:
        return
    if rank is None:
        db.delete(member)
        assignments.take_back(db, study, user_id)
    else:
        member.rank = rank
    if not db.scalar(
        select(exists().where(Member.study_id == study.id, Member.rank == Rank.OWNER))
    ):
        raise RecountError("A study needs an owner. Make someone else one first.")
    # An invitation that they kept would give them their old role back.
    db.execute(delete(Link).where(Link.study_id == study.id, Link.creator_id == user_id))


def hand_over_demos(db: Session) -> None:
    """Make the administrator the owner of any demonstration studies."""
    for study_id in db.scalars(select(Study.id).where(Study.is_demo)):
        for user_id in db.scalars(select(User.id).where(User.is_admin)):
            owner = insert(Member).values(study_id=study_id, user_id=user_id, rank=Rank.OWNER)
            db.execute(owner.on_conflict_do_nothing())


def known_to(user: User) -> Select[User]:
    """Select the accounts whose names this user may see."""
    if user.is_admin:
        return select(User)
    led = select(Member.study_id).where(Member.user_id == user.id, Member.rank != Rank.CODER)
    return select(User).where(User.id.in_(select(Member.user_id).where(Member.study_id.in_(led))))


def may_reset(db: Session, creator: User, user: User) -> bool:
    """A reset link hands over an account, so it must open nothing that its maker cannot grant."""
    if creator.is_admin:
        return True
    own = {member.study_id: member.rank for member in of_user(db, creator)}
    theirs = of_user(db, user)
    return (
        bool(theirs)
        and not user.is_admin
        and all(m.rank in own.get(m.study_id, Rank.CODER).may_invite for m in theirs)
    )
