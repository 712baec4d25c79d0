"""One-time links: the first account, invitations and password resets."""

from datetime import timedelta
from typing import Any

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from app.accounts import service
from app.accounts.models import Link, Purpose, User
from app.db import found
from app.errors import ForbiddenError, NotFoundError
from app.studies import members
from app.studies.models import Member, Rank, Study

LIFE = {
    Purpose.FIRST_ACCOUNT: timedelta(days=1),
    Purpose.INVITATION: timedelta(days=7),
    Purpose.RESET: timedelta(days=1),
}


def _create(db: Session, purpose: Purpose, **about: Any) -> str:
    token = service.new_token()
    expires = func.now() + LIFE[purpose]
    db.add(Link(token_hash=service.token_hash(token), purpose=purpose, expires_at=expires, **about))
    return f"/links/{token}"


def first_account(db: Session) -> str | None:
    """Give the path of a new first-account link, unless that account exists."""
    db.execute(delete(Link).where(Link.purpose == Purpose.FIRST_ACCOUNT))
    if db.scalar(select(exists().where(User.is_admin))):
        return None
    return _create(db, Purpose.FIRST_ACCOUNT)


def invitation(db: Session, inviter: Member, rank: Rank) -> str:
    if rank not in inviter.rank.may_invite:
        raise ForbiddenError(f"Only an owner can invite someone as {rank}.")
    about = {"study_id": inviter.study_id, "role": rank, "creator_id": inviter.user_id}
    return _create(db, Purpose.INVITATION, **about)


def open_invitations(db: Session, study: Study) -> list[Link]:
    query = select(Link).where(Link.study_id == study.id, Link.expires_at > func.now())
    return list(db.scalars(query.order_by(Link.id)))


def withdraw_invitation(db: Session, study: Study, link_id: int) -> None:
    db.delete(found(db, select(Link).where(Link.study_id == study.id, Link.id == link_id)))


def reset(db: Session, user: User, creator: User | None) -> str:
    """Give the path of a reset link. No creator means someone at the server's command line."""
    if creator and not members.may_reset(db, creator, user):
        raise ForbiddenError(
            f"{user.username} has access that you do not control, so only the administrator "
            "can reset their password."
        )
    db.execute(delete(Link).where(Link.user_id == user.id))
    return _create(db, Purpose.RESET, user_id=user.id, creator_id=creator.id if creator else None)


def find(db: Session, token: str) -> Link:
    """Find a link that still works, and hold it until the transaction ends."""
    link = db.scalar(
        select(Link)
        .where(Link.token_hash == service.token_hash(token), Link.expires_at > func.now())
        .with_for_update()
    )
    # Whoever made a reset link may have kept it until its account gained more access.
    if link is None or (
        link.creator and link.user and not members.may_reset(db, link.creator, link.user)
    ):
        raise NotFoundError("This link has been used or has expired. Ask for a new one.")
    return link


def use(db: Session, token: str, visitor: User | None, username: str, password: str) -> User:
    """Do what a link is for, and give the account that it signs in."""
    link = find(db, token)
    db.delete(link)
    db.flush()
    if link.user:
        service.set_password(db, link.user, password)
        return link.user
    if link.study_id and link.role:
        user = visitor or service.create_user(db, username, password)
        members.add(db, link.study_id, user, Rank(link.role))
        return user
    user = service.create_user(db, username, password, admin=True)
    members.hand_over_demos(db)
    return user
