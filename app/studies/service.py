"""Create, change and delete studies."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.accounts.models import Link, User
from app.codebooks import service as codebooks
from app.core.codebook import BuiltIn, Unit, built_in
from app.core.transcript import one_line
from app.errors import RecountError
from app.interviews.models import Narrative
from app.scoring import service as scoring
from app.studies import members
from app.studies.models import Rank, Study
from app.studies.schemas import NewStudy, StudySettings
from app.uploads.models import Upload


def create(db: Session, owner: User | None, form: NewStudy) -> Study:
    starter = form.codebook if isinstance(form.codebook, BuiltIn) else None
    unit = built_in(starter).unit if starter else Unit.CLAUSE
    study = Study(name=form.name, language=form.language, unit=unit, starter=starter)
    db.add(study)
    db.flush()
    scoring.use_current_starter(db, study)
    if starter:
        codebooks.copy_into(db, study, built_in(starter))
    if owner:
        members.add(db, study.id, owner, Rank.OWNER)
    return study


def change(db: Session, study: Study, form: StudySettings) -> None:
    study.name, study.shows_suggestions = form.name, form.shows_suggestions
    study.self_service, study.shares_codings = form.self_service, form.shares_codings
    study.hides_names = not form.shows_names
    if study.unit is not form.unit:
        study.unit = form.unit
        uploads = select(Upload.id).filter_by(study_id=study.id)  # Which reaches into the bin.
        scoring.forget_segments(db, Narrative.upload_id.in_(uploads))
        scoring.queue(db, study)


def set_aside(db: Session, study: Study) -> None:
    """Close a study to everyone, until an owner restores or destroys it."""
    study.deleted_at = func.now()
    db.execute(delete(Link).filter_by(study_id=study.id))


def destroy(db: Session, study: Study, typed_name: str) -> None:
    if one_line(typed_name) != study.name:
        raise RecountError("Type the study's name exactly to delete it.")
    db.execute(delete(Study).where(Study.id == study.id))
