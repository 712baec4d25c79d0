"""The codebook's pages. Coders may read it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.codebooks import ratings, service
from app.codebooks.schemas import CodeForm, GroupName, RatingForm
from app.core.codebook import COLOURS
from app.fields import Id
from app.web.access import Coder, Db, Researcher
from app.web.pages import render, saved

router = APIRouter(prefix="/studies/{study_id}/codebook")


@router.get("")
def codebook_page(request: Request, db: Db, member: Coder) -> Response:
    codes = service.codes_of(db, member.study)
    uses = service.uses(db, codes) if member.researches else {}
    return render(
        request,
        "codebooks/list.html",
        codes=codes,
        uses=uses,
        ratings=service.ratings_of(db, member.study),
    )


@router.get("/new")
def new_code_page(request: Request, db: Db, member: Researcher) -> Response:
    codes = service.codes_of(db, member.study)
    return render(request, "codebooks/code.html", codes=codes, code=None, colours=COLOURS)


@router.post("/new")
def add_code(
    request: Request, db: Db, member: Researcher, form: Annotated[CodeForm, Form()]
) -> Response:
    service.save(db, member.study, None, form)
    return saved(request, db, "codebook", f"{form.name} is added.")


@router.post("/groups")
def rename_group(
    request: Request,
    db: Db,
    member: Researcher,
    old: Annotated[GroupName, Form()],
    new: Annotated[GroupName, Form()],
) -> Response:
    service.rename_group(db, member.study, old, new)
    return saved(request, db, "codebook", "The group is renamed.")


@router.post("/ratings")
def add_rating(
    request: Request, db: Db, member: Researcher, form: Annotated[RatingForm, Form()]
) -> Response:
    ratings.save(db, member.study, None, form)
    return saved(request, db, "codebook", f"{form.name} is added.")


@router.post("/ratings/{rating_id}")
def change_rating(
    request: Request, db: Db, member: Researcher, rating_id: Id, form: Annotated[RatingForm, Form()]
) -> Response:
    ratings.save(db, member.study, rating_id, form)
    return saved(request, db, "codebook", f"{form.name} is saved.")


@router.get("/{code_id}")
def code_page(request: Request, db: Db, member: Researcher, code_id: Id) -> Response:
    codes = service.codes_of(db, member.study)
    code = service.pick(codes, code_id)
    used = service.uses(db, [code]).get(code.id, 0)
    return render(
        request, "codebooks/code.html", codes=codes, code=code, colours=COLOURS, used=used
    )


@router.post("/{code_id}")
def change_code(
    request: Request, db: Db, member: Researcher, code_id: Id, form: Annotated[CodeForm, Form()]
) -> Response:
    service.save(db, member.study, code_id, form)
    return saved(request, db, "codebook", f"{form.name} is saved.")
