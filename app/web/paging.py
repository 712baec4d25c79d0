"""Show long lists a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

SIZE = 50
PageNumber = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Page:
    rows: Sequence[Any]
    number: int
    last: int
    total: int


def paged(db: Session, query: Select[*tuple[Any, ...]], number: int) -> Page:
    total = db.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0
    last = max(1, ceil(total / SIZE))
    number = min(number, last)
    return Page(
        db.execute(query.limit(SIZE).offset((number - 1) * SIZE)).all(), number, last, total
    )
