"""`recount serve` and `recount reset-password`."""

import gc
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from sqlalchemy.orm import Session

from app.accounts import links
from app.accounts import service as accounts
from app.commands.lifetime import database, until_interrupted
from app.demo.service import add_demos
from app.errors import RecountError
from app.main import create_app
from app.settings import Settings


def serve(host: str, port: int, *, demo: bool, with_worker: bool) -> None:
    settings = Settings()
    with until_interrupted() as stack:
        listener = stack.enter_context(_listen(host, port))
        url, engine = stack.enter_context(database(settings))
        with Session(engine) as db, db.begin():
            if demo:
                add_demos(db)
            first_account = links.first_account(db)
        if with_worker:
            stack.enter_context(_worker(url))
        config = uvicorn.Config(
            create_app(engine, settings.public_url),
            log_level="warning",
            access_log=False,  # It would record one-time links.
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = (settings.public_url or f"http://{shown}:{listener.getsockname()[1]}").rstrip("/")
        print(f"Recount is at {address}  (Ctrl-C stops it)", file=sys.stderr)
        if first_account:
            print(
                f"Create the first account here, once:\n{address}{first_account}", file=sys.stderr
            )
        gc.freeze()  # Or a full collection walks all that was imported, in someone's request.
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise RecountError(
            f"Cannot listen on {host}:{port} ({cause}). Try --host or --port."
        ) from error


@contextmanager
def _worker(url: str) -> Iterator[None]:
    """Keep a worker running. It stops when its input closes, so it never outlives us."""
    read_end, write_end = os.pipe()
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "app", "worker", "--attached"],
                env=os.environ | {"RECOUNT_DATABASE_URL": url},
                stdin=read_end,
                start_new_session=True,
            )
            process.wait()
            stopping.wait(2)

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(write_end)
        supervisor.join()
        os.close(read_end)


def print_reset_link(username: str) -> None:
    settings = Settings()
    with database(settings) as (_, engine), Session(engine) as db, db.begin():
        user = accounts.named(db, username)
        if user is None:
            raise RecountError(f"There is no account “{username}”.")
        print(
            (settings.public_url or "http://127.0.0.1:8000").rstrip("/")
            + links.reset(db, user, None)
        )
