"""People who use the app over HTTP, as its pages do."""

import json
import re
from html import unescape
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from sqlalchemy.orm import Session

from app.accounts import links
from app.main import create_app
from tests.samples import EPISODE, as_csv, from_csv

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

    def text(self, path):
        """Give a page's words, without its markup."""
        response = self.get(path)
        assert response.status_code == 200, response.text
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())

    def open(self, narrative_id=1, way="codings"):
        return Screen(self, self.post(way, narrative_id=narrative_id).headers["location"])

    def code(self, narrative_id, labels):
        """Finish a coding with a label a segment. `+` stacks, and `-` leaves it untagged."""
        return self.open(narrative_id).tag_each(labels).finish()


class Screen:
    """A coding screen, without the browser."""

    def __init__(self, person, path):
        self.person, self.path = person, path
        self.html = person.get(path).text
        self.data = json.loads(re.search(r'id="coding-data">(.*?)</script>', self.html)[1])
        self.turns = [int(turn) for turn in re.findall(r'data-turn="(\d+)"', self.html)]
        self.revision = self.data["revision"]
        self.segments = [
            {"turn_id": int(turn), "start": int(start), "end": int(start) + len(unescape(words))}
            for turn, body in re.findall(r'"(\d+)" data-role="participant"(.*)', self.html)
            for start, words in re.findall(r'data-start="(\d+)"[^>]*><p>(.*?)</p>', body)
        ]
        """The participant's proposed ones."""

    def edit(self, label, turn=-1, start=0, end=4, **mark):
        code_id = (
            {code["label"]: code["id"] for code in self.data["codes"]}[label] if label else None
        )
        span = {"turn_id": self.turns[turn], "start": start, "end": end}
        added = {"id": str(uuid4()), **span, "code_id": code_id, **mark}
        return {"id": str(uuid4()), "revision": self.revision + 1, "added": [added]}

    def send(self, edit):
        return self.person.attempt(f"{self.path}/edits", json=[edit])

    def tag(self, *labels, **mark):
        for label in labels:
            self.save(self.edit(label, **mark))
        return self

    def save(self, edit):
        response = self.send(edit)
        assert response.status_code == 204, response.text
        self.revision += 1
        return self

    def tag_each(self, labels):
        for segment, stack in zip(self.segments, labels.split(), strict=False):
            self.tag(*stack.strip("-").replace("+", " ").split(), **segment)
        return self

    def note(self, text):
        return self.tag(None, text=text, flagged=True)

    def rate(self, value, rating=1):
        return self.save(
            {"id": str(uuid4()), "revision": self.revision + 1, "ratings": {rating: value}}
        )

    def finish(self):
        self.person.post(f"{self.path}/done", revision=self.revision)
        return self


@pytest.fixture
def app(engine):
    return create_app(engine)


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


@pytest.fixture
def small(owner, work):
    """The owner, once P1 to P4 have each told one narrative of three segments."""
    rows = [
        [f"P{n}", "a trip", f"We drove {n} miles. It rained all day. Dogs like cars."]
        for n in "1234"
    ]
    owner.upload({"trips.csv": as_csv([["participant", "cue", "text"], *rows])})
    work()
    return owner
