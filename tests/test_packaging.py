"""Recount as it is installed outside the checkout. Run these with `make test-packaging`."""

import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import pytest

from app.runtime import conda
from tests.samples import EPISODE, from_csv
from tests.server import Server

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[1]
IS_ROOT = os.geteuid() == 0
DOCKERFILE = [line.partition(" ")[::2] for line in (ROOT / "Dockerfile").read_text().splitlines()]


@pytest.fixture(scope="module")
def place():
    """A folder that every user can enter."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def image(place):
    """Follow the Dockerfile's steps in a fresh virtual environment, and give its variables."""
    python = "/usr/bin/python3" if IS_ROOT else sys.executable  # Root's own may be private.
    subprocess.run([python, "-m", "venv", place / "venv"], check=True)
    env = {"PATH": f"{place}/venv/bin:{os.environ['PATH']}"}
    for step, rest in DOCKERFILE:
        if step == "WORKDIR":
            folder = place / rest.lstrip("/")
            folder.mkdir(parents=True)
        elif step == "ENV":
            name, value = rest.split("=")
            env[name] = f"{place}{value}"
        elif step == "COPY":
            *sources, target = rest.split()
            for source in sources:
                (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(
                    ROOT / source, folder / target
                )
        elif step == "RUN" and not rest.startswith("useradd"):
            subprocess.run(rest, shell=True, cwd=folder, env=os.environ | env, check=True)
    return env


def test_the_dockerfiles_command_passes_its_health_check(image, place, url):
    steps = dict(DOCKERFILE)
    assert steps["USER"] == "recount"
    check = steps["HEALTHCHECK"].partition("CMD ")[2]
    env = image | {"RECOUNT_DATABASE_URL": url}
    with Server(command=json.loads(steps["CMD"]), env=env, cwd=place) as server:
        command = json.loads(check.replace("8000", str(server.port)))
        assert subprocess.run(command, env=os.environ | env).returncode == 0


def test_the_compose_file_is_valid_and_has_no_default_password(place):
    conda.install("docker-compose", place / "compose")
    program = next(path for path in (place / "compose").rglob("docker-compose") if path.is_file())
    command = [program, "--env-file", os.devnull, "config", "--format", "json"]
    assert b"RECOUNT_DB_PASSWORD" in subprocess.run(command, cwd=ROOT, capture_output=True).stderr
    env = os.environ | {"RECOUNT_DB_PASSWORD": "p@ss/word"}
    services = json.loads(subprocess.check_output(command, cwd=ROOT, env=env))["services"]
    assert services["db"]["volumes"][0]["type"] == "volume"
    assert services["worker"]["environment"]["PGPASSWORD"] == "p@ss/word"
    assert not {"ports", "container_name"} & set(services["worker"])


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, image, place):
    source = f"git+file://{ROOT}"
    if request.param == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", place / "dist", ROOT], check=True)
        (source,) = (place / "dist").glob("*.whl")
    pip = place / "venv/bin/pip"
    subprocess.run([pip, "install", "-q", "--no-deps", "--force-reinstall", source], check=True)
    return str(place / "venv/bin/recount")


@pytest.mark.parametrize("user", ["root", "nobody"] if IS_ROOT else [None])
def test_serve_and_score_work_once_installed(installed, place, user):
    home = Path(tempfile.mkdtemp(dir=place))
    (home / "P1.txt").write_text(EPISODE)
    how = {"cwd": home}
    if user:
        account = pwd.getpwnam(user)
        os.chown(home, account.pw_uid, account.pw_gid)
        how |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    env = {"HOME": str(home), "RECOUNT_HOME": "", "XDG_DATA_HOME": "", "XDG_CACHE_HOME": ""}

    command = [installed, "score", "P1.txt", "--by", "segment"]
    assert len(from_csv(subprocess.check_output(command, env=os.environ | env, **how))) == 5
    with Server("--demo", command=[installed, "serve"], env=env, **how) as server:
        assert b"Welcome to Recount" in urllib.request.urlopen(server.first_account_link).read()
        assert urllib.request.urlopen(f"{server.address}/static/js/forms.js").status == 200
    assert server.process.returncode == 0
    assert "Traceback" not in server.output
