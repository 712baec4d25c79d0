"""The coder's queue and the coding screen."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Request, Response

from app.codebooks import service as codebooks
from app.coding import edits, exposure, service, transcripts
from app.coding.blindness import headings_for
from app.coding.models import Status, SuggestionView
from app.coding.schemas import EditData, Place
from app.fields import Id, Line
from app.interviews.models import Readiness
from app.interviews.queries import heading, matching
from app.reliability import consensus, practice
from app.web.access import Coder, Db, Researcher
from app.web.pages import render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}/codings")


@router.get("")
def work_list(
    request: Request, db: Db, member: Coder, q: Line = "", page: PageNumber = 1
) -> Response:
    return render(
        request,
        "coding/list.html",
        page=paged(db, matching(service.work_list(member), q), page),
        q=q,
        counts=service.done_of_all(db, member),
        may_practise=db.execute(practice.offered(member).limit(1)).first() is not None,
    )


@router.post("")
def start(request: Request, db: Db, member: Coder, narrative_id: Annotated[Id, Form()]) -> Response:
    return saved(request, db, f"codings/{service.start(db, member, narrative_id).id}")


@router.post("/next")
def start_next(
    request: Request, db: Db, member: Coder, after: Annotated[Id, Form()] = 0
) -> Response:
    if coding := service.next_for(db, member, after):
        return saved(request, db, f"codings/{coding.id}")
    return saved(request, db, "codings", "No other narrative is waiting for you.")


@router.get("/{coding_id}")
def coding_screen(request: Request, db: Db, member: Coder, coding_id: Id) -> Response:
    study, coding = member.study, service.own(db, member, coding_id)
    narrative = heading(db, headings_for(member), coding.narrative_id)
    if narrative.readiness is not Readiness.READY:
        return render(request, "coding/waiting.html", narrative=narrative)
    codes = codebooks.codes_of(db, study)
    suggests = transcripts.may_suggest(db, study, narrative, coding)
    turns = transcripts.lay_out(
        db, narrative.id, codes, study.model_id if suggests else None, named=member.sees_names
    )
    if transcripts.note_offered(coding, turns):
        exposure.note(db, member, SuggestionView, [narrative.id])
    if editable := coding.status is not Status.DONE:
        coding.status = Status.IN_PROGRESS
        edits.note_activity(coding, None)
    data = {
        **transcripts.state(db, study, coding, editable=editable),
        "codes": transcripts.script_codes(codes),
        "place": edits.place_of(db, study, coding),
        # An id alone could come round again in another database at this address.
        "outbox": f"{coding.id}@{coding.created_at.timestamp()}",
        "sides": consensus.sides(db, study, coding) if editable and coding.sources else None,
    }
    response = render(
        request,
        "coding/screen.html",
        turns=turns,
        data=data,
        coding=coding,
        narrative=narrative,
        codes=codes,
        ratings=codebooks.as_codebook(study, codes, codebooks.ratings_of(db, study)).ratings,
        editable=editable,
        suggests=suggests and coding.assisted,
    )
    db.commit()
    return response


@router.get("/{coding_id}/state")
def current_state(db: Db, member: Coder, coding_id: Id) -> dict[str, Any]:
    return transcripts.state(db, member.study, service.own(db, member, coding_id), editable=True)


@router.post("/{coding_id}/edits")
def save_edits(
    db: Db,
    member: Coder,
    coding_id: Id,
    changes: Annotated[list[EditData], Body(min_length=1, max_length=100)],
) -> Response:
    """Answer 205 if the page has missed something, and should ask for the current state."""
    coding = service.own(db, member, coding_id)
    asked = [mark.code_id for edit in changes for mark in edit.added]
    edits.apply(db, member.study, coding, changes)
    db.commit()
    merged = asked != [mark.code_id for edit in changes for mark in edit.added]
    return Response(status_code=205 if merged or coding.revision != changes[-1].revision else 204)


@router.post("/{coding_id}/place", status_code=204)
def save_place(db: Db, member: Coder, coding_id: Id, place: Place) -> None:
    coding = service.own(db, member, coding_id)
    if coding.status is Status.IN_PROGRESS:
        edits.note_activity(coding, place)
    db.commit()


@router.post("/{coding_id}/done")
def finish(
    request: Request, db: Db, member: Coder, coding_id: Id, revision: Annotated[Id, Form()]
) -> Response:
    coding = service.own(db, member, coding_id)
    if coding.sources:
        consensus.require_settled(db, member.study, coding)
    service.finish(db, coding, revision)
    return saved(request, db, f"codings/{coding_id}")


@router.post("/{coding_id}/reopen")
def reopen(request: Request, db: Db, member: Coder, coding_id: Id) -> Response:
    service.reopen(db, member, service.own(db, member, coding_id))
    return saved(request, db, f"codings/{coding_id}")


@router.post("/{coding_id}/primary")
def make_primary(request: Request, db: Db, member: Researcher, coding_id: Id) -> Response:
    coding = service.make_primary(db, member.study, coding_id)
    return saved(request, db, f"narratives/{coding.narrative_id}", "That coding is now primary.")
