"""The codebook's pages. Coders may read it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.codebooks import service
from app.codebooks.schemas import CodeForm, GroupName
from app.core.codebook import COLOURS
from app.fields import Id
from app.studies.models import Rank
from app.web.access import Coder, Db, Researcher
from app.web.pages import render, saved

router = APIRouter(prefix="/studies/{study_id}/codebook")


@router.get("")
def codebook_page(request: Request, db: Db, member: Coder) -> Response:
    codes = service.codes_of(db, member.study)
    uses = service.uses(db, codes) if member.rank.covers(Rank.RESEARCHER) else {}
    return render(request, "codebooks/list.html", codes=codes, uses=uses)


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


@router.post("/{code_id}/merge")
def merge_code(
    request: Request, db: Db, member: Researcher, code_id: Id, into: Annotated[Id, Form()]
) -> Response:
    service.merge(db, member.study, code_id, into)
    return saved(request, db, "codebook", "The codes are merged.")


@router.post("/{code_id}/delete")
def remove_code(request: Request, db: Db, member: Researcher, code_id: Id) -> Response:
    service.remove(db, member.study, code_id)
    return saved(request, db, "codebook", "The code is removed.")
