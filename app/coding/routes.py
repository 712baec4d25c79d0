"""The coder's work list and the coding screen."""

from typing import Annotated

from fastapi import APIRouter, Body, Form, Request, Response

from app.codebooks import service as codebooks
from app.coding import edits, service, transcripts
from app.coding.models import Status
from app.coding.schemas import EditData
from app.fields import Id, Line
from app.interviews.models import Readiness
from app.interviews.queries import heading, matching
from app.web.access import Coder, Db, Researcher
from app.web.pages import render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}/codings")


@router.get("")
def work_list(
    request: Request, db: Db, member: Coder, q: Line = "", page: PageNumber = 1
) -> Response:
    rows = paged(db, matching(service.work_list(member), q), page)
    return render(request, "coding/list.html", page=rows, q=q)


@router.post("")
def start(request: Request, db: Db, member: Coder, narrative_id: Annotated[Id, Form()]) -> Response:
    return saved(request, db, f"codings/{service.start(db, member, narrative_id).id}")


@router.post("/next")
def start_next(request: Request, db: Db, member: Coder) -> Response:
    if coding := service.next_for(db, member):
        return saved(request, db, f"codings/{coding.id}")
    return saved(request, db, "codings", "No narrative is waiting for a coder.")


@router.get("/{coding_id}")
def coding_screen(request: Request, db: Db, member: Coder, coding_id: Id) -> Response:
    coding = service.own(db, member, coding_id)
    narrative = heading(db, member.study, coding.narrative_id)
    if narrative.readiness is not Readiness.READY:
        return render(request, "coding/waiting.html", narrative=narrative)
    codes = codebooks.codes_of(db, member.study)
    editable = coding.status is Status.IN_PROGRESS
    response = render(
        request,
        "coding/screen.html",
        turns=transcripts.for_coder(db, member.study, coding, codes),
        data=transcripts.script_data(db, member.study, coding, codes, editable=editable),
        coding=coding,
        narrative=narrative,
        codes=codes,
        editable=editable,
    )
    db.commit()
    return response


@router.post("/{coding_id}/edits", status_code=204)
def save_edits(
    db: Db, member: Coder, coding_id: Id, changes: Annotated[list[EditData], Body(max_length=100)]
) -> None:
    edits.apply(db, member.study_id, service.own(db, member, coding_id), changes)
    db.commit()


@router.post("/{coding_id}/done")
def finish(
    request: Request, db: Db, member: Coder, coding_id: Id, revision: Annotated[Id, Form()]
) -> Response:
    service.finish(db, service.own(db, member, coding_id), revision)
    return saved(request, db, f"codings/{coding_id}")


@router.post("/{coding_id}/reopen")
def reopen(request: Request, db: Db, member: Coder, coding_id: Id) -> Response:
    service.reopen(service.own(db, member, coding_id))
    return saved(request, db, f"codings/{coding_id}")


@router.post("/{coding_id}/primary")
def make_primary(request: Request, db: Db, member: Researcher, coding_id: Id) -> Response:
    coding = service.make_primary(db, member.study, coding_id)
    return saved(request, db, f"narratives/{coding.narrative_id}", "That coding now counts.")


@router.post("/{coding_id}/delete")
def discard(request: Request, db: Db, member: Researcher, coding_id: Id) -> Response:
    coding = service.discard(db, member.study, coding_id)
    return saved(request, db, f"narratives/{coding.narrative_id}", "The coding is discarded.")
