"""The export page and its downloads."""

from fastapi import APIRouter, Request, Response

from app.exports import service
from app.web.access import Db, Researcher
from app.web.pages import csv_file, render

router = APIRouter(prefix="/studies/{study_id}/exports")


@router.get("")
def exports_page(request: Request, _: Researcher) -> Response:
    return render(request, "exports/page.html")


@router.get("/{table}.csv")
def download(db: Db, member: Researcher, table: service.Table) -> Response:
    db.rollback()
    # One snapshot for the whole file, while coders go on tagging.
    db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    columns, rows = service.table(db, member.study, table)
    return csv_file(member.study.name, table, list(columns), rows)
