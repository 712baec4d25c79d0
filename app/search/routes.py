"""The search page, and the list of notes and flags."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Form, Query, Request, Response

from app.codebooks.service import codes_of
from app.fields import Id
from app.search import notes, service
from app.search.service import Wanted
from app.studies import members
from app.web.access import Coder, Db, Researcher
from app.web.pages import render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}")


@router.get("/search")
def search_page(
    request: Request, db: Db, member: Coder, wanted: Annotated[Wanted, Query()]
) -> Response:
    asked = wanted.q or wanted.code or wanted.coder
    page = paged(db, service.query(member, wanted), max(1, wanted.page)) if asked else None
    return render(
        request,
        "search/page.html",
        wanted=wanted,
        page=page,
        hits=list(service.hits(db, member, wanted, page.rows)) if page else [],
        codes=codes_of(db, member.study),
        team=members.of_study(db, member.study) if member.researches else [],
    )


@router.get("/notes")
def notes_page(request: Request, db: Db, member: Coder, page: PageNumber = 1) -> Response:
    return render(request, "search/notes.html", page=paged(db, notes.query(member), page))


@router.post("/codings/{coding_id}/flags")
def resolve_flag(
    request: Request, db: Db, member: Researcher, coding_id: Id, note_id: Annotated[UUID, Form()]
) -> Response:
    notes.resolve(db, member.study, coding_id, note_id)
    return saved(request, db, "notes", "The flag is down.")
