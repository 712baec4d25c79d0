"""People who use the app over HTTP, as its pages do."""

import json
import re
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from sqlalchemy.orm import Session

from app.accounts import links
from app.commands import worker
from app.main import create_app
from tests.samples import EPISODE, from_csv

PASSWORD = "a long password"


class Person:
    def __init__(self, app, study=""):
        self.app, self.study = app, study
        self.http = TestClient(app, follow_redirects=False)
        self.http.get("/sign-in")

    def get(self, path):
        return self.http.get(path if path.startswith("/") else f"{self.study}/{path}")

    def attempt(self, path, files=None, json=None, **data):
        path = path if path.startswith("/") else f"{self.study}/{path}"
        headers = {"X-CSRF-Token": self.http.cookies["recount_csrf"]}
        return self.http.post(path, data=data or None, files=files, json=json, headers=headers)

    def post(self, path, **arguments):
        response = self.attempt(path, **arguments)
        assert response.status_code < 400, response.text
        return response

    def refusal(self, path, **arguments):
        response = self.attempt(path, **arguments)
        assert 400 <= response.status_code < 500
        return response.text

    def create_study(self, codebook="autobiographical", **form):
        response = self.post("/studies", name="Study", codebook=codebook, **form)
        self.study = response.headers["location"].rpartition("/")[0]

    def link(self, path, **form):
        return re.search(r"/links/[\w-]+", self.post(path, **form).text)[0]

    def invite(self, name, rank="coder"):
        other = Person(self.app, self.study)
        other.post(self.link("invitations", rank=rank), username=name, password=PASSWORD)
        return other

    def upload(self, files, to="uploads", **form):
        parts = [("files", (name, text)) for name, text in files.items()]
        return self.post(to, files=parts, **form)

    def export(self, table):
        return from_csv(self.get(f"exports/{table}.csv").content)

    def code_id(self, name):
        page = self.get("codebook").text
        return int(re.search(rf'codebook/(\d+)" aria-label="Edit {re.escape(name)}"', page)[1])

    def open(self, narrative_id=1):
        return Screen(self, self.post("codings", narrative_id=narrative_id).headers["location"])


class Screen:
    """A coding screen, without the browser."""

    def __init__(self, person, path):
        self.person, self.path = person, path
        self.html = person.get(path).text
        self.data = json.loads(re.search(r'id="coding-data">(.*?)</script>', self.html)[1])
        self.turns = [int(turn) for turn in re.findall(r'data-turn="(\d+)"', self.html)]
        self.revision = self.data["revision"]

    def edit(self, label, turn=-1, start=0, end=4, **mark):
        code_id = next(code["id"] for code in self.data["codes"] if code["label"] == label)
        span = {"turn_id": self.turns[turn], "start": start, "end": end}
        added = {"id": str(uuid4()), **span, "code_id": code_id, **mark}
        return {"id": str(uuid4()), "revision": self.revision + 1, "added": [added]}

    def send(self, edit):
        return self.person.attempt(f"{self.path}/edits", json=[edit])

    def tag(self, *labels, **mark):
        for label in labels:
            response = self.send(self.edit(label, **mark))
            assert response.status_code == 204, response.text
            self.revision += 1
        return self

    def finish(self):
        self.person.post(f"{self.path}/done", revision=self.revision)


@pytest.fixture
def app(engine):
    return create_app(engine)


@pytest.fixture
def work(url, engine):
    """Run a real worker until the queue is empty."""
    return lambda: worker.run(url, engine, wait=False, install_signal_handlers=False)


@pytest.fixture
def stranger(app):
    return Person(app)


@pytest.fixture
def owner(app, engine):
    """The administrator, with an empty memory study."""
    with Session(engine) as db, db.begin():
        link = links.first_account(db)
    person = Person(app)
    person.post(link, username="owner", password=PASSWORD)
    person.create_study()
    return person


@pytest.fixture
def scored(owner, work):
    """The owner, once their study has two scored narratives of one participant."""
    text = f"Cue: harbour\nI: Go on.\nP: {EPISODE}\nCue: boat\nI: And?\nP: We sailed at noon."
    owner.upload({"P1.txt": text})
    work()
    return owner
