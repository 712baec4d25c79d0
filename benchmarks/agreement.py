"""Time `recount agreement` beside the script that a lab would write, and compare their figures."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.timing import print_table

SCRIPT = """
import json, sys
import krippendorff, pandas
from statsmodels.stats.inter_rater import fleiss_kappa
table = pandas.read_csv(sys.argv[1])
counts = table.groupby(["unit", "code"]).size().unstack(fill_value=0).to_numpy()
alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
print(json.dumps({"fleiss_kappa": fleiss_kappa(counts), "krippendorff_alpha": alpha}))
"""
Rows = list[tuple[object, ...]]


def ten_coders(annomi: Path, speaker: str, column: str) -> Rows:
    with annomi.open(encoding="utf-8", newline="") as file:
        rows = [
            (f"{row['transcript_id']}-{row['utterance_id']}", row["annotator_id"], row[column])
            for row in csv.DictReader(file)
            if row["interlocutor"] == speaker
        ]
    coders = Counter(row[0] for row in rows)
    return [row for row in rows if coders[row[0]] == 10]


def simulated(units: int) -> Rows:
    random = Random(0)
    return [
        (unit, coder, f"code {unit % 9 if random.random() < 0.8 else random.randrange(9)}")
        for unit in range(units)
        for coder in "AB"
    ]


def run(*arguments: str | Path) -> tuple[float, str]:
    """Give a whole process's median seconds, and its kappa and alpha."""
    times = []
    for _ in range(3):
        started = time.perf_counter()
        output = subprocess.check_output([sys.executable, *arguments])
        times.append(time.perf_counter() - started)
    report = json.loads(output)
    return median(times), f"{report['fleiss_kappa']:.3f}, {report['krippendorff_alpha']:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds annomi/")
    annomi = parser.parse_args().data / "annomi/AnnoMI-full.csv"
    tables = {
        "AnnoMI, client": ten_coders(annomi, "client", "client_talk_type"),
        "AnnoMI, counsellor": ten_coders(annomi, "therapist", "main_therapist_behaviour"),
        "Simulated": simulated(25_000),
        "Simulated, large": simulated(500_000),
    }
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ratings.csv")
        for name, rows in tables.items():
            with path.open("w", newline="") as file:
                csv.writer(file).writerows([("unit", "coder", "code"), *rows])
            (ours, figures), (theirs, same) = (
                run("-m", "app", "agreement", path),
                run("-c", SCRIPT, path),
            )
            if figures != same:
                sys.exit(f"{name}: Recount gives {figures}, and the script {same}.")
            seconds = (f"{value:.2f}" for value in (ours, theirs, theirs / ours))
            lines.append([name, f"{len(rows):,}", figures, *seconds])
    print_table(
        ["Table", "Rows", "Kappa, alpha", "Recount, s", "Script, s", "Script ÷ Recount"], lines
    )


if __name__ == "__main__":
    main()
