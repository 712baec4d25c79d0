"""`recount worker`."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.jobs import Status
from sqlalchemy import Engine

import app.tables  # noqa: F401
from app.commands.lifetime import database, until_interrupted
from app.core.transcript import Language
from app.db import conninfo
from app.errors import RecountError
from app.runtime import pipelines
from app.scoring.tasks import tasks as scoring
from app.settings import Settings

HEARTBEAT_SECONDS = 3
STALLED_SECONDS = 20
GRACE_SECONDS = 5

queue = App(connector=PsycopgConnector())
queue.add_tasks_from(scoring, namespace="scoring")


@queue.periodic(cron="* * * * * */10")
@queue.task(name="resume_stalled_jobs", queueing_lock="resume", pass_context=True, priority=1)
async def resume_stalled_jobs(context: JobContext, timestamp: int) -> None:
    """Put the jobs of workers that were killed back into the queue."""
    jobs = context.app.job_manager
    for job in await jobs.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS):
        if job.task_name == context.job.task_name and job.id:
            await jobs.finish_job_by_id_async(job.id, Status.FAILED, delete_job=True)
        else:
            await jobs.retry_job(job)


def run(url: str, engine: Engine, **options: Any) -> None:
    with queue.replace_connector(PsycopgConnector(conninfo=conninfo(url), min_size=1, max_size=3)):
        queue.run_worker(
            additional_context={"engine": engine},
            delete_jobs="always",
            update_heartbeat_interval=HEARTBEAT_SECONDS,
            **options,
        )


def work(*, attached: bool) -> None:
    logging.basicConfig(level=logging.WARNING, format="worker: %(message)s")
    if attached:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    with until_interrupted() as stack:
        with suppress(RecountError):  # A narrative that needs it reports the cause.
            pipelines.locate(Language.ENGLISH)
        run(*stack.enter_context(database(Settings())))


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)  # A long job is rolled back, and resumed after the next start.
