"""Time requests, and print the figures."""

import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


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


def p95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(row), "|")
