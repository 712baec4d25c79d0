"""The web application."""

import asyncio

from fastapi import Depends, FastAPI, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy import Engine, select

from app.accounts.routes import router as accounts
from app.assignments.routes import router as assignments
from app.codebooks.routes import router as codebooks
from app.coding.routes import router as coding
from app.db import POOL_SIZE
from app.deletions.routes import router as deletions
from app.exports.routes import router as exports
from app.history.routes import router as history
from app.interviews.routes import router as interviews
from app.paths import STATIC
from app.reliability.routes import router as reliability
from app.results.routes import router as results
from app.search.routes import router as search
from app.studies.routes import router as studies
from app.uploads.routes import router as uploads
from app.web import bundle, problems
from app.web.access import Db
from app.web.security import Guard, check_csrf

ROUTERS = (
    coding, accounts, studies, codebooks, interviews, uploads, assignments, reliability,
    results, search, history, deletions, exports,
)  # fmt: skip
"""Routes are tried in order, so the one that saves a tag comes first."""


def create_app(engine: Engine, public_url: str | None = None) -> FastAPI:
    app = FastAPI(
        title="Recount",
        openapi_url=None,
        dependencies=[Depends(check_csrf)],
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.engine = engine
    app.state.connections = asyncio.Semaphore(POOL_SIZE)
    app.state.public_url = public_url
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(Guard)
    problems.install(app)

    @app.get(bundle.address())
    async def coding_script() -> Response:
        kept = {"Cache-Control": "max-age=31536000, immutable"}
        return Response(bundle.script(), media_type="text/javascript", headers=kept)

    app.mount("/static", StaticFiles(directory=STATIC))
    for router in ROUTERS:
        app.include_router(router)

    @app.get("/healthz", response_class=PlainTextResponse)
    def health(db: Db) -> str:
        db.execute(select(1))
        return "ok"

    return app
