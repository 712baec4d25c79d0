"""Accounts, passwords and sign-ins."""

import hashlib
import secrets
import unicodedata
from datetime import timedelta

from pwdlib import PasswordHash
from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from app.accounts.models import Link, SignIn, User
from app.errors import RecountError

SHORTEST_PASSWORD = 10
SIGN_IN_LIFE = timedelta(days=14)

SIGNED_IN = (
    select(User)
    .join(SignIn)
    .where(SignIn.token_hash == bindparam("token_hash"), SignIn.expires_at > func.now())
)

_argon2 = PasswordHash.recommended()


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def named(db: Session, username: str) -> User | None:
    return db.scalar(select(User).where(func.lower(User.username) == func.lower(username)))


def everyone(db: Session) -> list[User]:
    return list(db.scalars(select(User).order_by(func.lower(User.username))))


def create_user(db: Session, username: str, password: str | None, *, admin: bool = False) -> User:
    hashed = None if password is None else _hash(password)
    user: User | None = db.scalar(
        insert(User)
        .values(username=username, password_hash=hashed, is_admin=admin)
        .on_conflict_do_nothing()
        .returning(User)
    )
    if user is None:
        raise RecountError(f"The name “{username}” is taken. If it is yours, sign in first.")
    return user


def set_password(db: Session, user: User, password: str) -> None:
    """Set a password, and end every sign-in and reset link from before it."""
    user.password_hash = _hash(password)
    db.execute(delete(SignIn).where(SignIn.user_id == user.id))
    db.execute(delete(Link).where(Link.user_id == user.id))


def authenticate(db: Session, username: str, password: str) -> User:
    user = named(db, username)
    if user is None or user.password_hash is None:
        _argon2.hash(password)  # As slow as a wrong password, so that timing names no account.
    elif _argon2.verify(unicodedata.normalize("NFC", password), user.password_hash):
        return user
    raise RecountError("That name and password do not match.")


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise RecountError(f"Choose a password of at least {SHORTEST_PASSWORD} characters.")
    return _argon2.hash(unicodedata.normalize("NFC", password))


def sign_in(db: Session, user: User) -> str:
    """Start a sign-in, and give the token for its cookie."""
    db.execute(delete(SignIn).where(SignIn.expires_at < func.now()))
    token = new_token()
    expires = func.now() + SIGN_IN_LIFE
    db.add(SignIn(token_hash=token_hash(token), user_id=user.id, expires_at=expires))
    return token


def sign_out(db: Session, token: str) -> None:
    db.execute(delete(SignIn).where(SignIn.token_hash == token_hash(token)))


def signed_in(db: Session, token: str) -> User | None:
    user: User | None = db.scalar(SIGNED_IN, {"token_hash": token_hash(token)})
    return user
