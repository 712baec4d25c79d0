"""A study's tables, as columns and a stream of rows."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.codebooks.service import codes_of
from app.coding.models import Coding, Tag
from app.coding.service import IS_FINAL
from app.core.formats.delimited import Row
from app.core.transcript import Phase
from app.interviews.models import Turn
from app.interviews.queries import headings
from app.results.service import participants, results
from app.results.tables import NAMES, Tables
from app.studies.models import Study

TAG_COLUMNS = (
    *NAMES, "turn", "speaker", "role", "phase", "start", "end", "text", "code", "group",
    "coder", "origin", "purpose", "status", "final", "suggestions_shown",
)  # fmt: skip
_NARRATIVES_A_QUERY = 200


class Table(StrEnum):
    TAGS = "tags"
    NARRATIVES = "narratives"
    PHASES = "phases"
    PARTICIPANTS = "participants"


def table(db: Session, study: Study, which: Table) -> tuple[Iterable[str], Iterable[Row]]:
    if which is Table.TAGS:
        return TAG_COLUMNS, _tags(db, study)
    tables = Tables.of(db, study)
    found = results(db, study, db.execute(headings(study)).all())
    if which is Table.NARRATIVES:
        return tables.narrative(None), map(tables.narrative, found)
    if which is Table.PHASES:
        rows = (row for result in found for row in tables.phases(result))
        return tables.phase(None, Phase.FREE_RECALL), rows
    interviewed = {result.narrative.participant_id for result in found}
    absent = [
        tables.sitting([]) | {"participant": participant.pseudonym}
        for participant in db.execute(participants(study))
        if participant.id not in interviewed
    ]
    return tables.sitting([]), chain(tables.sittings(found), absent)


def _tags(db: Session, study: Study) -> Iterator[Row]:
    """Give every coder's tags in reading order, a few narratives at a time."""
    codes = {code.id: {"code": code.name, "group": code.group} for code in codes_of(db, study)}
    narratives = db.execute(headings(study)).all()
    for first in range(0, len(narratives), _NARRATIVES_A_QUERY):
        batch = {n.id: n._asdict() for n in narratives[first : first + _NARRATIVES_A_QUERY]}
        codings = {
            row.id: batch[row.narrative_id] | row._asdict()
            for row in db.execute(
                select(Coding.id, Coding.narrative_id, Coding.purpose, Coding.status)
                .add_columns(User.username.label("coder"), IS_FINAL.label("final"))
                .add_columns(Coding.assisted.label("suggestions_shown"))
                .join(User)
                .where(Coding.narrative_id.in_(batch))
            )
        }
        turns = {
            row.id: row._asdict()
            for row in db.execute(
                select(Turn.id, (Turn.position + 1).label("turn"), Turn.speaker, Turn.role)
                .add_columns(Turn.phase, Turn.text)
                .where(
                    Turn.narrative_id.in_({coding["narrative_id"] for coding in codings.values()})
                )
            )
        }
        for coding_id, turn_id, start, end, code_id, origin in db.execute(
            select(Tag.coding_id, Tag.turn_id, Tag.start, Tag.end, Tag.code_id, Tag.origin)
            .join(Turn)
            .where(Tag.coding_id == func.any(list(codings)))
            .order_by(Turn.narrative_id, Tag.coding_id, Turn.position, Tag.start, Tag.sequence)
        ):
            turn = turns[turn_id]
            own = {"start": start, "end": end, "text": turn["text"][start:end], "origin": origin}
            yield {**codings[coding_id], **turn, **codes[code_id], **own}
