"""Fetch packages from conda-forge."""

import asyncio
import sys
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from filelock import FileLock

from app.errors import RecountError

CHANNEL = "conda-forge"


def install(spec: str, target: Path) -> None:
    """Install a program and what it needs into `target`, unless it is there."""

    async def fetch(scratch: Path) -> None:
        import rattler

        records = await rattler.solve(
            [CHANNEL],
            [spec],
            gateway=rattler.Gateway(scratch / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records,
            scratch / "ready",
            cache_dir=scratch / "packages",
            alternative_target_prefix=target,
            show_progress=False,
        )

    _once(spec, target, fetch)


def unpack(spec: str, target: Path) -> None:
    """Unpack one data package, without its dependencies, into `target`, unless it is there."""

    async def fetch(scratch: Path) -> None:
        import rattler
        from rattler.package_streaming import download_and_extract

        gateway = rattler.Gateway(scratch / "index")
        (records,) = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
        newest = max(records, key=lambda record: (record.version, record.build_number))
        client = rattler.Client.default_client()
        await download_and_extract(client, newest.url, scratch / "ready", newest.sha256)

    _once(spec, target, fetch)


def _once(spec: str, target: Path, fetch: Callable[[Path], Awaitable[None]]) -> None:
    """Fetch beside the target and rename, so that a folder which exists is complete."""
    if target.exists():
        return
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if target.exists():
            return
        print(f"Installing {spec} from {CHANNEL}. This happens once.", file=sys.stderr)

        async def run() -> None:
            await fetch(Path(scratch))

        try:
            asyncio.run(run())
        except Exception as error:  # py-rattler's errors have no common base.
            cause = str(error).partition("\n")[0]
            raise RecountError(
                f"Could not install {spec} from {CHANNEL}, which needs a network connection and "
                f"free disk space once: {cause}"
            ) from error
        Path(scratch, "ready").rename(target)
