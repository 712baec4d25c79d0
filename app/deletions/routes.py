"""Every way of deleting, the bin that undoes them, and erasure."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.deletions import erasure, service
from app.fields import Id
from app.interviews.models import Narrative
from app.web.access import Db, Researcher
from app.web.pages import render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}")


def _binned(request: Request, db: Db, page: str, what: str) -> Response:
    return saved(request, db, page, f"{what} You can undo that in the Bin.")


@router.post("/codings/{coding_id}/delete")
def discard_coding(request: Request, db: Db, member: Researcher, coding_id: Id) -> Response:
    narrative_id = service.delete_coding(db, member, coding_id)
    return _binned(request, db, f"narratives/{narrative_id}", "The coding is discarded.")


@router.post("/narratives/{narrative_id}/delete")
def delete_narrative(request: Request, db: Db, member: Researcher, narrative_id: Id) -> Response:
    service.delete_narratives(db, member, Narrative.id == narrative_id)
    return _binned(request, db, "narratives", "The narrative is deleted.")


@router.post("/uploads/{upload_id}/delete")
def delete_upload(request: Request, db: Db, member: Researcher, upload_id: Id) -> Response:
    service.delete_narratives(db, member, Narrative.upload_id == upload_id)
    return _binned(request, db, "uploads", "The upload and its narratives are deleted.")


@router.post("/participants/{participant_id}/delete")
def delete_participant(
    request: Request, db: Db, member: Researcher, participant_id: Id
) -> Response:
    service.delete_participant(db, member, participant_id)
    return _binned(request, db, "participants", "The participant is deleted.")


@router.post("/codebook/{code_id}/merge")
def merge_code(
    request: Request, db: Db, member: Researcher, code_id: Id, into: Annotated[Id, Form()]
) -> Response:
    service.delete_code(db, member, code_id, into)
    return _binned(request, db, "codebook", "The codes are merged.")


@router.post("/codebook/{code_id}/delete")
def remove_code(request: Request, db: Db, member: Researcher, code_id: Id) -> Response:
    service.delete_code(db, member, code_id)
    return _binned(request, db, "codebook", "The code is removed.")


@router.post("/codebook/ratings/{rating_id}/delete")
def remove_rating(request: Request, db: Db, member: Researcher, rating_id: Id) -> Response:
    service.delete_rating(db, member, rating_id)
    return _binned(request, db, "codebook", "The rating is removed.")


@router.get("/bin")
def bin_page(request: Request, db: Db, member: Researcher, page: PageNumber = 1) -> Response:
    shown = paged(db, service.in_bin(member.study), page)
    return render(
        request, "deletions/bin.html", page=shown, erasures=erasure.of_study(db, member.study)
    )


@router.post("/bin/{deletion_id}/restore")
def restore(request: Request, db: Db, member: Researcher, deletion_id: Id) -> Response:
    service.restore(db, member.study, deletion_id)
    return saved(request, db, "bin", "It is back in the study.")


@router.post("/bin/{deletion_id}/delete")
def purge(request: Request, db: Db, member: Researcher, deletion_id: Id) -> Response:
    erasure.purge(db, member.study, deletion_id)
    return saved(request, db, "bin", "It is deleted for good.")


@router.get("/participants/{participant_id}/erase")
def erasure_page(request: Request, db: Db, member: Researcher, participant_id: Id) -> Response:
    person = erasure.participant(db, member.study, participant_id)
    return render(
        request,
        "deletions/erase.html",
        participant=person,
        narratives=erasure.count_narratives(db, member.study, person),
        copies=erasure.copies(db, member.study, person),
    )


@router.post("/participants/{participant_id}/erase")
def erase(
    request: Request, db: Db, member: Researcher, participant_id: Id, name: Annotated[str, Form()]
) -> Response:
    erasure.erase(db, member, participant_id, name)
    return saved(
        request, db, "bin", "The participant is erased. Copies outside Recount are listed below."
    )
