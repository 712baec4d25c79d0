"""The embedded PostgreSQL: the first Recount process starts it, and the last one stops it."""

import fcntl
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg
from filelock import FileLock

from app.errors import RecountError
from app.runtime import conda
from app.settings import Settings

MAJOR = 17
_PATIENCE_SECONDS = 120


@contextmanager
def database_url(settings: Settings) -> Iterator[str]:
    """Give the URL of the configured database, or else keep the embedded one running."""
    if settings.database_url:
        yield settings.database_url
        return
    cluster = Cluster(settings)
    # The kernel drops a killed process's lock, so the count of users is always true.
    with (cluster.folder / "users.lock").open("a") as users:
        changing = FileLock(cluster.folder / "start.lock")
        try:
            with changing:
                fcntl.flock(users, fcntl.LOCK_SH)
                url = cluster.start()
            yield url
        finally:
            with changing, suppress(BlockingIOError):
                fcntl.flock(users, fcntl.LOCK_UN)
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                cluster.stop()
                fcntl.flock(users, fcntl.LOCK_UN)


def program(settings: Settings, name: str) -> Path:
    """Give one of PostgreSQL's programs, installing them if need be."""
    # As root the server runs under a stand-in, which cannot enter root's home.
    folder = Path("/var/cache/recount") if os.geteuid() == 0 else settings.folder("programs")
    prefix = folder / f"postgresql-{MAJOR}"
    umask = os.umask(0o022)  # The stand-in has to read the programs.
    try:
        folder.mkdir(parents=True, exist_ok=True)
        conda.install(f"postgresql {MAJOR}.*", prefix)
    finally:
        os.umask(umask)
    return prefix / "bin" / name


class Cluster:
    """One data folder, served on a private Unix socket and never on a network port."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.folder = settings.folder("database")
        self._data = self.folder / "data"
        self._log = self.folder / "postgres.log"
        self._password = self.folder / "password"
        self._child: subprocess.Popen[bytes] | None = None
        # PostgreSQL refuses to run as root.
        self._stand_in = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    def start(self) -> str:
        if url := self._url_if_ready():
            return url
        server = program(self._settings, "postgres")
        if not self._data.exists():
            self._initialise(program(self._settings, "initdb"))
        deadline = time.monotonic() + _PATIENCE_SECONDS
        # After a crash, an old backend can hold the data folder for a moment.
        for pause in (0, 0.5, 1, 2, 4):
            time.sleep(pause)
            sockets = Path(tempfile.mkdtemp(prefix="recount-", dir="/tmp"))  # At most 93 bytes.
            self._hand_over(sockets)
            self._child = self._spawn(
                server,
                self._data,
                *("-k", str(sockets), "-h", "", "-p", "5432"),
                # A failed statement can hold transcript text.
                *("-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse"),
                *("-c", "jit=off"),
            )
            while self._child.poll() is None and time.monotonic() < deadline:
                if url := self._url_if_ready():
                    return url
                time.sleep(0.02)
            shutil.rmtree(sockets)
        raise RecountError(f"PostgreSQL did not start. {self._log} says why.")

    def stop(self) -> None:
        """Shut the server down. Without an answer from it, its process id is not to be trusted."""
        state = self._state()
        if self._child and self._child.poll() is None:
            self._child.send_signal(signal.SIGINT)
            self._child.wait()
        elif state and self._url_if_ready():
            os.kill(state[0], signal.SIGINT)
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while self._state() and time.monotonic() < deadline:
                time.sleep(0.02)
        if state:
            with suppress(OSError):
                state[1].rmdir()

    def _state(self) -> tuple[int, Path] | None:
        """Read the server's process id and socket folder, if it has written them."""
        with suppress(FileNotFoundError, IndexError):
            lines = (self._data / "postmaster.pid").read_text().splitlines()
            if lines[4]:
                return int(lines[0]), Path(lines[4])
        return None

    def _url_if_ready(self) -> str | None:
        if state := self._state():
            password, host = self._password.read_text(), quote(str(state[1]), safe="")
            # After a reboot, the old socket folder's name is free for anyone to take.
            options = f"host={host}&port=5432&require_auth=scram-sha-256"
            url = f"postgresql://recount:{password}@/postgres?{options}"
            with suppress(psycopg.OperationalError), psycopg.connect(url, connect_timeout=5):
                return url
        return None

    def _initialise(self, initdb: Path) -> None:
        fresh = Path(tempfile.mkdtemp(dir=self.folder))
        self._hand_over(fresh)
        self._password.touch(mode=0o600)
        self._password.write_text(secrets.token_hex(24))
        with tempfile.NamedTemporaryFile(dir="/tmp") as copy:
            shutil.copyfile(self._password, copy.name)
            self._hand_over(Path(copy.name))
            options = ("-U", "recount", "--auth=scram-sha-256", f"--pwfile={copy.name}")
            if self._spawn(initdb, fresh, *options, "-E", "UTF8", "--no-locale", "-k").wait():
                shutil.rmtree(fresh)
                raise RecountError(f"The database could not be created. {self._log} says why.")
        fresh.rename(self._data)

    def _hand_over(self, path: Path) -> None:
        if self._stand_in:
            os.chown(path, self._stand_in.pw_uid, self._stand_in.pw_gid)

    def _spawn(self, command: Path, data: Path, *options: str) -> subprocess.Popen[bytes]:
        account: dict[str, Any] = {}
        if who := self._stand_in:
            account = {"user": who.pw_uid, "group": who.pw_gid, "extra_groups": []}
        # The stand-in inherits its place in the data folder, but could not walk there.
        place = "/proc/self/cwd" if self._stand_in else str(data)
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [command, "-D", place, *options],
                cwd=data,
                env={"LC_ALL": "C", "TZ": "UTC", "PATH": os.defpath},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C must reach its clients first.
                **account,
            )
