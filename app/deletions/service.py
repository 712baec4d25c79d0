"""Put things into a study's bin, and take them out again."""

from typing import Any

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, aliased

from app.accounts.models import User
from app.assignments.draws import extend_check_sample
from app.codebooks import ratings
from app.codebooks import service as codebooks
from app.codebooks.models import Code, Rating
from app.coding import service as coding
from app.coding.models import Coding, Purpose, Tag
from app.db import found, lock
from app.deletions.models import Deletion, Kind
from app.errors import RecountError
from app.interviews import service as interviews
from app.interviews.models import INTERVIEW_NAME, Interview, Narrative, Participant
from app.interviews.queries import Query, heading, headings
from app.scoring import service as scoring
from app.studies.models import Member, Study


def _open(db: Session, member: Member, kind: Kind, **details: Any) -> Deletion:
    deletion = Deletion(
        study_id=member.study_id, user_id=member.user_id, kind=kind, details=details
    )
    db.add(deletion)
    db.flush()
    return deletion


def _into(deletion: Deletion) -> dict[str, Any]:
    """Give the values that move a row out of its study."""
    return {"study_id": None, "deletion_id": deletion.id}


def delete_coding(db: Session, member: Member, coding_id: int) -> int:
    """Give the id of its narrative."""
    doomed = coding.held(db, member.study, coding_id)
    narrative_id = doomed.narrative_id
    deletion = _open(db, member, Kind.CODING, narrative_id=narrative_id)
    away = update(Coding).filter_by(id=doomed.id)
    db.execute(away.values(narrative_id=None, deletion_id=deletion.id))
    return narrative_id


def delete_narratives(db: Session, member: Member, which: ColumnElement[bool]) -> None:
    lock(db, member.study)
    ours = (Narrative.study_id == member.study_id, which)
    found(db, select(Narrative.id).where(*ours).limit(1))
    deletion = _open(db, member, Kind.NARRATIVES)
    db.execute(update(Narrative).where(*ours).values(_into(deletion)))
    # Those that stood beside them already do not stand in the way of restoring.
    deletion.details = {"rivals": list(_rivals(db, member.study, deletion))}


def delete_participant(db: Session, member: Member, participant_id: int) -> None:
    lock(db, member.study)
    interviews.participant(db, member.study, participant_id)
    binned = _into(_open(db, member, Kind.PARTICIPANT))
    sittings = select(Interview.id).filter_by(participant_id=participant_id)
    theirs = update(Narrative).filter_by(study_id=member.study_id)
    db.execute(theirs.where(Narrative.interview_id.in_(sittings)).values(binned))
    db.execute(update(Participant).filter_by(id=participant_id).values(binned))


def delete_rating(db: Session, member: Member, rating_id: int) -> None:
    ratings.one(db, member.study, rating_id)
    binned = _into(_open(db, member, Kind.RATING))
    db.execute(update(Rating).filter_by(id=rating_id).values(binned))


def delete_code(db: Session, member: Member, code_id: int, into_id: int | None = None) -> None:
    """Remove a code, or merge it into another."""
    if into_id is None:
        codebooks.remove(db, member.study, code_id)
        _open(db, member, Kind.CODE, code_id=code_id)
    else:
        merged = codebooks.merge(db, member.study, code_id, into_id)
        _open(db, member, Kind.CODE, code_id=code_id, merged=merged)


def in_bin(study: Study) -> Query:
    """Select the deletions, newest first, each with the present names of what it holds."""
    narrative_id = Deletion.details["narrative_id"].as_integer()
    mine = Narrative.deletion_id == Deletion.id
    interview = select(func.min(INTERVIEW_NAME)).join_from(Narrative, Interview).join(Participant)
    codings = select(func.count()).select_from(Tag).join(Coding)
    columns = {
        "interview": interview.where(mine | (Narrative.id == narrative_id)),
        "narratives": select(func.count()).select_from(Narrative).where(mine),
        "participant": select(Participant.pseudonym).filter_by(deletion_id=Deletion.id),
        "participant_id": select(Participant.id).filter_by(deletion_id=Deletion.id),
        "coder": select(User.username).join(Coding).where(Coding.deletion_id == Deletion.id),
        "tags": codings.where(Coding.deletion_id == Deletion.id),
        "rating": select(Rating.name).filter_by(deletion_id=Deletion.id),
        "code": select(Code.name).filter_by(id=Deletion.details["code_id"].as_integer()),
        "into": select(Code.name).filter_by(id=Deletion.details["merged"]["into_id"].as_integer()),
    }
    deleter = aliased(User)
    return (
        select(Deletion.id, Deletion.kind, Deletion.created_at, deleter.username)
        .add_columns(
            *(q.correlate(Deletion).scalar_subquery().label(n) for n, q in columns.items())
        )
        .join(deleter, deleter.id == Deletion.user_id)
        .where(Deletion.study_id == study.id)
        .order_by(Deletion.id.desc())
    )


