"""Time a tag in Recount as the interview and its coding grow."""

import re
import sys
from collections.abc import Sequence
from functools import partial
from statistics import median

import httpx2
from playwright.sync_api import Browser, Page

from benchmarks.peers.browser import visit
from benchmarks.peers.tools import RECOUNT_TAG, recount_screen
from benchmarks.peers.work import Turn
from benchmarks.recount import Screen
from benchmarks.timing import milliseconds, p95, print_table

SHORT = 30
"""The short interview's turns. In every case the timed tags go on these, so the work is equal."""
KEYS = 25
SAVES = 100
MANY = 2000


def print_growth(browser: Browser, client: httpx2.Client, turns: list[Turn]) -> None:
    cases = ((turns[:SHORT], 0), (turns, 0), (turns, MANY), (turns * 5, 0))
    # Prepared first, so that the first case meets no colder a server than the last.
    paths = [_prepare(client, *case) for case in cases]
    columns = [_measure(browser, client, path, turns[:SHORT]) for path in paths]
    print_table(
        ["", *(f"{len(shown):,} turns, {tags:,} tags before" for shown, tags in cases)],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )


def _words(turns: Sequence[Turn], first: int, wanted: int) -> list[tuple[int, int, int]]:
    """Choose words to tag, spread evenly from the given turn to the last."""
    words = [
        (index, *word.span())
        for index, turn in enumerate(turns[first:], first)
        for word in re.finditer(r"\S+", turn.text)
    ]
    return [words[step * len(words) // wanted] for step in range(wanted)]


def _prepare(client: httpx2.Client, turns: Sequence[Turn], tags: int) -> str:
    screen = recount_screen(client, turns)
    for word in _words(turns, SHORT, tags):
        screen.tag(*word).raise_for_status()
    return screen.path


def _measure(
    browser: Browser, client: httpx2.Client, path: str, turns: Sequence[Turn]
) -> dict[str, str]:
    with visit(browser, client, path) as page:
        before = _stored_tags(page)
        keys = [_press(page) for _ in range(KEYS)]
        made = _stored_tags(page) - before
    if made != KEYS:
        sys.exit(f"{KEYS} key presses stored {made} tags.")
    screen = Screen(client, path)
    saves = [milliseconds(partial(screen.tag, *word)) for word in _words(turns, 0, SAVES)]
    times = {
        "Save a tag": saves,
        "Key press to painted frame": [key["painted"] for key in keys],
        "The key's script": [key["script"] for key in keys],
    }
    return {
        f"{name}, median (p95) ms": f"{median(each):.1f} ({p95(each):.1f})"
        for name, each in times.items()
    } | {f"Tags stored by {KEYS} key presses": str(made)}


def _stored_tags(page: Page) -> int:
    """Count on a fresh page, which knows only what the server has."""
    page.reload()
    page.wait_for_selector(".current")
    return page.locator(RECOUNT_TAG).count()


def _press(page: Page) -> dict[str, float]:
    page.wait_for_timeout(150)  # Faster than any coder, yet the last key's work is over.
    page.evaluate("() => { window.pressed = probes.key(); }")
    page.keyboard.press("1")
    times: dict[str, float] = page.evaluate("pressed")
    page.wait_for_selector("#saved:text-is('All saved')")
    return times
