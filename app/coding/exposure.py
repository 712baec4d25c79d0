"""What someone has seen of a narrative that could sway their coding of it.

It is kept apart from their coding, which may not exist yet or may be discarded.
"""

from collections.abc import Iterable

from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from app.coding.models import Coding, SuggestionView, TagView
from app.studies.models import Member


def note(
    db: Session, member: Member, what: type[SuggestionView | TagView], narrative_ids: Iterable[int]
) -> None:
    if rows := [{"narrative_id": key, "user_id": member.user_id} for key in set(narrative_ids)]:
        db.execute(insert(what).on_conflict_do_nothing(), rows)


def has_seen(db: Session, coding: Coding, what: type[SuggestionView | TagView]) -> bool:
    return db.get(what, (coding.narrative_id, coding.coder_id)) is not None
