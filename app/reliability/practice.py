"""Practice: a coder codes a narrative that has a reference coding, and sees the differences."""

from dataclasses import replace

from sqlalchemy import and_, or_, update
from sqlalchemy.orm import Session

from app.codebooks.service import codes_of
from app.coding import service as coding
from app.coding.blindness import has_coding, masked
from app.coding.models import Coding, Purpose, Status
from app.errors import RecountError
from app.interviews.queries import Query, headings
from app.reliability import cases, service
from app.reliability.cases import REFERENCE
from app.reliability.report import Report
from app.studies.models import Member, Study

_IS_REFERENCE = and_(Coding.is_reference, Coding.status == Status.DONE)


def set_reference(db: Session, study: Study, coding_id: int, wanted: bool) -> Coding:
    chosen = coding.held(db, study, coding_id)
    if wanted and (chosen.status is not Status.DONE or chosen.purpose is Purpose.PRACTICE):
        raise RecountError("A reference must be a finished coding that is not itself practice.")
    db.execute(
        update(Coding).filter_by(narrative_id=chosen.narrative_id).values(is_reference=False)
    )
    chosen.is_reference = wanted
    return chosen


def offered(member: Member) -> Query:
    """Select the narratives that have a reference, and that the member has not had."""
    new = headings(member.study).where(cases.has_codings(_IS_REFERENCE, 1), ~has_coding(member))
    return masked(member, new)


def start(db: Session, member: Member) -> Coding:
    narrative = db.execute(offered(member).limit(1)).first()
    if narrative is None:
        raise RecountError("You have had every narrative that has a reference coding.")
    return coding.coding_for(db, member, narrative.id, Purpose.PRACTICE)


def report(db: Session, viewer: Member, coder_id: int) -> Report:
    """Compare a coder's finished practice with the references, in the order it was done."""
    practised = and_(
        Coding.purpose == Purpose.PRACTICE,
        Coding.status == Status.DONE,
        Coding.coder_id == coder_id,
    )
    which, codes = or_(practised, _IS_REFERENCE), codes_of(db, viewer.study)
    narratives = masked(viewer, headings(viewer.study).where(cases.has_codings(which)))
    found = cases.load(db, narratives, codes, which)
    for case in found:
        reference, own = sorted(case.passes, key=lambda one: one.purpose is Purpose.PRACTICE)[-2:]
        case.passes = [own, replace(reference, coder=REFERENCE)]
    found.sort(key=lambda case: case.passes[0].coding_id or 0)
    return service.report_on(db, viewer.study, found, codes)
