"""Time `recount score` beside the sentence-by-sentence DistilBERT pipeline that labs use.

That pipeline (van Genugten and Schacter 2024) splits with pysbd and classifies each sentence,
unbatched. Its weights are not at hand, so an untrained four-class head stands in at the same cost.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, takewhile
from pathlib import Path


def baseline(table: Path, threads: int) -> None:
    import pysbd
    import torch
    from transformers import AutoModelForSequenceClassification, pipeline

    torch.set_num_threads(threads)
    name = "distilbert/distilbert-base-uncased"
    model = AutoModelForSequenceClassification.from_pretrained(name, num_labels=4)
    classify = pipeline("text-classification", model=model, tokenizer=name, truncation=True)
    splitter = pysbd.Segmenter(language="en")
    share = {"LABEL_0": 0, "LABEL_1": 0.5, "LABEL_2": 0.75, "LABEL_3": 1}
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            sentences = splitter.segment(row["text"])
            print(sum(share[classify(s)[0]["label"]] * len(s.split()) for s in sentences))


def whole_process(*arguments: str | Path) -> tuple[float, float]:
    """Give a Python command's seconds and peak megabytes."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *arguments], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{process.args!r} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def write_sample(stories: Path, words: int, target: Path) -> int:
    """Write the first stories up to a number of words, and give the exact number."""
    with stories.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sizes = list(takewhile(words.__ge__, accumulate(len(row["text"].split()) for row in rows)))
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["participant", "cue", "text"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows[: len(sizes)])
    return sizes[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hippocorpus/")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--words", type=int, nargs="+", default=[2_000, 150_000])
    parser.add_argument("--baseline", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.baseline:
        return baseline(arguments.data, arguments.threads)
    threads = ("--threads", str(arguments.threads))
    print("| Words | Command | Seconds | Peak MB | Times as fast |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "stories.csv")
        for size in arguments.words:
            words = write_sample(arguments.data / "hippocorpus/stories.csv", size, table)
            score = ("-m", "app", "score", table, *threads)
            runs = {
                "DistilBERT pipeline": whole_process(__file__, table, "--baseline", *threads),
                "`recount score`": whole_process(*score),
                "`recount score --by segment`": whole_process(*score, "--by", "segment"),
            }
            for name, (seconds, megabytes) in runs.items():
                ratio = runs["DistilBERT pipeline"][0] / seconds
                print(f"| {words:,} | {name} | {seconds:.1f} | {megabytes:.0f} | {ratio:.1f} |")
    return None


if __name__ == "__main__":
    main()
