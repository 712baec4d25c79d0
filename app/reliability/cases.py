"""Load narratives together with several codings of each, ready to be compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.codebooks.models import Code
from app.coding.models import INDEPENDENT, Coding, Cut, Purpose, Status, Tag
from app.coding.transcripts import code_ids_by_output
from app.core import alignment
from app.core.alignment import Span, Tagged
from app.core.totals import Figures, Tally
from app.interviews.models import Narrative, Turn
from app.interviews.queries import Heading, Query
from app.scoring.models import Prediction, Segment
from app.scoring.service import expected_of
from app.studies.models import Study

# No account can have these names: a no-break space does not survive in one.
MODEL = "the\xa0model"
CODERS = "the\xa0coders"
REFERENCE = "the\xa0reference"

COMPARABLE = (Coding.status == Status.DONE) & Coding.purpose.in_(INDEPENDENT)


@dataclass
class Pass:
    """What one coder, or the model, made of a narrative."""

    coder: str
    coder_id: int | None = None
    coding_id: int | None = None
    purpose: Purpose | None = None
    assisted: bool = False
    unblinded: bool = False
    finished_at: datetime | None = None
    ratings: dict[str, int] = field(default_factory=dict)
    tags: list[Tagged] = field(default_factory=list)
    cuts: list[tuple[int, int, bool]] = field(default_factory=list)
    """Turn id, offset, and whether it joins."""
    tally: Tally | None = None
    scores: Figures | None = None
    """Its totals and ratings, once a report has worked them out."""
    codes: list[tuple[int, ...]] = field(default_factory=list)
    """For each of the narrative's segments."""


@dataclass
class Case:
    narrative: Heading
    turns: dict[int, Row[*tuple[Any, ...]]] = field(default_factory=dict)
    segments: list[Span] = field(default_factory=list)
    """The proposed ones, of the speakers who have codes. They are the same for every coder."""
    passes: list[Pass] = field(default_factory=list)

    def words(self, span: Span | Tagged) -> str:
        return str(self.turns[span.turn_id].text[span.start : span.end])

    @cached_property
    def stretches(self) -> list[alignment.Stretch]:
        return list(alignment.stretches(self.segments, [one.tags for one in self.passes]))


def has_codings(which: ColumnElement[bool] = COMPARABLE, at_least: int = 2) -> ColumnElement[bool]:
    count = select(func.count()).where(Coding.narrative_id == Narrative.id, which)
    return count.correlate(Narrative).scalar_subquery() >= at_least


def load(
    db: Session, narratives: Query, codes: Sequence[Code], which: ColumnElement[bool]
) -> list[Case]:
    """Give some of `headings`, each with some of its codings, the primary one first.

    A narrative that is waiting to be cut into segments is left out.
    """
    cases = {narrative.id: Case(narrative) for narrative in db.execute(narratives)}
    ids = func.any(list(cases))
    ask = db.connection().execute
    coded = (Turn.narrative_id == ids, Turn.role.in_({code.speaker for code in codes}))
    owners = {}
    for turn in ask(
        select(Turn.id, Turn.narrative_id, Turn.role, Turn.phase, Turn.text, Turn.revision).where(
            *coded
        )
    ):
        owners[turn.id] = cases[turn.narrative_id]
        owners[turn.id].turns[turn.id] = turn
    spans = select(Segment.turn_id, Segment.start, Segment.end).join(Turn).where(*coded)
    for span in sorted(map(Span._make, ask(spans).all())):
        owners[span.turn_id].segments.append(span)

    passes: dict[int, Pass] = {}
    for narrative_id, *facts in ask(
        select(Coding.narrative_id, User.username, User.id, Coding.id, Coding.purpose)
        .add_columns(Coding.assisted, Coding.unblinded, Coding.finished_at, Coding.ratings)
        .join(User)
        .where(Coding.narrative_id == ids, which)
        .order_by(Coding.purpose != Purpose.PRIMARY, Coding.id)
    ):
        passes[facts[2]] = Pass(*facts)
        cases[narrative_id].passes.append(passes[facts[2]])
    theirs = func.any(list(passes))
    tags = select(Tag.coding_id, Tag.turn_id, Tag.start, Tag.end, Tag.code_id)
    for coding_id, *tag in ask(
        tags.where(Tag.coding_id == theirs).order_by(Tag.start, Tag.sequence)
    ).all():
        passes[coding_id].tags.append(Tagged._make(tag))
    cuts = select(Cut.coding_id, Cut.turn_id, Cut.start, Cut.joins).where(Cut.coding_id == theirs)
    for coding_id, turn_id, start, joins in ask(cuts):
        passes[coding_id].cuts.append((turn_id, start, joins))

    names = {code.id: code.name for code in codes}
    for case in cases.values():
        phases = {key: turn.phase for key, turn in case.turns.items()}
        for one in case.passes:
            counts: dict[str, Any] = defaultdict(Counter)
            for tagged in one.tags:
                counts[phases[tagged.turn_id]][names[tagged.code_id]] += 1
            one.tally = Tally(case.narrative.words, counts)
            one.codes = list(map(tuple, alignment.codes_by_segment(case.segments, one.tags)))
    return [case for case in cases.values() if case.segments]


def with_model(
    db: Session, study: Study, cases: Sequence[Case], codes: Sequence[Code]
) -> list[Case]:
    """Add the model as a last coder, and leave out the narratives that it has not scored."""
    expected = expected_of(db, study, [case.narrative.id for case in cases])
    code_of = code_ids_by_output(codes)
    suggested = {
        (turn_id, start): tuple(code_of[output] for output in outputs if output in code_of)
        for turn_id, start, outputs in db.connection()
        .execute(
            select(Segment.turn_id, Segment.start, Prediction.suggestion)
            .join_from(Segment, Prediction)
            .join(Turn)
            .where(
                Turn.narrative_id == func.any(list(expected)), Prediction.model_id == study.model_id
            )
        )
        .all()
    }
    scored = [case for case in cases if case.narrative.id in expected]
    for case in scored:
        tally = Tally(case.narrative.words, expected[case.narrative.id])
        found = [suggested.get(span[:2], ()) for span in case.segments]
        tags = [
            Tagged(*s, code) for s, own in zip(case.segments, found, strict=True) for code in own
        ]
        case.passes.append(Pass(MODEL, tally=tally, codes=found, tags=tags))
    return scored
