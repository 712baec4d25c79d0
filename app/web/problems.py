"""Turn errors into an answer that a person can act on."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from sqlalchemy.exc import IntegrityError, OperationalError
from starlette.exceptions import HTTPException

from app.errors import NotFoundError, RecountError
from app.web.access import SignedOutError
from app.web.pages import is_scripted, redirect, render
from app.web.security import MAX_UPLOAD_BYTES

_HTTP = {
    404: str(NotFoundError()),
    413: f"That is too much at once. Upload up to {MAX_UPLOAD_BYTES // 10**6} MB at a time.",
}


def _answer(request: Request, status: int, message: str) -> Response:
    """A script shows the bare message beside its form, which keeps what was typed."""
    if is_scripted(request):
        return PlainTextResponse(message, status)
    request.state.user = request.state.member = None  # Their session has been rolled back.
    return render(request, "problem.html", status, problem=message)


def install(app: FastAPI) -> None:
    @app.exception_handler(RecountError)
    def refused(request: Request, error: RecountError) -> Response:
        if isinstance(error, SignedOutError) and request.method == "GET":
            then = request.url.path if not is_scripted(request) else "/"
            return redirect(request, "/sign-in" if then == "/" else f"/sign-in?then={then}")
        return _answer(request, error.status, str(error))

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if first["loc"][0] == "path":
            return _answer(request, 404, _HTTP[404])
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "form")
        cause = first["msg"].removeprefix("Value error, ").replace("String should", "it should")
        if first["type"] == "int_parsing":
            cause = "it should be a whole number"
        return _answer(request, 422, f"Check the {field.replace('_', ' ')}: {cause.lower()}.")

    @app.exception_handler(HTTPException)
    def unserved(request: Request, error: HTTPException) -> Response:
        return _answer(request, error.status_code, _HTTP.get(error.status_code, error.detail))

    @app.exception_handler(IntegrityError)
    def overtaken(request: Request, _: IntegrityError) -> Response:
        return _answer(request, 409, "Someone changed this at the same moment. Reload, and retry.")

    @app.exception_handler(OperationalError)
    def unavailable(request: Request, _: OperationalError) -> Response:
        return _answer(request, 503, "The database is not answering. Nothing was changed.")
