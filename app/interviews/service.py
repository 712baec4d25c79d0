"""Manage participants, cues and narratives."""

from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.orm import Session

from app.assignments.draws import extend_check_sample
from app.core import transcript
from app.db import found, lock
from app.errors import RecountError
from app.interviews import placing
from app.interviews.models import Cue, Interview, Narrative, Participant
from app.interviews.queries import Query
from app.interviews.schemas import CueForm, Placement
from app.scoring import service as scoring
from app.studies.models import Study


def participant(db: Session, study: Study, participant_id: int) -> Participant:
    return found(db, select(Participant).filter_by(study_id=study.id, id=participant_id))


def add_participants(db: Session, study: Study, pseudonyms: list[str]) -> None:
    lock(db, study)
    placing.participant_ids(db, study, pseudonyms)


def rename_participant(db: Session, study: Study, participant_id: int, pseudonym: str) -> None:
    lock(db, study)
    renamed = participant(db, study, participant_id)
    other = db.scalar(select(Participant).filter_by(study_id=study.id, pseudonym=pseudonym))
    if other and other is not renamed:
        raise RecountError(
            f"There is a participant “{pseudonym}” already. If they are the same person, "
            "open each narrative and move it there."
        )
    renamed.pseudonym = pseudonym


def cues_with_uses(study: Study) -> Query:
    uses = (
        select(func.count())
        .where(Narrative.cue_id == Cue.id, Narrative.study_id == study.id)
        .scalar_subquery()
    )
    return select(Cue, uses).where(Cue.study_id == study.id).order_by(Cue.id)


def add_cue(db: Session, study: Study, form: CueForm) -> None:
    if not form.prompt:
        raise RecountError("Give the cue a word or a prompt.")
    lock(db, study)
    placing.cue_ids(db, study, [(form.prompt, form.condition)])


def change_cue(db: Session, study: Study, cue_id: int, form: CueForm) -> None:
    """Change a cue. If that makes it equal to another, the two become one."""
    if not (form.prompt or form.condition):
        raise RecountError("Give the cue a word or a prompt.")
    lock(db, study)
    cue = found(db, select(Cue).filter_by(study_id=study.id, id=cue_id))
    if form.prompt != cue.prompt:  # The model reads the prompt.
        scoring.queue(db, study, Narrative.cue_id == cue.id)
    twin = placing.known_cues(db, study).get((form.prompt, form.condition), cue.id)
    if twin == cue.id:
        cue.prompt, cue.condition = form.prompt, form.condition
    else:
        db.execute(update(Narrative).filter_by(cue_id=cue.id).values(cue_id=twin))
        db.delete(cue)


def delete_cue(db: Session, study: Study, cue_id: int) -> None:
    lock(db, study)
    cue = found(db, select(Cue).filter_by(study_id=study.id, id=cue_id))
    if db.scalar(select(exists().where(Narrative.cue_id == cue.id))):
        raise RecountError("Narratives answer this cue, here or in the bin. Move them to another.")
    db.delete(cue)


def move_narrative(db: Session, study: Study, narrative_id: int, to: Placement) -> None:
    """File a narrative under another participant, sitting or cue. Its codings go with it."""
    lock(db, study)
    narrative = found(db, select(Narrative).filter_by(study_id=study.id, id=narrative_id))
    old = db.get_one(Interview, narrative.interview_id)
    teller = db.get_one(Participant, old.participant_id).pseudonym
    # An interview that is named after one participant must not carry that name to another.
    name = "" if teller != to.participant and teller.casefold() in old.name.casefold() else old.name
    target = transcript.Narrative(to.participant, name, to.sitting, to.prompt, to.condition)
    target.interviewer = old.interviewer
    ((interview_id, cue_id),) = placing.place(db, study, [target])
    there = select(Narrative.id).filter_by(
        study_id=study.id, interview_id=interview_id, cue_id=cue_id
    )
    if (interview_id, cue_id) != (old.id, narrative.cue_id) and db.scalar(there.limit(1)):
        raise RecountError("That participant has a narrative for this sitting and cue already.")
    narrative.interview_id, old_cue_id = interview_id, narrative.cue_id
    if cue_id != narrative.cue_id:
        narrative.cue_id = cue_id
        scoring.queue(db, study, Narrative.id == narrative.id)
    drop_if_unused(db, [old.id], [old_cue_id])
    extend_check_sample(db, study)


def drop_if_unused(db: Session, interview_ids: list[int], cue_ids: list[int | None]) -> None:
    """Clear up after narratives that have left. A cue can be the title of someone's memory."""
    db.flush()
    for table, key, ids in (
        (Interview, Narrative.interview_id, interview_ids),
        (Cue, Narrative.cue_id, cue_ids),
    ):
        db.execute(delete(table).where(table.id.in_(set(ids)), ~exists().where(key == table.id)))
