"""Queue work for the workers."""

from collections.abc import Iterable
from typing import Any

import procrastinate
from sqlalchemy.orm import Session

_queue = procrastinate.App(connector=procrastinate.SyncPsycopgConnector())


def defer(db: Session, task: str, jobs: Iterable[dict[str, Any]]) -> None:
    """Queue jobs inside the session's transaction: they exist if and only if it commits."""
    connection = db.connection().connection.driver_connection
    _queue.configure_task(task, connection=connection).batch_defer(*jobs)
