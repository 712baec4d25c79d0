"""Choose whose codings are compared."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.codebooks import service as codebooks
from app.codebooks.models import Code
from app.coding.blindness import headings_for, is_coding
from app.coding.models import Coding
from app.core.totals import Measures
from app.core.transcript import Role
from app.fields import Id, Line
from app.interviews.models import Narrative
from app.interviews.queries import headings
from app.reliability import cases
from app.reliability.cases import CODERS, COMPARABLE, Case
from app.reliability.report import Cell, Report
from app.studies.models import Member, Study


class Selection(BaseModel):
    coder: list[Id] = []
    """Two or more: the narratives that all of them coded. One: theirs, against their partners."""
    model: bool = False
    measure: Line = ""


def report_on(db: Session, study: Study, found: Sequence[Case], codes: Sequence[Code]) -> Report:
    book = codebooks.as_codebook(study, codes, codebooks.ratings_of(db, study))
    card = study.model.card if study.model else None
    return Report(found, codes, Measures.human(book), Measures.predicted(book, card))


def report(db: Session, study: Study, chosen: Selection) -> Report:
    codes = codebooks.codes_of(db, study)
    coders = set(chosen.coder)
    which = COMPARABLE & ~Coding.assisted if chosen.model else COMPARABLE
    theirs = which & Coding.coder_id.in_(coders) if coders else which
    narratives = headings(study).where(cases.has_codings(theirs, max(1, len(coders))))
    if chosen.model:
        found = cases.load(db, narratives, codes, theirs)
        for case in found if not coders else ():
            case.passes = [replace(case.passes[0], coder=CODERS)]
        found = cases.with_model(db, study, found, codes)
    else:
        narratives = narratives.where(cases.has_codings())
        found = cases.load(db, narratives, codes, theirs if len(coders) > 1 else which)
        for case in found if len(coders) == 1 else ():
            case.passes.sort(key=lambda one: one.coder_id not in coders)
    return report_on(db, study, found, codes)


def coders(db: Session, study: Study) -> Sequence[Row[*tuple[Any, ...]]]:
    """List those who have finished a coding, with how many and how many had suggestions."""
    return db.execute(
        select(User.id, User.username, func.count().filter(Coding.assisted).label("assisted"))
        .join_from(Coding, Narrative)
        .join(User)
        .where(Narrative.study_id == study.id, COMPARABLE)
        .group_by(User.id)
        .order_by(func.lower(User.username))
    ).all()


def disputes(db: Session, member: Member, shown: Report, role: Role, cell: Cell) -> list[Any]:
    """List the segments in one cell of the confusion matrix, but for those the member is coding."""
    open_to_them = headings_for(member).where(~is_coding(member))
    readable = set(db.scalars(open_to_them.with_only_columns(Narrative.id)))
    return [e for e in shown.cells(role) if e[-1] == cell and e[0].narrative.id in readable]
