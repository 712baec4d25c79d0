"""The scoring job."""

import logging
import traceback

from procrastinate import Blueprint, JobContext, RetryStrategy
from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from app.errors import RecountError
from app.interviews.models import Readiness
from app.scoring import preparing

MOST_ATTEMPTS = 5

log = logging.getLogger(__name__)
tasks = Blueprint()


@tasks.task(name="prepare_narratives", pass_context=True, retry=RetryStrategy(wait=5))
def prepare_narratives(context: JobContext, narrative_ids: list[int]) -> None:
    """Commit each narrative by itself, so that progress shows and one failure costs no other."""
    engine: Engine = context.additional_context["engine"]
    for narrative_id in narrative_ids:
        try:
            if context.job.attempts >= MOST_ATTEMPTS:
                raise RecountError("The worker stopped several times while it was on this.")
            with Session(engine) as db, db.begin():
                if narrative := preparing.claim(db, narrative_id):
                    preparing.prepare(db, narrative)
        except OperationalError:
            raise  # The database is away: the job is tried again.
        except RecountError as error:
            _fail(engine, narrative_id, str(error))
        except Exception as error:
            # Without the error's message, which could quote the transcript.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s in narrative %d\n%s", type(error).__name__, narrative_id, where)
            _fail(engine, narrative_id, "Recount met an error. The worker's log says where.")


def _fail(engine: Engine, narrative_id: int, problem: str) -> None:
    with Session(engine) as db, db.begin():
        if narrative := preparing.claim(db, narrative_id):
            narrative.readiness, narrative.problem = Readiness.FAILED, problem
