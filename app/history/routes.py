"""The history page."""

from fastapi import APIRouter, Request, Response

from app.fields import Id
from app.history import service
from app.studies import members
from app.web.access import Db, Researcher
from app.web.pages import render
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}/history")


@router.get("")
def history_page(
    request: Request,
    db: Db,
    member: Researcher,
    narrative_id: Id = 0,
    user_id: Id = 0,
    page: PageNumber = 1,
) -> Response:
    shown = paged(db, service.events(member, narrative_id, user_id), page)
    return render(
        request,
        "history/page.html",
        page=shown,
        events=list(service.describe(db, member.study, shown.rows)),
        narrative_id=narrative_id,
        user_id=user_id,
        team=members.of_study(db, member.study),
    )
