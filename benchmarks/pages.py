"""Time a study's life through the pages, against a real `recount serve` on loopback."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx2

from benchmarks.scoring import write_sample

TAGS = 200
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


def milliseconds(request: Callable[[], Any], repeats: int = 1) -> float:
    """Give a request's median time."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        response = request()
        times.append(1000 * (time.perf_counter() - started))
        if response.is_error:
            sys.exit(response.text)
    return statistics.median(times)


def time_study(client: httpx2.Client, codebook: str, file: Path) -> dict[str, float]:
    created = client.post("/studies", data={"name": file.name, "codebook": codebook})
    study = created.headers["location"].rpartition("/")[0]
    files = {"files": (file.name, file.read_bytes())}

    def scored() -> httpx2.Response:
        for _ in range(PATIENCE_SECONDS * 5):
            if "<progress" not in (page := client.get(f"{study}/uploads/history")).text:
                return page
            time.sleep(0.2)
        sys.exit("Scoring did not finish.")

    times = {
        "Preview": milliseconds(lambda: client.post(f"{study}/uploads/preview", files=files), 3),
        "Import": milliseconds(lambda: client.post(f"{study}/uploads", files=files)),
        "Segment and score, one worker": milliseconds(scored),
    }
    screen = client.post(f"{study}/codings/next").headers["location"]
    page = client.get(screen).text
    code = json.loads(re.findall(r'id="coding-data">(.*?)</script>', page)[0])["codes"][0]
    turn = re.findall(rf'data-turn="(\d+)" data-role="{code["speaker"]}"', page)[0]
    revisions = iter(range(1, TAGS + 1))

    def tag() -> httpx2.Response:
        mark = {"id": uuid4().hex, "turn_id": turn, "start": 0, "end": 1, "code_id": code["id"]}
        edit = {"id": uuid4().hex, "revision": next(revisions), "added": [mark]}
        return client.post(f"{screen}/edits", json=[edit])

    times["Save a tag"] = milliseconds(tag, TAGS)
    times[f"Coding screen, {TAGS} tags"] = milliseconds(partial(client.get, screen), 9)
    for path in (
        "narratives",
        "participants",
        "exports/narratives.csv",
        "exports/participants.csv",
    ):
        times[f"`{path}`"] = milliseconds(partial(client.get, f"{study}/{path}"), 5)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hippocorpus/ and annomi/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder, signed_in(folder) as client:
        columns = {}
        for size in (5_000, 500_000):
            sample = Path(folder, "stories.csv")
            words = write_sample(data / "hippocorpus/stories.csv", size, sample)
            columns[f"{words:,} words of stories"] = time_study(client, "autobiographical", sample)
        columns["AnnoMI"] = time_study(client, "motivational", data / "annomi/AnnoMI-simple.csv")
    print("| Milliseconds |", " | ".join(columns), "|\n|---|---|---|---|")
    for step in columns["AnnoMI"]:
        print(f"| {step} |", " | ".join(f"{times[step]:,.0f}" for times in columns.values()), "|")


if __name__ == "__main__":
    main()
