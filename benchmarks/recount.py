"""Start a real `recount serve` on loopback, and use it as its pages do."""

import json
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from html import unescape
from threading import Thread
from uuid import uuid4

import httpx2

PATIENCE_SECONDS = 900


@contextmanager
def signed_in(home: str) -> Iterator[httpx2.Client]:
    env = os.environ | {"RECOUNT_HOME": home, "RECOUNT_DATABASE_URL": "", "RECOUNT_PUBLIC_URL": ""}
    command = [sys.executable, "-m", "app", "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        relay = Thread(target=sys.stderr.writelines, args=[server.stderr])
        try:
            link = next(line.strip() for line in server.stderr or () if "/links/" in line)
            relay.start()
            with closing(join(link)) as client:
                yield client
        finally:
            server.terminate()
            if relay.is_alive():
                relay.join()


def join(link: str) -> httpx2.Client:
    """Make an account through a one-time link."""
    client = httpx2.Client(base_url=link.partition("/links/")[0], timeout=120)
    client.get(link)
    client.headers["X-CSRF-Token"] = client.cookies["recount_csrf"]
    client.post(link, data={"username": uuid4().hex[:8], "password": uuid4().hex})
    return client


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
        self._revision = data["revision"]
        codes = defaultdict(list)
        for code in data["codes"]:
            codes[code["speaker"]].append(code["id"])
        turns = re.findall(
            r'data-turn="(\d+)" data-role="(\w+)"(.*?)</div></div>\n', page, re.DOTALL
        )
        self.turns = [(int(turn), codes[role], html) for turn, role, html in turns if role in codes]
        """For each turn that can be tagged: its id, its codes' ids and its markup."""

    @classmethod
    def next_in(cls, client: httpx2.Client, study: str) -> "Screen":
        return cls(client, client.post(f"{study}/codings/next").headers["location"])

    def tag(self, turn: int, start: int, end: int) -> httpx2.Response:
        turn_id, codes, _ = self.turns[turn]
        return self._save([(turn_id, start, end, codes[0])])

    def tag_all(self, choose: Callable[[int], int]) -> None:
        """Tag every segment in one edit, with the code that `choose` picks from its length."""
        tags = [
            (turn_id, int(start), int(start) + size, codes[choose(size) % len(codes)])
            for turn_id, codes, html in self.turns
            for start, words in re.findall(r'data-start="(\d+)"[^>]*><p>(.*?)</p>', html, re.DOTALL)
            if (size := len(unescape(words)))
        ]
        self._save(tags).raise_for_status()

    def finish(self) -> None:
        self._client.post(f"{self.path}/done", data={"revision": self._revision})

    def _save(self, tags: list[tuple[int, int, int, int]]) -> httpx2.Response:
        self._revision += 1
        added = [
            {"id": uuid4().hex, "turn_id": turn_id, "start": start, "end": end, "code_id": code_id}
            for turn_id, start, end, code_id in tags
        ]
        edit = {"id": uuid4().hex, "revision": self._revision, "added": added}
        return self._client.post(f"{self.path}/edits", json=[edit])
