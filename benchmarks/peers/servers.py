"""Run another tool's server on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from benchmarks.recount import PATIENCE_SECONDS

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def version(environment: Path, package: str) -> str:
    script = f"from importlib.metadata import version; print(version({package!r}))"
    return subprocess.check_output([environment / "bin/python", "-c", script], text=True).strip()


@contextmanager
def serving(
    command: Sequence[str | Path], folder: Path, port: int, **env: str
) -> Iterator[httpx2.Client]:
    log = folder / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as server,
    ):
        try:
            with httpx2.Client(base_url=f"http://{HOST}:{port}", timeout=120) as client:
                if not _answers(client, server):
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()}")
                yield client
        finally:
            server.kill()  # Its data is thrown away.


def _answers(client: httpx2.Client, server: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.ConnectError):
            return not client.get("/").is_error
        time.sleep(0.1)
    return False
