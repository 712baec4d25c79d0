"""Alembic's entry point. Recount passes its connection; the `alembic` command finds its own."""

from alembic import context
from sqlalchemy import Connection

from app.db import connect
from app.runtime.postgres import database_url
from app.settings import Settings
from app.tables import metadata


def is_ours(name: str | None, kind: str, _: object) -> bool:
    return not (kind == "table" and name and name.startswith("procrastinate_"))


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, include_name=is_ours)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with database_url(Settings()) as url, connect(url).begin() as own:
        run(own)
