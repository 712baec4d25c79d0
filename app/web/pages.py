"""Render templates, and redirect after a change."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import Any
from urllib.parse import quote, unquote, urljoin

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sqlalchemy.orm import Session

from app.accounts.service import SHORTEST_PASSWORD, new_token
from app.core.formats import delimited
from app.core.totals import words_in
from app.paths import TEMPLATES
from app.web import bundle
from app.web.security import CSRF_COOKIE

_MESSAGE_COOKIE = "recount_message"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _figure(value: float | None, digits: int = 1) -> str:
    return (
        "–" if value is None else str(value) if isinstance(value, int) else f"{value:z.{digits}f}"
    )


def _duration(seconds: float | None) -> str:
    if not seconds:
        return "–"
    hours, minutes = divmod(round(seconds / 60), 60)
    return (
        f"{hours} h {minutes} min"
        if hours
        else f"{minutes} min"
        if seconds >= 90
        else f"{seconds:.0f} s"
    )


def _moment(when: datetime | None, seconds: bool = False) -> str:
    return when.astimezone().strftime(f"%Y-%m-%d %H:%M{':%S' * seconds} %Z") if when else "–"


_templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "plural": plural,
    "figure": _figure,
    "duration": _duration,
    "moment": _moment,
    "words": words_in,
    "spaced": lambda name: str(name).replace("_", " "),
}
_templates.globals |= {"SHORTEST_PASSWORD": SHORTEST_PASSWORD, "coding_script": bundle.address}


def is_scripted(request: Request) -> bool:
    """Tell whether one of our scripts asks, and will put the answer into its page."""
    return "HX-Request" in request.headers or "X-CSRF-Token" in request.headers


def render(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    member = getattr(request.state, "member", None)
    csrf = request.cookies.get(CSRF_COOKIE) or new_token()
    message = "" if is_scripted(request) else unquote(request.cookies.get(_MESSAGE_COOKIE, ""))
    shared = {
        "request": request,
        "csrf": csrf,
        "message": message,
        "user": getattr(request.state, "user", None),
        "member": member,
        "study": member.study if member else None,
        "home": f"/studies/{member.study_id}" if member else "",
    }
    response = HTMLResponse(_templates.get_template(template).render(shared | context), status)
    if csrf != request.cookies.get(CSRF_COOKIE):
        set_cookie(request, response, CSRF_COOKIE, csrf, timedelta(days=365))
    if message:
        response.delete_cookie(_MESSAGE_COOKIE)
    return response


def redirect(request: Request, path: str, message: str = "") -> Response:
    response: Response = RedirectResponse(path, 303)
    if "HX-Request" in request.headers:
        response = Response(status_code=204, headers={"HX-Redirect": path})
    if message:
        set_cookie(request, response, _MESSAGE_COOKIE, quote(message), timedelta(minutes=1))
    return response


def saved(request: Request, db: Session, page: str, message: str = "") -> Response:
    """Commit a change, and go on to one of the study's pages."""
    db.commit()
    return redirect(request, urljoin(f"/studies/{request.state.member.study_id}/", page), message)


def csv_file(
    study: str, name: str, columns: Sequence[str], rows: Iterable[delimited.Row]
) -> Response:
    filename = quote(f"{study[:80]} {name}.csv", safe="")
    return StreamingResponse(
        chain([delimited.BOM], delimited.write(columns, rows)),
        media_type="text/csv; charset=utf-8",
        headers={
            "Content-Disposition": f"attachment; filename={name}.csv; filename*=UTF-8''{filename}"
        },
    )


def show_link(request: Request, path: str, purpose: str) -> Response:
    link = _address(request) + path
    return render(request, "accounts/new_link.html", link=link, purpose=purpose)


def set_cookie(
    request: Request, response: Response, name: str, value: str, life: timedelta
) -> None:
    secure = _address(request).startswith("https:")
    response.set_cookie(name, value, int(life.total_seconds()), httponly=True, secure=secure)


def _address(request: Request) -> str:
    return str(request.app.state.public_url or request.base_url).rstrip("/")
