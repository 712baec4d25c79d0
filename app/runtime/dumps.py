"""Write and read PostgreSQL's custom-format dumps."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from app.errors import RecountError
from app.runtime.postgres import program
from app.settings import Settings

# Commands for psql alone, and a setting that servers before 17 refuse.
_SKIPPED = (b"\\restrict ", b"\\unrestrict ", b"SET transaction_timeout ")


class DumpError(RecountError):
    """The message is the cause as pg_dump or pg_restore gave it."""


@dataclass(frozen=True)
class Contents:
    tables: set[str]
    made_at: datetime


def write(settings: Settings, url: str, file: Path) -> None:
    place: dict[str, Any] = conninfo_to_dict(url)
    # Every user of the machine can read a command line.
    secret = {"PGPASSWORD": place.pop("password")} if "password" in place else {}
    options = ("--format=custom", "--encoding=UTF8", "--no-password", f"--file={file}")
    with _output(settings, "pg_dump", *options, f"--dbname={make_conninfo(**place)}", **secret):
        pass


def contents(settings: Settings, file: Path) -> Contents:
    with _output(settings, "pg_restore", "--list", str(file)) as lines:
        listing = b"".join(lines).decode(errors="replace")
    started = datetime.fromisoformat(re.findall(r"Archive created at (\S+ \S+)", listing)[0])
    made_at = started.replace(tzinfo=UTC) + timedelta(seconds=1)  # The header rounds down.
    return Contents(set(re.findall(r" TABLE DATA \S+ (\S+)", listing)), made_at)


def load(settings: Settings, file: Path, connection: psycopg.Connection[Any]) -> None:
    """Run a dump in the caller's transaction, which pg_restore's own connection could not join."""
    options = ("--clean", "--if-exists", "--no-owner", "--no-privileges", "--no-tablespaces")
    statements: list[bytes] = []
    with _output(settings, "pg_restore", *options, "--file=-", str(file)) as lines:
        for line in lines:
            if line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n"):
                connection.execute(b"".join(statements))
                statements.clear()
                with connection.cursor().copy(line) as copy:
                    for row in takewhile(b"\\.\n".__ne__, lines):
                        copy.write(row)
            elif not line.startswith(_SKIPPED):
                statements.append(line)
    connection.execute(b"".join(statements))
    connection.execute("RESET ALL")  # A dump empties the search path.


@contextmanager
def _output(settings: Settings, name: str, *options: str, **env: str) -> Iterator[Iterator[bytes]]:
    """Give a program's lines as they come, and raise at the end if it failed."""
    with subprocess.Popen(
        [program(settings, name), *options],
        env=os.environ | env | {"LC_ALL": "C", "TZ": "UTC"},  # A header's time names no zone.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            yield iter(process.stdout or ())
            complaint = process.communicate()[1].decode(errors="replace")
        finally:
            process.kill()
    if process.returncode:
        causes = re.findall(r"error: (.*)", complaint)
        raise DumpError(causes[0] if causes else f"{name} was stopped")
