"""One narrative's codings side by side, for those who may see them."""

from sqlalchemy.orm import Session

from app.codebooks.service import codes_of
from app.coding import service as coding
from app.coding.blindness import headings_for, is_coding
from app.coding.models import Purpose, Status
from app.errors import NotFoundError
from app.interviews.models import Narrative
from app.reliability import cases, practice, service
from app.reliability.cases import COMPARABLE
from app.reliability.report import Report
from app.studies.models import Member


def of_narrative(db: Session, member: Member, narrative_id: int) -> Report:
    """Compare the finished codings, unless the member is still at work on one."""
    codes = codes_of(db, member.study)
    one = headings_for(member).where(Narrative.id == narrative_id, ~is_coding(member))
    if not (found := cases.load(db, one.where(cases.has_codings()), codes, COMPARABLE)):
        raise NotFoundError("There is no finished coding that you may compare this with yet.")
    return service.report_on(db, member.study, found, codes)


def of_own(db: Session, member: Member, coding_id: int) -> Report:
    """Show a coder what their finished coding may be compared with."""
    own = coding.own(db, member, coding_id)
    if own.status is Status.DONE and own.purpose is Purpose.PRACTICE:
        whole = practice.report(db, member, member.user_id)
        report = whole.over([case for case in whole.cases if case.narrative.id == own.narrative_id])
        if not report.cases:
            raise NotFoundError("This narrative has no reference coding at the moment.")
    elif own.status is Status.DONE and member.study.shares_codings:
        report = of_narrative(db, member, own.narrative_id)
    else:
        raise NotFoundError
    return report
