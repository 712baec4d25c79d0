"""Managing cues, participants and narratives. Their figures are in `app.results`."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BeforeValidator

from app.fields import Id, Name
from app.interviews import corrections, service
from app.interviews.queries import heading, headings
from app.interviews.schemas import CueForm, Placement, TurnForm
from app.web.access import Db, Researcher
from app.web.pages import render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}")

Pseudonyms = Annotated[
    list[Name],
    BeforeValidator(lambda fields: [n for f in fields for n in f.splitlines() if n.strip()]),
    Form(),
]


@router.get("/cues")
def cues_page(request: Request, db: Db, member: Researcher, page: PageNumber = 1) -> Response:
    cues = paged(db, service.cues_with_uses(member.study), page)
    return render(request, "interviews/cues.html", page=cues)


@router.post("/cues")
def add_cue(
    request: Request, db: Db, member: Researcher, form: Annotated[CueForm, Form()]
) -> Response:
    service.add_cue(db, member.study, form)
    return saved(request, db, "cues", "The cue is added.")


@router.post("/cues/{cue_id}")
def change_cue(
    request: Request, db: Db, member: Researcher, cue_id: Id, form: Annotated[CueForm, Form()]
) -> Response:
    service.change_cue(db, member.study, cue_id, form)
    return saved(request, db, "cues", "The cue is saved.")


@router.post("/cues/{cue_id}/delete")
def delete_cue(request: Request, db: Db, member: Researcher, cue_id: Id) -> Response:
    service.delete_cue(db, member.study, cue_id)
    return saved(request, db, "cues", "The cue is deleted.")


@router.post("/participants")
def add_participants(
    request: Request, db: Db, member: Researcher, pseudonyms: Pseudonyms
) -> Response:
    service.add_participants(db, member.study, pseudonyms)
    return saved(request, db, "participants", "The participants are added.")


@router.post("/participants/{participant_id}")
def rename_participant(
    request: Request,
    db: Db,
    member: Researcher,
    participant_id: Id,
    pseudonym: Annotated[Name, Form()],
) -> Response:
    service.rename_participant(db, member.study, participant_id, pseudonym)
    return saved(request, db, f"participants/{participant_id}", "The participant is renamed.")


@router.post("/narratives/{narrative_id}")
def move_narrative(
    request: Request, db: Db, member: Researcher, narrative_id: Id, to: Annotated[Placement, Form()]
) -> Response:
    service.move_narrative(db, member.study, narrative_id, to)
    return saved(request, db, f"narratives/{narrative_id}", "The narrative is moved.")


@router.get("/turns/{turn_id}")
def correction_page(request: Request, db: Db, member: Researcher, turn_id: Id) -> Response:
    turn = corrections.turn_in(db, member.study, turn_id)
    narrative = heading(db, headings(member.study), turn.narrative_id)
    return render(request, "interviews/correct.html", turn=turn, narrative=narrative)


@router.post("/turns/{turn_id}")
def correct_turn(
    request: Request, db: Db, member: Researcher, turn_id: Id, form: Annotated[TurnForm, Form()]
) -> Response:
    turn = corrections.correct(db, member, turn_id, form.revision, form.text)
    return saved(
        request, db, f"narratives/{turn.narrative_id}#turn-{turn.id}", "The text is corrected."
    )
