"""Upload, preview, import, and watch the scoring."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from app.core.formats.files import SUFFIXES
from app.interviews.models import Narrative, Readiness
from app.scoring import service as scoring
from app.studies.models import Study
from app.uploads import service
from app.uploads.forms import ABOUT, Files
from app.uploads.incoming import PASTED
from app.web.access import Db, Researcher
from app.web.pages import plural, render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}/uploads")


def _history(db: Session, study: Study, page: int) -> dict[str, Any]:
    progress = scoring.progress(db, study)
    return {"progress": progress, "page": paged(db, service.with_progress(study), page)}


def _preview(
    request: Request, db: Session, study: Study, files: Files, imported: str = ""
) -> Response:
    service.plan(db, study, list(files.values()))
    fixed: dict[str, Any] = {"about": ABOUT, "pasted": PASTED}
    return render(request, "uploads/preview.html", files=files, imported=imported, **fixed)


@router.get("")
def uploads_page(request: Request, db: Db, member: Researcher, page: PageNumber = 1) -> Response:
    history = _history(db, member.study, page)
    return render(request, "uploads/page.html", suffixes=SUFFIXES, **history)


@router.get("/history")
def history(request: Request, db: Db, member: Researcher, page: PageNumber = 1) -> Response:
    return render(request, "uploads/history.html", **_history(db, member.study, page))


@router.post("/preview")
def preview(request: Request, db: Db, member: Researcher, files: Files) -> Response:
    return _preview(request, db, member.study, files)


@router.post("")
def import_files(request: Request, db: Db, member: Researcher, files: Files) -> Response:
    count = service.store(db, member.study, member.user, list(files.values()))
    message = f"Imported {plural(count, 'narrative')}."
    if not any(file.reading.problem for file in files.values()):
        return saved(request, db, "uploads", message)
    # The bad files stay on the page, where they can be corrected and imported in turn.
    db.commit()
    response = _preview(request, db, member.study, files, message)
    response.headers["HX-Trigger"] = "imported"
    return response


@router.post("/retry")
def retry(request: Request, db: Db, member: Researcher) -> Response:
    scoring.queue(db, member.study, Narrative.readiness == Readiness.FAILED)
    return saved(request, db, "uploads", "Trying again.")