def one(db: Session, study: Study, deletion_id: int) -> Deletion:
    lock(db, study)
    return found(db, select(Deletion).filter_by(study_id=study.id, id=deletion_id))


def restore(db: Session, study: Study, deletion_id: int) -> None:
    deletion = one(db, study, deletion_id)
    back = {"study_id": study.id, "deletion_id": None}
    match deletion.kind:
        case Kind.CODING:
            _restore_coding(db, study, deletion)
        case Kind.CODE:
            codebooks.revive(db, study, deletion.details["code_id"], deletion.details.get("merged"))
        case Kind.RATING:
            db.execute(update(Rating).filter_by(deletion_id=deletion.id).values(back))
            codebooks.check(db, study)
        case Kind.PARTICIPANT | Kind.NARRATIVES:
            _require_room(db, study, deletion)
            db.execute(update(Participant).filter_by(deletion_id=deletion.id).values(back))
            theirs = update(Narrative).filter_by(deletion_id=deletion.id)
            ids = db.scalars(theirs.values(back).returning(Narrative.id)).all()
            scoring.queue(db, study, Narrative.id == func.any(ids))
            extend_check_sample(db, study)
    db.flush()
    db.delete(deletion)


def _require_room(db: Session, study: Study, deletion: Deletion) -> None:
    """Refuse where something would come back beside its replacement, or without its owner."""
    name = db.scalar(select(Participant.pseudonym).filter_by(deletion_id=deletion.id))
    if name and db.scalar(select(Participant.id).filter_by(study_id=study.id, pseudonym=name)):
        raise RecountError(
            f"There is another participant “{name}” now. Rename or delete them first."
        )
    theirs = select(INTERVIEW_NAME).join_from(Narrative, Interview).join(Participant)
    theirs = theirs.where(Narrative.deletion_id == deletion.id).limit(1)
    if name := db.scalar(theirs.where(Participant.deletion_id != deletion.id)):
        raise RecountError(f"The participant of {name} is in the bin too. Restore them first.")
    if new := _rivals(db, study, deletion) - {*deletion.details.get("rivals", ())}:
        name = heading(db, headings(study), min(new)).interview
        raise RecountError(
            f"{name} has another narrative with that cue or text now. Move or delete it first."
        )


def _rivals(db: Session, study: Study, deletion: Deletion) -> set[int]:
    """Find the narratives beside which those of a deletion would count twice."""
    other, sitting = aliased(Narrative), aliased(Interview)
    same_place = (other.interview_id == Interview.id) & other.cue_id.is_not_distinct_from(
        Narrative.cue_id
    )
    return set(
        db.scalars(
            select(other.id)
            .select_from(Narrative)
            .join(Interview)
            .join(sitting, sitting.participant_id == Interview.participant_id)
            .join(other, other.interview_id == sitting.id)
            .where(Narrative.deletion_id == deletion.id, other.study_id == study.id)
            .where(same_place | (other.digest == Narrative.digest))
        )
    )


def _restore_coding(db: Session, study: Study, deletion: Deletion) -> None:
    narrative_id = deletion.details["narrative_id"]
    if db.get_one(Narrative, narrative_id).deletion_id:
        raise RecountError("Its narrative is in the bin too. Restore that first.")
    others = coding.hold_narrative(db, study, narrative_id)
    back = found(db, select(Coding).filter_by(deletion_id=deletion.id))
    purposes = {other.purpose for other in others}
    if back.purpose is Purpose.CONSENSUS:
        if back.purpose in purposes:
            raise RecountError("The narrative has another consensus now. Discard that first.")
    elif any(o.coder_id == back.coder_id and o.purpose is not Purpose.CONSENSUS for o in others):
        raise RecountError(f"{back.coder.username} has a newer coding of it. Discard that first.")
    elif back.purpose is Purpose.PRIMARY and back.purpose in purposes:
        back.purpose = Purpose.RELIABILITY
    back.narrative_id, back.deletion_id = narrative_id, None
