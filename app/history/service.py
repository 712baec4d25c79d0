"""List a study's edits and corrections in the words that they were made on."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import cast, func, null, select, union_all
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.codebooks.models import Code
from app.codebooks.service import ratings_of
from app.coding.blindness import may_see_coding
from app.coding.models import Coding, Edit, Milestone
from app.coding.schemas import MarkData
from app.core.offsets import changes
from app.interviews.models import Correction, Narrative, Turn
from app.interviews.queries import Heading, Query, headings
from app.interviews.revisions import Revisions
from app.studies.models import Member, Study


class Change(NamedTuple):
    added: bool
    mark: MarkData
    code: Code | None
    """As it was chosen, even if it has been merged since."""
    words: str


class Event(NamedTuple):
    row: Any
    narrative: Heading
    changes: list[Change]
    ratings: list[tuple[str, int | None, int | None]]
    corrected: list[tuple[str, str]]


_FIELDS = (
    Edit.revision, Coding.purpose, Edit.added, Edit.removed, Edit.ratings, Edit.undoes,
    Milestone.status, Correction.before, Correction.after,
)  # fmt: skip


def _branch(table: Any, *tables: Any) -> Query:
    """Select one kind of event, with nulls for the fields that belong to other kinds."""
    own = (
        f if f.class_ in (table, *tables) else cast(null(), f.type).label(f.key) for f in _FIELDS
    )
    facts = (table.created_at, table.user_id, Narrative.id.label("narrative_id"))
    return select(*facts, *own).select_from(table)


def events(member: Member, narrative_id: int, user_id: int) -> Query:
    """Select edits, milestones and corrections, newest first. An id of 0 means any."""
    ours = [Narrative.study_id == member.study_id]
    if narrative_id:
        ours.append(Narrative.id == narrative_id)
    edits = _branch(Edit, Coding)
    milestones = _branch(Milestone, Coding)
    corrections = _branch(Correction)
    both = union_all(
        *(
            own.join(Coding).join(Narrative).where(*ours, may_see_coding(member))
            for own in (edits, milestones)
        ),
        corrections.join(Turn).join(Narrative).where(*ours),
    ).subquery()
    query = select(both, User.username).join(User, User.id == both.c.user_id)
    query = query.order_by(both.c.created_at.desc(), both.c.revision.desc())
    return query.where(User.id == user_id) if user_id else query


def describe(db: Session, study: Study, rows: Sequence[Any]) -> Iterator[Event]:
    listed = headings(study).where(Narrative.id.in_({row.narrative_id for row in rows}))
    narratives = {narrative.id: narrative for narrative in db.execute(listed)}
    turn_ids = list({m["turn_id"] for r in rows if r.revision for m in r.added + r.removed})
    texts = dict(db.execute(select(Turn.id, Turn.text).where(Turn.id == func.any(turn_ids))).all())
    revisions = Revisions(db, study, turn_ids)
    codes = {code.id: code for code in db.scalars(select(Code).filter_by(study_id=study.id))}
    scales = {str(r.id): r.name for r in ratings_of(db, study)}

    def change(added: bool, mark: MarkData) -> Change:
        text = revisions.text(mark.turn_id, mark.turn_revision, texts[mark.turn_id])
        words = text[mark.start : mark.end] or " ".join(text[mark.start :].split(maxsplit=4)[:4])
        return Change(added, mark, codes.get(mark.code_id or 0), words)

    for row in rows:
        if not row.revision:
            corrected = changes(row.before, row.after) if row.before else []
            yield Event(row, narratives[row.narrative_id], [], [], corrected)
            continue
        marks = [
            change(a, MarkData(**m))
            for a, own in ((False, row.removed), (True, row.added))
            for m in own
        ]
        rated = [
            (scales.get(key, "a removed rating"), old, new)
            for key, (old, new) in row.ratings.items()
        ]
        yield Event(row, narratives[row.narrative_id], marks, rated, [])
