"""A real PostgreSQL for the whole run, and a freshly migrated database for each test."""

import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from hypothesis import settings
from sqlalchemy.orm import Session

from app import db as database
from app.commands import worker
from app.runtime.postgres import database_url
from app.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BROWSER = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
NO_BROWSER = "NO BROWSER: the browser tests did not run. Install Chromium, or set CHROMIUM to it."
_numbers = itertools.count()


def pytest_terminal_summary(terminalreporter):
    if not BROWSER:
        terminalreporter.write_sep("!", NO_BROWSER, red=True, bold=True)


@pytest.fixture(scope="session")
def new_home(request, tmp_path_factory):
    """Make empty data folders, which share their downloads with earlier runs."""

    def make():
        home = tmp_path_factory.mktemp("home")
        for name in ("programs", "pipelines"):
            (home / name).symlink_to(request.config.cache.mkdir(name))
        return home

    return make


@pytest.fixture(scope="session", autouse=True)
def home(new_home):
    """Keep every test away from the user's own data and settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("RECOUNT_")]:
            patch.delenv(name)
        patch.setenv("RECOUNT_HOME", str(new_home()))
        yield


def _create(server, name, template):
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return server.replace("/postgres?", f"/{name}?")


@pytest.fixture(scope="session")
def postgres(home):
    with database_url(Settings()) as server:
        engine = database.connect(_create(server, "migrated", "template0"))
        database.migrate(engine)
        engine.dispose()
        yield server


@pytest.fixture
def url(postgres):
    name = f"test_{next(_numbers)}"
    yield _create(postgres, name, "migrated")
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def engine(url):
    engine = database.connect(url)
    yield engine
    engine.dispose()


@pytest.fixture
def db(engine):
    with Session(engine) as session:
        yield session


@pytest.fixture
def work(url, engine):
    """Run a real worker until the queue is empty, in a thread, since Playwright has a loop here."""

    def run():
        with ThreadPoolExecutor(1) as thread:
            thread.submit(
                worker.run, url, engine, wait=False, install_signal_handlers=False
            ).result()

    return run
