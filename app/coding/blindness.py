"""What a member may see of narratives and of other people's codings, as parts of queries."""

from sqlalchemy import ColumnElement, exists, literal, or_, select, true
from sqlalchemy.orm import Session, aliased

from app.coding.models import Coding, Purpose, Status
from app.interviews.models import Narrative
from app.interviews.queries import Query, headings
from app.studies.models import Member

_own = aliased(Coding)


def has_coding(member: Member, *which: ColumnElement[bool]) -> ColumnElement[bool]:
    """Tell whether the member has a coding of the query's narrative."""
    theirs = exists().where(_own.narrative_id == Narrative.id, _own.coder_id == member.user_id)
    return theirs.where(*which).correlate(Narrative)


def is_coding(member: Member) -> ColumnElement[bool]:
    """Tell whether the member has yet to finish a coding of their own of the query's narrative."""
    return has_coding(member, _own.status != Status.DONE, _own.purpose != Purpose.CONSENSUS)


def is_at_work_on(db: Session, member: Member, narrative_id: int) -> bool:
    return bool(db.scalar(select(is_coding(member)).where(Narrative.id == narrative_id)))


def may_see_coding(member: Member) -> ColumnElement[bool]:
    """A coder sees their own. A researcher sees all, but for narratives that they are coding."""
    own = Coding.coder_id == member.user_id
    return or_(own, ~is_coding(member)) if member.researches else own


def headings_for(member: Member) -> Query:
    """Select the narratives that a member may read, under the names that they may know."""
    readable = true() if member.may_choose else has_coding(member)
    return masked(member, headings(member.study).where(readable))


def masked(member: Member, query: Query) -> Query:
    """Take out of `headings` the names that could tell a coder a participant's group."""
    if member.sees_names:
        return query
    hidden: dict[str, ColumnElement[str]] = {
        "interview": query.selected_columns.alias,
        **dict.fromkeys(("participant", "sitting", "condition"), literal("")),
    }
    return query.with_only_columns(
        *(hidden.get(name, column).label(name) for name, column in query.selected_columns.items())
    )
