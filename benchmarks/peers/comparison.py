"""Time one tool's saving and opening, and set the tools side by side."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import median

from playwright.sync_api import Browser

from benchmarks.peers.browser import time_opening
from benchmarks.peers.work import Tool, Turn
from benchmarks.timing import milliseconds, p95, print_table

TAGS = 200
OPENINGS = 7
_LOOKING = "Of that, the readiness check, ms"


def measure(browser: Browser, tool: Tool, turns: Sequence[Turn]) -> dict[str, float]:
    saves = [milliseconds(partial(tool.tag_turn, index)) for index in range(TAGS)]
    openings = [time_opening(browser, tool, turns, TAGS) for _ in range(OPENINGS)]
    return {
        "Save a tag, median ms": median(saves),
        "Save a tag, p95 ms": p95(saves),
        "Save a tag, median of the first 20, ms": median(saves[:20]),
        "Save a tag, median of the last 20, ms": median(saves[-20:]),
        f"Open with {TAGS} tags, median ms": median(each.milliseconds for each in openings),
        _LOOKING: median(each.looking for each in openings),
        "Transferred, kB": median(each.kilobytes for each in openings),
    }


def print_comparison(ours: Mapping[str, float], peers: Mapping[str, Mapping[str, float]]) -> None:
    rows = []
    for name, own in ours.items():
        theirs = [figures[name] for figures in peers.values()]
        ratios = ["" if name == _LOOKING else f"{figure / own:.2f}" for figure in theirs]
        rows.append([name, *(f"{figure:,.1f}" for figure in (own, *theirs)), *ratios])
    print_table(["", "Recount", *peers, *(f"{peer} ÷ Recount" for peer in peers)], rows)
