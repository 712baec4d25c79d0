"""Start a real `recount serve` on loopback, and use it as its pages do."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from uuid import uuid4

import httpx2

PATIENCE_SECONDS = 900


@contextmanager
def signed_in(home: str) -> Iterator[httpx2.Client]:
    env = os.environ | {"RECOUNT_HOME": home, "RECOUNT_DATABASE_URL": "", "RECOUNT_PUBLIC_URL": ""}
    command = [sys.executable, "-m", "app", "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.strip() for line in server.stderr or () if "/links/" in line)
            with httpx2.Client(base_url=link.partition("/links/")[0], timeout=120) as client:
                client.get(link)
                client.headers["X-CSRF-Token"] = client.cookies["recount_csrf"]
                client.post(link, data={"username": "benchmark", "password": uuid4().hex})
                yield client
        finally:
            server.terminate()


def new_study(client: httpx2.Client, name: str, codebook: str) -> str:
    created = client.post("/studies", data={"name": name, "codebook": codebook})
    return created.headers["location"].rpartition("/")[0]


def scored(client: httpx2.Client, study: str) -> httpx2.Response:
    for _ in range(PATIENCE_SECONDS * 5):
        if "<progress" not in (page := client.get(f"{study}/uploads/history")).text:
            if "not scored" in page.text:
                sys.exit(f"Scoring failed:\n{page.text}")
            return page
        time.sleep(0.2)
    sys.exit("Scoring did not finish.")


class Screen:
    """A coding screen as it stood when it was fetched, from which tags can be saved."""

    def __init__(self, client: httpx2.Client, path: str) -> None:
        self.path = path
        self._client = client
        page = client.get(path).text
        if not (script := re.search(r'id="coding-data">(.*?)</script>', page)):
            sys.exit(f"{path} is no coding screen:\n{page}")
        data = json.loads(script[1])
        self._revisions = count(data["revision"] + 1)
        first_codes = {code["speaker"]: code["id"] for code in reversed(data["codes"])}
        turns = re.findall(r'data-turn="(\d+)" data-role="(\w+)"', page)
        self.turns = [(int(turn), first_codes[role]) for turn, role in turns if role in first_codes]
        """The id of each turn that can be tagged, and of a code for it."""

    @classmethod
    def next_in(cls, client: httpx2.Client, study: str) -> "Screen":
        return cls(client, client.post(f"{study}/codings/next").headers["location"])

    def tag(self, turn: int, start: int, end: int) -> httpx2.Response:
        turn_id, code_id = self.turns[turn]
        mark = {
            "id": uuid4().hex,
            "turn_id": turn_id,
            "start": start,
            "end": end,
            "code_id": code_id,
        }
        edit = {"id": uuid4().hex, "revision": next(self._revisions), "added": [mark]}
        return self._client.post(f"{self.path}/edits", json=[edit])
