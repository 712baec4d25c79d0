"""What a route declares to get a session, a user and a member. No study route lacks one."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session

from app.accounts import service as accounts
from app.accounts.models import User
from app.errors import NotFoundError, RecountError
from app.fields import Id
from app.studies import members
from app.studies.models import Member, Rank

SIGN_IN_COOKIE = "recount_sign_in"


class SignedOutError(RecountError):
    status = 401


async def _session(request: Request) -> AsyncIterator[Session]:
    # Waiting for a connection here keeps threads free for the requests that hold one.
    async with request.app.state.connections:
        session = Session(request.app.state.engine, expire_on_commit=False)
        try:
            yield session
        finally:
            if session.in_transaction():
                await run_in_threadpool(session.close)


Db = Annotated[Session, Depends(_session)]


def _visitor(request: Request, db: Db) -> User | None:
    token = request.cookies.get(SIGN_IN_COOKIE)
    user = accounts.signed_in(db, token) if token else None
    request.state.user = user
    return user


def _signed_in(request: Request, db: Db) -> User:
    user = _visitor(request, db)
    if user is None:
        raise SignedOutError("You are signed out. Sign in again in another tab, then go on here.")
    return user


def _member(needed: Rank) -> Callable[..., Member]:
    def member(request: Request, db: Db, study_id: Id) -> Member:
        found = members.signed_in(db, request.cookies.get(SIGN_IN_COOKIE, ""), study_id)
        if found is None:
            _signed_in(request, db)
            raise NotFoundError
        request.state.user, request.state.member = found
        return members.require(found[1], needed)

    return member


Visitor = Annotated[User | None, Depends(_visitor)]
SignedIn = Annotated[User, Depends(_signed_in)]
Coder = Annotated[Member, Depends(_member(Rank.CODER))]
Researcher = Annotated[Member, Depends(_member(Rank.RESEARCHER))]
Owner = Annotated[Member, Depends(_member(Rank.OWNER))]
