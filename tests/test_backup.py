"""`recount backup` and `recount restore`, as commands, against a real PostgreSQL."""

import os
import signal
import subprocess
from datetime import timedelta
from pathlib import Path

import psycopg
import pytest
from alembic import command
from alembic.config import Config
from psycopg.conninfo import conninfo_to_dict

from app import db as database
from app.accounts.service import create_user
from app.demo.service import add_demos
from app.paths import MIGRATIONS
from app.runtime import dumps
from app.settings import Settings
from app.tables import metadata
from tests.server import RECOUNT, wait_for

AWKWARD = "Příliš 😀 100%s\n\\.\nCOPY users FROM stdin;\n\\restrict x\r\t"


def start(url, *arguments, **env):
    return subprocess.Popen(
        [*RECOUNT, *map(str, arguments)],
        env=os.environ | {"RECOUNT_DATABASE_URL": url, "TZ": "Asia/Tokyo"} | env,
        stderr=subprocess.PIPE,
        text=True,
    )


def succeeds(url, *arguments, **env):
    process = start(url, *arguments, **env)
    message = process.communicate()[1]
    assert process.returncode == 0, message


def refusal(process):
    (sentence,) = process.communicate()[1].splitlines()
    assert process.returncode == 1
    return sentence


def sql(url, statement, *values):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None


def rows(url):
    names = {*metadata.tables, "alembic_version", "procrastinate_jobs"} - {"backups"}
    return {name: sorted(sql(url, f"SELECT t::text FROM {name} t")) for name in names}


def recorded(url):
    return sql(url, "SELECT path, created_at FROM backups ORDER BY id")


def assert_refused_untouched(url, file, cause):
    def state():
        return rows(url), recorded(url), sql(url, "SELECT oid FROM pg_class ORDER BY oid")

    before = state()
    sentence = refusal(start(url, "restore", file))
    assert cause in sentence
    assert file.name in sentence
    assert state() == before


@pytest.fixture
def lab(url, db):
    add_demos(db)
    create_user(db, "ada", "a long enough password", admin=True)
    db.commit()
    sql(url, "UPDATE turns SET text = text || %s", AWKWARD)
    return url


@pytest.fixture
def blank(postgres):
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute("CREATE DATABASE blank TEMPLATE template0")
        yield postgres.replace("/postgres?", "/blank?")
        connection.execute("DROP DATABASE blank WITH (FORCE)")


@pytest.fixture
def older(blank):
    engine = database.connect(blank)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0002")
    engine.dispose()
    sql(blank, "INSERT INTO users (username, password_hash, is_admin) VALUES ('ada', '', true)")
    return blank


@pytest.fixture
def file(tmp_path):
    return tmp_path / "lab 1.backup"


@pytest.fixture
def stalled(url, file):
    """A backup whose pg_dump waits for a table, and a way to let it go on."""
    with psycopg.connect(url) as holder:
        holder.execute("LOCK turns")
        process = start(url, "backup", file)
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = %s"
        wait_for(lambda: sql(url, waiting, holder.info.dbname))
        yield process, holder.rollback
    process.wait()


def test_a_round_trip_keeps_every_row_and_lists_the_file(lab, blank, file):
    succeeds(lab, "backup", os.path.relpath(file))
    assert list(file.parent.iterdir()) == [file]
    assert file.stat().st_mode & 0o777 == 0o600
    ((path, written_at),) = recorded(lab)
    assert path == str(file)

    moved = file.rename(file.with_name("moved"))
    os.utime(moved, (0, 0))
    succeeds(blank, "restore", moved, TZ="America/Lima")
    assert rows(blank) == rows(lab)
    ((path, made_at),) = recorded(blank)
    assert path == str(moved)
    assert written_at - timedelta(seconds=30) < made_at <= written_at + timedelta(seconds=1)
    sql(blank, "INSERT INTO users (username, password_hash, is_admin) VALUES ('bo', '', false)")


