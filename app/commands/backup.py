"""`recount backup` and `recount restore`."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import Connection, exists, func, insert, select, text
from sqlalchemy.exc import DBAPIError

from app.accounts.models import User
from app.backups.models import Backup
from app.commands.lifetime import database, until_interrupted
from app.db import conninfo, upgrade
from app.errors import RecountError
from app.runtime import dumps
from app.settings import Settings
from app.studies.models import Study
from app.tables import metadata

_IN_EVERY_RELEASE = {"alembic_version", "users", "studies", "narratives", "codings"}


def back_up(file: Path) -> None:
    settings = Settings()
    with _attempt(f"{file} was not written") as stack:
        if file.exists():
            raise RecountError(f"{file} exists, and a backup never overwrites: choose a new name.")
        target = file.parent.resolve() / file.name
        scratch = tempfile.TemporaryDirectory(prefix=".recount-unfinished-", dir=target.parent)
        draft = Path(stack.enter_context(scratch), target.name)
        draft.touch(mode=0o600)
        url, engine = stack.enter_context(database(settings))
        with engine.connect() as connection:
            begun_at = connection.scalar(select(func.now()))
        dumps.write(settings, conninfo(url), draft)
        target.touch(mode=0o600, exist_ok=False)  # The name may have been taken meanwhile.
        try:
            draft.replace(target)
            with engine.begin() as connection:  # Only now, so that its time follows the snapshot.
                connection.execute(insert(Backup).values(path=str(target), begun_at=begun_at))
        except BaseException:
            target.unlink()  # No erasure could name it.
            raise
    print(f"Wrote {target}. It keeps participants who are erased later.", file=sys.stderr)


def restore(file: Path) -> None:
    settings = Settings()
    with _attempt(f"{file} was not restored") as stack:
        file.open("rb").close()
        source = file.resolve()
        made_at = _made_at(settings, source)
        _, engine = stack.enter_context(database(settings))
        with engine.begin() as connection:
            _make_room(connection, file)
            driver: Any = connection.connection.driver_connection
            dumps.load(settings, source, driver)
            upgrade(connection, str(file))  # In this transaction, so that a failure undoes both.
            _record_restored(connection, source, made_at)
    print(f"Restored {source}.", file=sys.stderr)


@contextmanager
def _attempt(failure: str) -> Iterator[ExitStack]:
    """Clean up after any failure or interruption, and report it in one sentence."""
    try:
        with until_interrupted() as stack:
            yield stack
            return
        cause = "the command was interrupted"
    except OSError as error:
        cause = str(error.strerror)
    except DBAPIError as error:
        cause = str(error.orig)
    except (dumps.DumpError, psycopg.Error) as error:
        cause = str(error)
    raise RecountError(f"{failure}: {cause.splitlines()[0]}.")  # Later lines can quote a row.


def _made_at(settings: Settings, file: Path) -> datetime:
    try:
        contents = dumps.contents(settings, file)
    except dumps.DumpError as error:
        raise RecountError(f"{file} is not a backup that this Recount reads: {error}.") from error
    if not contents.tables >= _IN_EVERY_RELEASE:
        raise RecountError(f"{file} is not a backup that Recount wrote.")
    return contents.made_at


def _make_room(connection: Connection, file: Path) -> None:
    """Drop Recount's tables, of which an older backup would replace only some."""
    connection.execute(text("LOCK users, studies IN SHARE MODE"))
    if connection.scalar(select(exists(User.id) | exists(Study.id))):
        raise RecountError(
            f"{file} was not restored: this database has accounts or studies, so point "
            "RECOUNT_HOME or RECOUNT_DATABASE_URL at a new one."
        )
    names = map(connection.dialect.identifier_preparer.quote, metadata.tables)
    connection.execute(text(f"DROP TABLE IF EXISTS {', '.join(names)} CASCADE"))


def _record_restored(connection: Connection, file: Path, made_at: datetime) -> None:
    """List the file itself. Its header predates its snapshot, so its newest row may be later."""
    newest = [
        select(func.max(table.c.created_at)).scalar_subquery()
        for table in metadata.tables.values()
        if "created_at" in table.c
    ]
    moment = func.greatest(made_at, *newest)
    row = {"path": str(file), "begun_at": moment, "created_at": moment}
    connection.execute(insert(Backup).values(row))
