"""Find or create the participant, interview and cue that a narrative belongs to."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.core import transcript
from app.db import insert_all
from app.interviews.models import INTERVIEW_NAME, Cue, Interview, Participant
from app.studies.models import Study


def place(
    db: Session, study: Study, narratives: Sequence[transcript.Narrative]
) -> list[tuple[int, int | None]]:
    """Give each narrative's interview id and cue id."""
    interviews = _interviews(
        db, participant_ids(db, study, [n.participant for n in narratives]), narratives
    )
    cues = cue_ids(db, study, [(n.cue, n.condition) for n in narratives])
    return [
        (i, cues.get((n.cue, n.condition))) for i, n in zip(interviews, narratives, strict=True)
    ]


def participant_ids(db: Session, study: Study, pseudonyms: Sequence[str]) -> dict[str, int]:
    query = select(Participant.pseudonym, Participant.id).filter_by(study_id=study.id)
    known = dict(db.execute(query).all())
    new = [pseudonym for pseudonym in dict.fromkeys(pseudonyms) if pseudonym not in known]
    rows = [{"study_id": study.id, "pseudonym": pseudonym} for pseudonym in new]
    known.update(zip(new, insert_all(db, Participant, rows), strict=True))
    return {pseudonym: known[pseudonym] for pseudonym in pseudonyms}


def names_in_use(db: Session, study: Study) -> dict[str, list[str]]:
    """Give the study's names for each of a narrative's fields."""
    people = list(db.scalars(select(Participant.pseudonym).filter_by(study_id=study.id)))
    sittings = db.execute(
        select(INTERVIEW_NAME, Interview.sitting)
        .join_from(Interview, Participant)
        .where(Participant.study_id == study.id)
    ).all()
    cues = known_cues(db, study)
    return {
        "participant": people,
        "interview": people + [name for name, _ in sittings],
        "sitting": [sitting for _, sitting in sittings],
        "cue": [prompt for prompt, _ in cues],
        "condition": [condition for _, condition in cues],
    }


def known_cues(db: Session, study: Study) -> dict[tuple[str, str], int]:
    query = select(Cue.prompt, Cue.condition, Cue.id).filter_by(study_id=study.id)
    return {(prompt, condition): key for prompt, condition, key in db.execute(query)}


def cue_ids(
    db: Session, study: Study, cues: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], int]:
    known = known_cues(db, study)
    new = [cue for cue in dict.fromkeys(cues) if any(cue) and cue not in known]
    rows = [{"study_id": study.id, "prompt": p, "condition": c} for p, c in new]
    return known | dict(zip(new, insert_all(db, Cue, rows), strict=True))


def _interviews(
    db: Session, participants: dict[str, int], narratives: Sequence[transcript.Narrative]
) -> list[int]:
    query = select(Interview.participant_id, Interview.name, Interview.sitting, Interview.id)
    mine = Interview.participant_id == func.any(list(participants.values()))
    known = {
        (owner, name, sitting): key for owner, name, sitting, key in db.execute(query.where(mine))
    }
    keys = [
        (
            participants[n.participant],
            "" if n.interview == n.usual_interview else n.interview,
            n.sitting,
        )
        for n in narratives
    ]
    new = {key: n.interviewer for key, n in zip(keys, narratives, strict=True) if key not in known}
    rows = [
        {"participant_id": owner, "name": name, "sitting": sitting, "interviewer": interviewer}
        for (owner, name, sitting), interviewer in new.items()
    ]
    known.update(zip(new, insert_all(db, Interview, rows), strict=True))
    return [known[key] for key in keys]
