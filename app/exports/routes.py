"""The export page and its downloads."""

from itertools import chain
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from app.core.formats import delimited
from app.exports import service
from app.web.access import Db, Researcher
from app.web.pages import render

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
    filename = quote(f"{member.study.name[:80]} {table}.csv", safe="")
    return StreamingResponse(
        chain([delimited.BOM], delimited.write(list(columns), rows)),
        media_type="text/csv; charset=utf-8",
        headers={
            "Content-Disposition": f"attachment; filename={table}.csv; filename*=UTF-8''{filename}"
        },
    )
