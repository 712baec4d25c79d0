"""Run `recount serve` as a user does."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

RECOUNT = [sys.executable, "-m", "app"]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, *options, command=(*RECOUNT, "serve"), env=None, port=None, **popen):
        self.port = port or free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self._log = Path(tempfile.mkdtemp()) / "serve.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--host", "127.0.0.1", "--port", str(self.port), *options],
                env=os.environ | {name: str(value) for name, value in (env or {}).items()},
                stdout=log,
                stderr=log,
                start_new_session=True,
                **popen,
            )

    def __enter__(self):
        try:
            wait_for(self._healthy)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def _healthy(self):
        assert self.process.poll() is None, self.output
        try:
            return urllib.request.urlopen(f"{self.address}/healthz", timeout=60).status == 200
        except OSError:
            return False

    @property
    def output(self):
        return self._log.read_text()

    @property
    def first_account_link(self):
        return re.search(r"http\S+/links/\S+", self.output)[0]

    def stop(self):
        """Press Ctrl-C, which a terminal sends to the whole process group."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(60)
