"""Headers, size limits and CSRF protection, for every request."""

import hmac

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import ForbiddenError

CSRF_COOKIE = "recount_csrf"
MAX_UPLOAD_BYTES = 250_000_000
MAX_FORM_BYTES = 2_000_000

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Limits request bodies, and adds the security headers to every response."""

    def __init__(self, app: ASGIApp) -> None:
        self._uploads = RequestBodyLimitMiddleware(app, MAX_UPLOAD_BYTES)
        self._others = RequestBodyLimitMiddleware(app, MAX_FORM_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                # Transcripts must not stay in the cache of a shared computer.
                static = path.startswith("/static/")
                headers.setdefault("Cache-Control", "no-cache" if static else "no-store")
            await send(message)

        app = self._uploads if path.endswith(("/uploads", "/uploads/preview")) else self._others
        await app(scope, receive, send_with_headers)


async def check_csrf(request: Request) -> None:
    """Refuse a change unless it repeats the token in our cookie, which only our pages know.

    Other programs on this host share our cookies whatever their port, so the browser's own word
    on where the request comes from is checked too.
    """
    if request.method in ("GET", "HEAD"):
        return
    sent = request.headers.get("X-CSRF-Token") or str((await request.form()).get("csrf", ""))
    expected = request.cookies.get(CSRF_COOKIE, "")
    foreign = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    if foreign or not expected or not hmac.compare_digest(sent.encode(), expected.encode()):
        raise ForbiddenError("This page has gone stale. Reload it, and try again.")
