"""The database connection, its migrations, and what all tables share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from enum import Enum as PythonEnum
from functools import partial
from typing import Annotated, Any, ClassVar, TypeVar

import psycopg
from psycopg import sql
from sqlalchemy import (
    Connection,
    DateTime,
    Engine,
    Enum,
    ForeignKey,
    MetaData,
    Select,
    Text,
    create_engine,
    func,
    insert,
    select,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import DeclarativeBase, MappedColumn, Session, mapped_column

from app.errors import NotFoundError, RecountError
from app.paths import MIGRATIONS

POOL_SIZE = 16
_MIGRATION_LOCK = 0x7265636F756E74
T = TypeVar("T")

Key = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(server_default=func.now())]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: DateTime(timezone=True),
        dict[str, Any]: JSONB,
        # Stored as their values in plain strings, so that a new member needs no migration.
        PythonEnum: Enum(
            PythonEnum,
            native_enum=False,
            length=32,
            values_callable=lambda members: [member.value for member in members],
        ),
    }


def part_of(table: str, **options: Any) -> MappedColumn[Any]:
    """Declare the key of a row's owner, with which it is deleted."""
    options.setdefault("index", not options.get("primary_key"))
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def refers_to(table: str, **options: Any) -> MappedColumn[Any]:
    """Declare a key that keeps its target from being deleted, unless both go together."""
    key = ForeignKey(f"{table}.id", deferrable=True, initially="DEFERRED")
    return mapped_column(key, **{"index": True, **options})


def in_bin() -> MappedColumn[Any]:
    """Declare the key of the deletion that holds a row while it is out of its study."""
    return part_of("deletions", sort_order=1)


def conninfo(url: str) -> str:
    """Accept SQLAlchemy's spelling of a URL as well as libpq's."""
    return re.sub(r"^postgres(ql)?\+\w+://", "postgresql://", url)


def connect(url: str) -> Engine:
    return create_engine(
        "postgresql+psycopg://",
        creator=partial(psycopg.connect, conninfo(url), connect_timeout=10),
        pool_size=POOL_SIZE,
        pool_pre_ping=True,
        hide_parameters=True,  # They would put transcripts into logs.
    )


def migrate(engine: Engine) -> None:
    """Bring the database up to date. Processes that start together take turns."""
    try:
        with engine.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            upgrade(connection, "This database")
    except OperationalError as error:
        cause = str(error.orig).partition("\n")[0]
        raise RecountError(f"The database cannot be reached: {cause}") from error


def upgrade(connection: Connection, what: str, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise RecountError(f"{what} was written by a newer Recount: upgrade.") from error


def found(db: Session, query: Select[T], **parameters: Any) -> T:
    """Give a query's one row. The query holds the access rule, so no row means no access."""
    row = db.scalars(query, parameters).first()
    if row is None:
        raise NotFoundError
    return row


def count_rows(db: Session, query: Select[*tuple[Any, ...]]) -> int:
    return db.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0


def lock(db: Session, row: Base) -> None:
    """Hold a row until the transaction ends, so that changes to what it owns take turns."""
    db.flush()  # Refreshing would drop changes that are not written yet.
    db.refresh(row, with_for_update={"key_share": True})


def insert_all(db: Session, table: Any, rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Insert rows in bulk, and give their ids in the same order."""
    statement = insert(table.__table__).returning(table.id, sort_by_parameter_order=True)
    return list(db.scalars(statement, rows)) if rows else []


def copy_all(db: Session, table: Any, columns: str, rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows whose ids are not needed, with COPY, which is several times as fast."""
    connection: Any = db.connection().connection.driver_connection
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
        sql.Identifier(table.__tablename__),
        sql.SQL(", ").join(map(sql.Identifier, columns.split())),
    )
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row([cell.value if isinstance(cell, PythonEnum) else cell for cell in row])