def test_the_embedded_database_is_restored_and_backed_up(lab, file, new_home):
    dumps.write(Settings(), lab, file)
    home, second = str(new_home()), file.with_name("second")
    succeeds("", "restore", file, RECOUNT_HOME=home)
    succeeds("", "backup", second, RECOUNT_HOME=home)
    assert dumps.contents(Settings(), second).tables >= set(metadata.tables)


def test_a_restored_file_is_never_dated_before_what_it_holds(lab, blank, file):
    later = sql(lab, "UPDATE users SET created_at = now() + '1 hour' RETURNING created_at")[0][0]
    dumps.write(Settings(), lab, file)
    succeeds(blank, "restore", file)
    assert recorded(blank) == [(str(file), later)]


def test_a_running_backup_shows_no_password_file_or_row(url, file, stalled):
    process, release = stalled
    (child,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    arguments = Path(f"/proc/{child}/cmdline").read_text()
    assert "pg_dump" in arguments
    assert conninfo_to_dict(url)["password"] not in arguments
    assert not file.exists()
    assert not recorded(url)
    ((after_snapshot,),) = sql(url, "SELECT now()")
    release()
    assert process.wait() == 0
    assert recorded(url)[0][1] > after_snapshot


def test_an_interrupted_backup_leaves_nothing(url, file, stalled):
    process, _ = stalled
    process.send_signal(signal.SIGTERM)
    assert "interrupted" in refusal(process)
    assert not list(file.parent.iterdir())
    assert not recorded(url)


def test_a_backup_overwrites_no_file_even_one_made_meanwhile(url, file, stalled):
    process, release = stalled
    file.write_text("mine")
    release()
    assert "exists" in refusal(process)
    assert "exists" in refusal(start(url, "backup", file))
    assert file.read_text() == "mine"
    assert not recorded(url)


def test_a_backup_that_cannot_be_recorded_is_removed(url, file):
    sql(url, "ALTER TABLE backups ADD CHECK (false)")
    assert "was not written" in refusal(start(url, "backup", file))
    assert not list(file.parent.iterdir())


def test_missing_paths_are_named(url, file):
    for verb in ("backup", "restore"):
        assert "No such file" in refusal(start(url, verb, file / "missing"))


@pytest.mark.parametrize("emptied", ["users", "studies"])
def test_accounts_or_studies_are_never_replaced(lab, file, emptied):
    dumps.write(Settings(), lab, file)
    sql(lab, f"SET session_replication_role = replica; DELETE FROM {emptied}")
    assert_refused_untouched(lab, file, "has accounts or studies")


def test_other_files_are_refused(url, blank, file):
    file.write_text("participant,cue,text\n")
    assert_refused_untouched(url, file, "not a backup")
    sql(blank, "CREATE TABLE alembic_version AS SELECT '0002' AS version_num")
    dumps.write(Settings(), blank, file)
    assert_refused_untouched(url, file, "not a backup")


def test_a_backup_that_was_cut_short_changes_nothing(url, older, file):
    dumps.write(Settings(), older, file)
    file.write_bytes(file.read_bytes()[:-20])
    assert_refused_untouched(url, file, "was not restored")


def test_a_newer_backup_is_refused(url, older, file):
    sql(older, "UPDATE alembic_version SET version_num = '9999'")
    dumps.write(Settings(), older, file)
    assert_refused_untouched(url, file, "newer Recount")


def test_an_older_backup_is_migrated_and_other_tables_stay(url, older, file):
    dumps.write(Settings(), older, file)
    head = sql(url, "TABLE alembic_version")
    sql(url, "CREATE TABLE unrelated AS SELECT 1")
    succeeds(url, "restore", file)
    assert sql(url, "TABLE alembic_version") == head
    assert sql(url, "SELECT username FROM users") == [("ada",)]
    assert sql(url, "TABLE unrelated") == [(1,)]
    assert [path for path, _ in recorded(url)] == [str(file)]


def test_a_migration_that_fails_undoes_the_restore(url, older, file):
    sql(older, "CREATE TABLE backups ()")
    dumps.write(Settings(), older, file)
    assert_refused_untouched(url, file, "already exists")
