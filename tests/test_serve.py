"""The life of `recount serve`, with its own embedded PostgreSQL."""

import os
import socket
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import text

from app import db as database
from app.accounts import links
from app.accounts import service as accounts
from app.errors import RecountError
from tests.server import RECOUNT, Server, wait_for


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def children(server):
    listed = subprocess.run(["pgrep", "-P", str(server.process.pid)], capture_output=True)
    return [int(pid) for pid in listed.stdout.split()]


def test_ctrl_c_stops_everything_and_a_kill_leaves_nothing_in_the_way(new_home):
    env = {"RECOUNT_HOME": new_home()}
    with Server(env=env) as killed:
        started = children(killed)
        assert len(started) == 2  # PostgreSQL and the worker.
        killed.process.kill()
        wait_for(lambda: sum(map(running, started)) == 1)
    with Server(env=env) as server:
        assert server.first_account_link != killed.first_account_link
        started += children(server)
        state = Path(env["RECOUNT_HOME"], "database/data/postmaster.pid").read_text().splitlines()
        assert state[5] == ""  # It listens on no address.
        assert os.stat(state[4]).st_mode & 0o077 == 0
    assert server.process.returncode == 0
    assert "Traceback" not in server.output
    wait_for(lambda: not any(map(running, started)), 5)
    assert not os.path.exists(state[4])


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run([*RECOUNT, "serve", "--port", port], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Cannot listen on 127.0.0.1:{port}")


def test_a_database_from_a_newer_release_is_refused(engine, db):
    db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    db.commit()
    with pytest.raises(RecountError, match="newer Recount"):
        database.migrate(engine)


def test_the_administrator_can_be_let_back_in(url, db):
    accounts.create_user(db, "Ada", "a long password", admin=True)
    db.commit()
    env = os.environ | {"RECOUNT_DATABASE_URL": url}
    link = subprocess.check_output([*RECOUNT, "reset-password", "ada"], env=env, text=True)
    assert links.find(db, link.strip().rpartition("/")[2]).user.username == "Ada"
