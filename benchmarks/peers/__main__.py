"""Time Recount beside Taguette and Potato on AnnoMI's longest interview, one server at a time."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.peers import tools
from benchmarks.peers.browser import chromium
from benchmarks.peers.comparison import measure, print_comparison
from benchmarks.peers.growth import print_growth
from benchmarks.peers.servers import version
from benchmarks.peers.work import longest_interview

PEERS = (("taguette", "taguette", tools.taguette), ("potato", "potato-annotation", tools.potato))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds annomi/")
    parser.add_argument(
        "peers", type=Path, help="the folder that holds virtual environments taguette/ and potato/"
    )
    arguments = parser.parse_args()
    turns = longest_interview(arguments.data / "annomi/AnnoMI-simple.csv")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        peers = {}
        for name, package, start in PEERS:
            environment = arguments.peers.absolute() / name
            heading = f"{name.title()} {version(environment, package)}"
            with start(environment, Path(tempfile.mkdtemp(dir=scratch)), turns) as tool:
                peers[heading] = measure(browser, tool, turns)
        with tools.recount(Path(scratch, "recount"), turns) as tool:
            print(f"An interview of {len(turns)} turns, in Chromium {browser.version}.\n")
            print_comparison(measure(browser, tool, turns), peers)
            print()
            print_growth(browser, tool.client, turns)


if __name__ == "__main__":
    main()
