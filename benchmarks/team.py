"""Have simulated coders code a whole study, and time the pages that a team uses."""

import re
from functools import partial
from random import Random

import httpx2

from benchmarks.recount import Screen, join
from benchmarks.timing import milliseconds

CODERS = 3
SLIPS = 0.15
"""The share of segments on which a simulated coder departs from the others."""
PAGES = (
    "assignments", "codings", "agreement", "agreement?model=true", "agreement/differences.svg",
    "agreement/drift.svg", "consensus", "search?q=my+family", "search?coder=1", "history",
)  # fmt: skip


def time_team(client: httpx2.Client, study: str) -> dict[str, float]:
    clients = [client, *(_invited(client, study) for _ in range(CODERS - 1))]
    coders = re.findall(r'name="coders" value="(\d+)"', client.get(f"{study}/assignments").text)
    assign = partial(client.post, f"{study}/assignments", data={"coders": coders})
    times = {"Assign, a fifth twice": milliseconds(assign)}
    random = Random(0)
    queue = f"{study}/codings"
    for coder in clients:
        while (path := coder.post(f"{study}/codings/next").headers["location"]) != queue:
            screen = Screen(coder, path)
            screen.tag_all(lambda size: random.randrange(9) if random.random() < SLIPS else size)
            screen.finish()
    for path in PAGES:
        times[f"`{path}`"] = milliseconds(partial(client.get, f"{study}/{path}"), 3)
    return times


def _invited(client: httpx2.Client, study: str) -> httpx2.Client:
    page = client.post(f"{study}/invitations", data={"rank": "coder"}).text
    return join(re.findall(r"http\S+/links/[\w-]+", page)[0])
