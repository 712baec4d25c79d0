"""Find words and tags, within what a member may see."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Row, and_, func, or_, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.codebooks.models import Code
from app.coding.blindness import headings_for, may_see_coding
from app.coding.models import Coding, Tag
from app.core.phrases import pattern
from app.fields import Id, Line
from app.interviews.models import Narrative, Turn
from app.interviews.queries import Query
from app.studies.models import Member

MOST_IN_A_TURN = 20


class Wanted(BaseModel):
    q: Line = ""
    code: Id = 0
    coder: Id = 0
    page: Id = 1


class Hit(NamedTuple):
    row: Row[*tuple[Any, ...]]
    start: int
    end: int
    tags: list[Any]
    """The tags on these words that the member may see."""


def with_turns(member: Member) -> Query:
    """Select the turns that a member may read, each with their own coding of it, if any."""
    own = select(func.min(Coding.id)).filter_by(narrative_id=Narrative.id, coder_id=member.user_id)
    return (
        headings_for(member)
        .join(Turn, Turn.narrative_id == Narrative.id)
        .add_columns(Turn.id.label("turn_id"), Turn.role, Turn.text)
        .add_columns(own.correlate(Narrative).scalar_subquery().label("own_coding"))
        .order_by(Turn.position)
    )


def with_marks(member: Member, table: Any) -> Query:
    """Select the tags or notes that a member may see, each in its turn."""
    return (
        with_turns(member)
        .join(table, table.turn_id == Turn.id)
        .join(Coding, and_(Coding.id == table.coding_id, Coding.narrative_id == Narrative.id))
        .join(User, User.id == Coding.coder_id)
        .where(may_see_coding(member))
        .add_columns(table.start, table.end, User.username, Coding.purpose, table.coding_id)
        .order_by(table.start, table.coding_id)
    )


def query(member: Member, wanted: Wanted) -> Query:
    """Select the turns that hold a phrase or, if a code or coder is named, the tags that do."""
    holds = Turn.text.regexp_match(pattern(wanted.q))
    if not (wanted.code or wanted.coder):
        return with_turns(member).where(holds)
    found = with_marks(member, Tag).add_columns(Tag.code_id).order_by(Tag.sequence)
    if wanted.q:
        words = func.substr(Turn.text, Tag.start + 1, Tag.end - Tag.start)
        found = found.where(words.regexp_match(pattern(wanted.q)))
    if wanted.code:
        family = select(Code.id).where(or_(Code.id == wanted.code, Code.parent_id == wanted.code))
        found = found.where(Tag.code_id.in_(family))
    return found.where(Coding.coder_id == wanted.coder) if wanted.coder else found


def hits(db: Session, member: Member, wanted: Wanted, rows: Sequence[Any]) -> Iterator[Hit]:
    """Turn a page of `query` into places in the text."""
    if wanted.code or wanted.coder:
        yield from (Hit(row, row.start, row.end, [row]) for row in rows)
        return
    tags = defaultdict(list)
    near = with_marks(member, Tag).where(Turn.id.in_([row.turn_id for row in rows]))
    shown = (Tag.turn_id, Tag.start, Tag.end, Tag.code_id, User.username, Coding.purpose)
    for tag in db.execute(near.with_only_columns(*shown).order_by(Tag.sequence)):
        tags[tag.turn_id].append(tag)
    for row in rows:
        for match in islice(re.finditer(pattern(wanted.q), row.text), MOST_IN_A_TURN):
            on_it = [
                t for t in tags[row.turn_id] if t.start < match.end() and match.start() < t.end
            ]
            yield Hit(row, *match.span(), on_it)
