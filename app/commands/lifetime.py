"""Start and stop what the long-running commands need."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from sqlalchemy import Engine

from app import db
from app.runtime.postgres import database_url
from app.settings import Settings

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def until_interrupted() -> Iterator[ExitStack]:
    """Treat every request to stop as Ctrl-C, and let no second one cut the cleaning up short."""
    for stop in _STOPS:
        if stop is not signal.SIGHUP or signal.getsignal(stop) is not signal.SIG_IGN:  # nohup
            signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            yield stack
        finally:
            for stop in _STOPS:
                signal.signal(stop, signal.SIG_IGN)


@contextmanager
def database(settings: Settings) -> Iterator[tuple[str, Engine]]:
    """Give the URL and an engine of a running, migrated database."""
    with database_url(settings) as url:
        engine = db.connect(url)
        try:
            db.migrate(engine)
            yield url, engine
        finally:
            engine.dispose()
