"""Open pages in a Chromium that can reach nothing but loopback."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.peers.servers import HOST
from benchmarks.peers.work import Tool, Turn

_PROBES = Path(__file__).with_name("probes.js").read_text()
_SETTLE_MS = 500


class Opening(NamedTuple):
    milliseconds: float
    looking: float
    """The part of that time which the readiness check took."""
    kilobytes: float


@contextmanager
def chromium() -> Iterator[Browser]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    options = ["--no-proxy-server", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=options)


@contextmanager
def visit(browser: Browser, client: httpx2.Client, path: str, script: str = "") -> Iterator[Page]:
    """Open a page as the client's user, with an empty cache."""
    url = str(client.base_url.join(path))
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        cookies = client.cookies.items()
        context.add_cookies(
            [{"name": k, "value": v, "domain": HOST, "path": "/"} for k, v in cookies]
        )
        page = context.new_page()
        page.add_init_script(f"{_PROBES}\n{script}")
        page.wait_for_timeout(_SETTLE_MS)  # A new tab's own start is no tool's cost.
        page.goto(url)
        yield page


def time_opening(browser: Browser, tool: Tool, turns: Sequence[Turn], tags: int) -> Opening:
    texts = ["".join(turn.text.split()) for turn in turns]
    goal = {
        "textSelector": tool.text_selector,
        "characters": sum(map(len, texts)),
        "tagSelector": tool.tag_selector,
        "tags": tags,
    }
    script = f"window.opened = probes.opening({json.dumps(goal)});"
    with visit(browser, tool.client, tool.path, script) as page:
        opened = page.evaluate("opened")
        page.wait_for_timeout(_SETTLE_MS)  # Late fonts and images count as transferred.
        kilobytes = page.evaluate("probes.bytes()") / 1000
    # The exact check waits until now, when it costs the tool nothing.
    shown = "".join(opened["text"].split())
    if opened["tags"] != tags or not all(text in shown for text in texts):
        sys.exit(f"{tool.path} was timed without exactly the whole text and {tags} tags.")
    return Opening(opened["milliseconds"], opened["looking"], kilobytes)
