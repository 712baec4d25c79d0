"""Show long lists a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import Select
from sqlalchemy.orm import Session

from app.db import count_rows

SIZE = 50
PageNumber = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Page:
    rows: Sequence[Any]
    number: int
    last: int
    total: int


def paged(db: Session, query: Select[*tuple[Any, ...]], number: int) -> Page:
    total = count_rows(db, query)
    return _page(total, number, lambda skip: db.execute(query.limit(SIZE).offset(skip)).all())


def paged_list(rows: Sequence[Any], number: int) -> Page:
    return _page(len(rows), number, lambda skip: rows[skip : skip + SIZE])


def _page(total: int, number: int, fetch: Callable[[int], Sequence[Any]]) -> Page:
    last = max(1, ceil(total / SIZE))
    number = min(number, last)
    return Page(fetch((number - 1) * SIZE), number, last, total)
