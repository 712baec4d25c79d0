"""The progress page, where narratives are assigned."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.assignments import draws, service
from app.assignments.schemas import Assignment
from app.coding import service as coding
from app.fields import Id, Percent
from app.results.tables import NAMES
from app.search import notes
from app.studies import members
from app.web.access import Db, Researcher
from app.web.pages import csv_file, plural, render, saved
from app.web.paging import PageNumber, paged

router = APIRouter(prefix="/studies/{study_id}/assignments")


@router.get("")
def progress_page(request: Request, db: Db, member: Researcher, page: PageNumber = 1) -> Response:
    study = member.study
    return render(
        request,
        "assignments/page.html",
        team=members.of_study(db, study),
        progress=service.progress(db, study),
        needs=service.needs(db, study),
        check_sample=draws.check_sample(db, study),
        draws=paged(db, draws.of_study(study), page),
        last_percent=draws.last_double_percent(db, study),
        flags=notes.count_flags(db, member),
    )


@router.post("")
def assign(
    request: Request, db: Db, member: Researcher, form: Annotated[Assignment, Form()]
) -> Response:
    shares = service.assign(db, member.study, form)
    firsts = sum(share.first for share in shares)
    message = f"Assigned {firsts} primary and {plural(len(shares) - firsts, 'second coding')}."
    if left := len(service.needs(db, member.study)):
        message += (
            f" For {plural(left, 'narrative')}, tick another coder: each of these has it already, "
            "has practised on it or has seen its tags."
        )
    return saved(request, db, "assignments", message)


@router.post("/one")
def assign_one(
    request: Request,
    db: Db,
    member: Researcher,
    narrative_id: Annotated[Id, Form()],
    coder_id: Annotated[Id, Form()],
) -> Response:
    coding.coding_for(db, members.one(db, member.study_id, coder_id), narrative_id)
    return saved(request, db, f"narratives/{narrative_id}", "It is in their queue.")


@router.post("/coders/{user_id}/delete")
def take_back(request: Request, db: Db, member: Researcher, user_id: Id) -> Response:
    members.one(db, member.study_id, user_id)
    count = service.take_back(db, member.study, user_id)
    return saved(request, db, "assignments", f"{plural(count, 'narrative')} can be assigned again.")


@router.post("/check-sample")
def set_check_sample(
    request: Request, db: Db, member: Researcher, percent: Annotated[Percent, Form()]
) -> Response:
    draws.set_check_percent(db, member.study, percent)
    return saved(request, db, "assignments", f"The check sample is {percent}% of participants.")


@router.get("/draws/{draw_id}.csv")
def download_draw(db: Db, member: Researcher, draw_id: Id) -> Response:
    rows = draws.record(db, member.study, draw_id)
    columns = [name for name in (*NAMES, "chosen") if not rows or name in rows[0]]
    return csv_file(member.study.name, f"draw-{draw_id}", columns, rows)
