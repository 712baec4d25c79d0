"""Delete for good: what lies in the bin, or a participant who has withdrawn."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, delete, exists, false, func, or_, select, update
from sqlalchemy.orm import Session

from app.backups.models import Backup
from app.core.formats.reading import UNMISTAKABLE_WORDS
from app.core.phrases import pattern
from app.core.transcript import one_line
from app.db import found, lock
from app.deletions import service
from app.deletions.models import Deletion, Erasure, Kind
from app.errors import RecountError
from app.interviews.models import Interview, Narrative, Participant
from app.interviews.queries import Heading, headings
from app.interviews.service import drop_if_unused
from app.studies.models import Member, Study
from app.uploads.models import Upload


def purge(db: Session, study: Study, deletion_id: int) -> None:
    deletion = service.one(db, study, deletion_id)
    if deletion.kind is Kind.PARTICIPANT:
        raise RecountError("A participant is deleted for good by erasing them.")
    _destroy(db, study, Narrative.deletion_id == deletion.id)
    db.execute(delete(Deletion).filter_by(id=deletion_id))


def _in_bin(study: Study) -> ColumnElement[bool]:
    return Participant.deletion_id.in_(select(Deletion.id).filter_by(study_id=study.id))


def participant(db: Session, study: Study, participant_id: int) -> Participant:
    ours = or_(Participant.study_id == study.id, _in_bin(study))
    return found(db, select(Participant).where(ours, Participant.id == participant_id))


def _with_namesakes(study: Study, person: Participant) -> Select[int]:
    """Someone who was deleted and uploaded again is in the bin too, under the same pseudonym."""
    same = _in_bin(study) & (Participant.pseudonym == person.pseudonym)
    return select(Participant.id).where(or_(Participant.id == person.id, same))


def _told_by(study: Study, person: Participant) -> ColumnElement[bool]:
    sittings = select(Interview.id).where(
        Interview.participant_id.in_(_with_namesakes(study, person))
    )
    return Narrative.interview_id.in_(sittings.correlate(None))


def count_narratives(db: Session, study: Study, person: Participant) -> int:
    return db.scalar(select(func.count()).where(_told_by(study, person))) or 0


def copies(db: Session, study: Study, person: Participant) -> Sequence[Heading]:
    """List the narratives of others with the same text or name, which an erasure would leave."""
    theirs = db.execute(select(Narrative.digest, Narrative.words).where(_told_by(study, person)))
    digests = [digest for digest, words in theirs if sum(words.values()) >= UNMISTAKABLE_WORDS]
    alike = or_(Narrative.digest == func.any(digests), Participant.pseudonym == person.pseudonym)
    same = headings(study).where(alike, Participant.id != person.id)
    return db.execute(same).all()


def erase(db: Session, member: Member, participant_id: int, typed_name: str) -> None:
    study = member.study
    lock(db, study)
    person = participant(db, study, participant_id)
    if one_line(typed_name) != person.pseudonym:
        raise RecountError("Type the participant's pseudonym exactly to erase them.")
    theirs = _told_by(study, person)
    upload_ids = db.scalars(select(Narrative.upload_id).where(theirs)).all()
    _destroy(db, study, theirs)
    # Any file may hold them, in rows that were skipped or sheets that were not read.
    ours = update(Upload).filter_by(study_id=study.id)
    db.execute(ours.values(content=None, corrections={}))
    named = Upload.filename.regexp_match(rf"{pattern(person.pseudonym)}($|\D)")
    telling = Upload.id.in_(set(upload_ids)) | (named if len(person.pseudonym) > 2 else false())
    db.execute(ours.where(telling).values(filename=func.concat("File ", Upload.id)))
    db.execute(delete(Participant).where(Participant.id.in_(_with_namesakes(study, person))))
    emptied = (
        Deletion.kind.in_((Kind.NARRATIVES, Kind.PARTICIPANT)),
        ~exists().where(Narrative.deletion_id == Deletion.id),
        ~exists().where(Participant.deletion_id == Deletion.id),
    )
    db.execute(delete(Deletion).where(Deletion.study_id == study.id, *emptied))
    made = {"user_id": member.user_id, "created_at": func.clock_timestamp()}
    db.add(Erasure(study_id=study.id, narratives=len(upload_ids), **made))


def _destroy(db: Session, study: Study, which: ColumnElement[bool]) -> None:
    doomed = delete(Narrative).where(which)
    gone = db.execute(
        doomed.returning(
            Narrative.id, Narrative.interview_id, Narrative.cue_id, Narrative.upload_id
        )
    ).all()
    discarded = Deletion.details["narrative_id"].as_integer() == func.any([row.id for row in gone])
    db.execute(delete(Deletion).where(Deletion.study_id == study.id, discarded))
    drop_if_unused(db, [row.interview_id for row in gone], [row.cue_id for row in gone])
    # The files that they came in still hold their words.
    theirs = Upload.id.in_({row.upload_id for row in gone})
    db.execute(delete(Upload).where(theirs, ~exists().where(Narrative.upload_id == Upload.id)))
    db.execute(update(Upload).where(theirs).values(content=None))


def of_study(db: Session, study: Study) -> list[tuple[Erasure, list[Backup]]]:
    """List the erasures, newest first, each with the backups that still hold the participant."""
    backups = db.scalars(
        select(Backup).where(Backup.created_at >= study.created_at).order_by(Backup.id)
    ).all()
    erasures = db.scalars(select(Erasure).filter_by(study_id=study.id).order_by(Erasure.id.desc()))
    return [
        (erasure, [backup for backup in backups if backup.begun_at <= erasure.created_at])
        for erasure in erasures
    ]
