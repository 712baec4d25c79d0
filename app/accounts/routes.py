"""Signing in and out, one-time links, and the account page."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from app.accounts import links, service
from app.accounts.models import Purpose, User
from app.db import found
from app.errors import RecountError
from app.fields import Id, Line, Name
from app.studies import members
from app.studies.models import Study
from app.web.access import SIGN_IN_COOKIE, Db, SignedIn, Visitor
from app.web.pages import redirect, render, set_cookie, show_link

router = APIRouter()

Password = Annotated[str, Form(max_length=1000)]


def _enter(request: Request, db: Session, user: User, then: str, message: str = "") -> Response:
    service.sign_out(db, request.cookies.get(SIGN_IN_COOKIE, ""))
    token = service.sign_in(db, user)
    db.commit()
    response = redirect(request, then, message)
    set_cookie(request, response, SIGN_IN_COOKIE, token, service.SIGN_IN_LIFE)
    return response


@router.get("/sign-in")
def sign_in_page(request: Request, then: str = "/") -> Response:
    return render(request, "accounts/sign_in.html", then=then)


@router.post("/sign-in")
def sign_in(
    request: Request,
    db: Db,
    username: Annotated[Name, Form()],
    password: Password,
    then: Annotated[str, Form()] = "/",
) -> Response:
    here = then if re.fullmatch(r"(/[\w-]+)+", then, re.ASCII) else "/"
    return _enter(request, db, service.authenticate(db, username, password), here)


@router.post("/sign-out")
def sign_out(request: Request, db: Db) -> Response:
    service.sign_out(db, request.cookies.get(SIGN_IN_COOKIE, ""))
    db.commit()
    response = redirect(request, "/sign-in")
    response.delete_cookie(SIGN_IN_COOKIE)
    return response


@router.get("/links/{token}")
def link_page(request: Request, db: Db, _: Visitor, token: str) -> Response:
    link = links.find(db, token)
    study = db.get(Study, link.study_id) if link.study_id else None
    return render(request, "accounts/link.html", link=link, invited_to=study)


@router.post("/links/{token}")
def use_link(
    request: Request,
    db: Db,
    visitor: Visitor,
    token: str,
    username: Annotated[Line, Form()] = "",
    password: Password = "",
) -> Response:
    link = links.find(db, token)
    joins = visitor and link.purpose is Purpose.INVITATION
    if not (username or link.user or joins):
        raise RecountError("Choose a name to sign in with.")
    then = f"/studies/{link.study_id}" if link.study_id else "/"
    return _enter(request, db, links.use(db, token, visitor, username, password), then)


@router.get("/account")
def account_page(request: Request, db: Db, user: SignedIn) -> Response:
    users = service.everyone(db) if user.is_admin else []
    return render(request, "accounts/account.html", users=users)


@router.post("/account/password")
def change_password(
    request: Request, db: Db, user: SignedIn, current: Password, password: Password
) -> Response:
    service.set_password(db, service.authenticate(db, user.username, current), password)
    return _enter(request, db, user, "/account", "Your password is changed.")


@router.post("/accounts/{user_id}/reset")
def make_reset_link(request: Request, db: Db, creator: SignedIn, user_id: Id) -> Response:
    user = found(db, members.known_to(creator).where(User.id == user_id))
    path = links.reset(db, user, creator)
    db.commit()
    return show_link(request, path, f"lets {user.username} set a new password, once, within a day")
