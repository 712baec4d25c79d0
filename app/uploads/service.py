"""Decide what some files would add to a study, and add it.

A preview stores nothing: the browser keeps the files, and sends them again to import them.
"""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import TypeAdapter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.assignments.draws import extend_check_sample
from app.core.formats.reading import Corrections
from app.core.formats.spellings import Spellings
from app.core.totals import words_by_phase
from app.db import copy_all, insert_all, lock
from app.interviews import placing
from app.interviews.models import Narrative, Readiness, Turn
from app.interviews.queries import Query
from app.scoring import service as scoring
from app.studies.models import Study
from app.uploads.incoming import Held, Incoming
from app.uploads.models import Upload

_CORRECTIONS = TypeAdapter(Corrections)


def plan(db: Session, study: Study, files: Sequence[Incoming]) -> None:
    """Read the files, and note in each which of its narratives are new."""
    conditions = defaultdict(list)
    for prompt, condition in placing.known_cues(db, study):
        conditions[prompt].append(condition)
    held = Held(db, study)
    spellings = Spellings(placing.names_in_use(db, study))
    for file in files:
        file.reading.notes += spellings.unify(file.reading.narratives)
        for narrative in file.reading.narratives:
            if narrative.cue and not narrative.condition and len(conditions[narrative.cue]) == 1:
                narrative.condition = conditions[narrative.cue][0]
        held.sort_out(file)


def store(db: Session, study: Study, uploader: User | None, files: Sequence[Incoming]) -> int:
    """Import what is new in the good files, queue it for scoring, and count the narratives."""
    lock(db, study)
    plan(db, study, files)
    files = [file for file in files if file.new]
    uploads = [
        {
            "study_id": study.id,
            "uploader_id": uploader.id if uploader else None,
            "filename": file.filename,
            "sha256": file.sha256,
            "content": file.content,
            "corrections": _CORRECTIONS.dump_python(file.corrections, mode="json"),
        }
        for file in files
    ]
    upload_ids = insert_all(db, Upload, uploads)
    new = [(key, n) for key, file in zip(upload_ids, files, strict=True) for n in file.new]
    places = placing.place(db, study, [narrative for _, narrative in new])
    rows = [
        {
            "study_id": study.id,
            "interview_id": interview_id,
            "cue_id": cue_id,
            "upload_id": upload_id,
            "digest": narrative.digest,
            "words": words_by_phase(narrative),
        }
        for (upload_id, narrative), (interview_id, cue_id) in zip(new, places, strict=True)
    ]
    turns = (
        (key, position, turn.speaker, turn.role, turn.phase, turn.start_seconds, turn.text, 1)
        for key, (_, narrative) in zip(insert_all(db, Narrative, rows), new, strict=True)
        for position, turn in enumerate(narrative.turns)
    )
    copy_all(
        db, Turn, "narrative_id position speaker role phase start_seconds text revision", turns
    )
    scoring.queue(db, study, Narrative.upload_id.in_(upload_ids))
    extend_check_sample(db, study)
    return len(new)


def with_progress(study: Study) -> Query:
    """Select a study's uploads, newest first, each with how far its narratives have got."""
    counts = (func.count().filter(Narrative.readiness == state).label(state) for state in Readiness)
    return (
        select(Upload, func.count().label("narratives"), *counts)
        .add_columns(func.count().filter(Narrative.problem != "").label("unscored"))
        .join(Narrative)
        .where(Narrative.study_id == study.id)
        .group_by(Upload.id)
        .order_by(Upload.id.desc())
    )
