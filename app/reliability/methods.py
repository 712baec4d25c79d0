"""The methods paragraph, with only such remarks as the study's records bear out."""

from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.core.statistics.methods import methods_paragraph
from app.interviews.models import HAS_TEXT, Narrative
from app.reliability.cases import CODERS, MODEL
from app.reliability.report import Report
from app.studies.models import Member, Rank, Study


def paragraph(db: Session, study: Study, report: Report) -> str:
    book = report.human.codebook
    totals = {}
    for name in (*(book.groups or book.headline), *(scale.column for scale in book.ratings[:1])):
        if count := len(report.rows(name)):
            label = name.replace("rating_", "rated ").replace("_", " ")
            totals[label + f" (n = {count:,})" * (count < len(report.cases))] = report.totals[name]
    return methods_paragraph(
        coders=len(report.coders),
        narratives=len(report.cases),
        totals=totals,
        segments={
            f"the {study.word_for(r)}'s {study.unit}s": report.agreement(r) for r in report.roles
        },
        remarks=[*_on_the_sample(db, study, report), *_on_the_coders(db, study, report)],
    ) + (
        f" Two coders agreed on a {study.unit} if they gave it the same set of codes, "
        "however they had split it and however often they gave each."
    )


def _on_the_sample(db: Session, study: Study, report: Report) -> Iterator[str]:
    counts = select(func.count(), func.count().filter(Narrative.double_coded.is_(True)))
    told = counts.where(Narrative.study_id == study.id, HAS_TEXT)
    total, drawn = db.execute(told).one()
    share = (
        f"This is {len(report.cases) / (total or 1):.0%} of the study's narratives (N = {total:,})"
    )
    at_random = drawn < total and all(case.narrative.double_coded for case in report.cases)
    if not at_random or MODEL in report.coders:
        yield f"{share}."
    elif drawn == len(report.cases):
        yield f"{share}, drawn at random within each condition."
    else:
        yield f"{share}, and part of a sample of {drawn:,} that was drawn at random."
    fewest, most = (pick(len(case.passes) for case in report.cases) for pick in (min, max))
    if fewest < len(report.coders):
        number = f"{fewest} to {most}" if fewest < most else fewest
        yield f"Each narrative had {number} of the coders, in varying combinations."


def _on_the_coders(db: Session, study: Study, report: Report) -> Iterator[str]:
    people = [one for case in report.cases for one in case.passes if one.coder != MODEL]
    coders = {one.coder_id for one in people}
    if MODEL in report.coders and study.model:
        yield (
            f"One of the coders was a model ({study.model.name}), whose totals are expected "
            "counts; it was compared only with codings made without its suggestions."
        )
        if CODERS in report.coders and len(coders) > 1:
            yield f"The other stands for {len(coders)} people, one a narrative, taken as one coder."
        return
    # A researcher could have read the tags in an export, which leaves no trace.
    confined = select(Member.user_id).filter_by(study_id=study.id, rank=Rank.CODER)
    if unblinded := sum(one.unblinded for one in people):
        yield f"In {unblinded:,} of {len(people):,} codings, the coder had seen another's codes."
    elif coders <= set(db.scalars(confined)):
        yield "The coders were blind to each other's codes."
    if assisted := sum(one.assisted for one in people):
        yield f"In {assisted:,} of {len(people):,} codings, a model had suggested codes."
