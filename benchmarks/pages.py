"""Time a study's life through the pages, against a real `recount serve` on loopback."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import httpx2

from benchmarks.recount import Screen, new_study, scored, signed_in
from benchmarks.scoring import write_sample
from benchmarks.team import time_team
from benchmarks.timing import milliseconds, print_table

TAGS = 200


def time_study(client: httpx2.Client, codebook: str, file: Path) -> dict[str, float]:
    study = new_study(client, file.name, codebook)
    files = {"files": (file.name, file.read_bytes())}
    times = {
        "Preview": milliseconds(lambda: client.post(f"{study}/uploads/preview", files=files), 3),
        "Import": milliseconds(lambda: client.post(f"{study}/uploads", files=files)),
        "Segment and score, one worker": milliseconds(partial(scored, client, study)),
    }
    screen = Screen.next_in(client, study)
    times["Save a tag"] = milliseconds(partial(screen.tag, 0, 0, 1), TAGS)
    times[f"Coding screen, {TAGS} tags"] = milliseconds(partial(client.get, screen.path), 9)
    for path in (
        "narratives",
        "participants",
        "exports/narratives.csv",
        "exports/participants.csv",
    ):
        times[f"`{path}`"] = milliseconds(partial(client.get, f"{study}/{path}"), 5)
    return times | time_team(client, study)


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
    print_table(
        ["Milliseconds", *columns],
        (
            [step, *(f"{times[step]:,.0f}" for times in columns.values())]
            for step in columns["AnnoMI"]
        ),
    )


if __name__ == "__main__":
    main()
