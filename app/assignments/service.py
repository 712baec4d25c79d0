"""Share out narratives among coders, and see how far they have got."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

from sqlalchemy import Row, delete, func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.assignments import draws
from app.assignments.schemas import Assignment
from app.coding.models import INDEPENDENT, Coding, Purpose, Status, TagView
from app.core.draws import Need, Share, share_out
from app.db import insert_all
from app.errors import RecountError
from app.interviews.models import HAS_TEXT, Narrative
from app.interviews.queries import Query, headings
from app.studies.models import Member, Study


def _with_text(study: Study) -> Query:
    return headings(study).where(HAS_TEXT)


def _codings(db: Session, study: Study) -> dict[int, list[Any]]:
    codings = defaultdict(list)
    query = select(Coding.narrative_id, Coding.coder_id, Coding.purpose, Coding.assisted)
    for coding in db.execute(query.join(Narrative).where(Narrative.study_id == study.id)):
        codings[coding.narrative_id].append(coding)
    return codings


def needs(db: Session, study: Study) -> list[Need]:
    """List the narratives that lack a coder."""
    codings, viewers = _codings(db, study), defaultdict(set)
    views = select(TagView).join(Narrative).where(Narrative.study_id == study.id)
    for view in db.scalars(views):
        viewers[view.narrative_id].add(view.user_id)
    found = []
    for narrative in db.execute(_with_text(study)):
        own = [coding for coding in codings[narrative.id] if coding.purpose in INDEPENDENT]
        first = all(coding.purpose is not Purpose.PRIMARY for coding in own)
        alone = narrative.double_coded and len(own) + first < 2
        # A participant can be drawn after their coder has seen suggestions.
        unchecked = narrative.in_check_sample and not first and all(c.assisted for c in own)
        if first or alone or unchecked:
            barred = viewers[narrative.id] | {coding.coder_id for coding in codings[narrative.id]}
            found.append(
                Need(narrative.id, narrative.condition, first, bool(alone or unchecked), barred)
            )
    return found


def assign(db: Session, study: Study, form: Assignment) -> list[Share]:
    """Draw, then give every narrative the coders that it lacks."""
    draws.extend_check_sample(db, study)
    team = set(db.scalars(select(Member.user_id).filter_by(study_id=study.id)))
    coders = team & set(form.coders)
    if not coders:
        raise RecountError("Choose at least one coder.")
    if form.double_percent and len(team) < 2:
        raise RecountError("Double coding needs two coders. Invite another, or set it to 0%.")
    narratives = db.execute(_with_text(study).with_for_update(of=Narrative, key_share=True)).all()
    draws.for_double_coding(db, study, narratives, form.double_percent, again=form.draw_again)

    codings = _codings(db, study)
    earlier = (
        Share(narrative.id, narrative.condition, coding.coder_id, coding.purpose is Purpose.PRIMARY)
        for narrative in narratives
        for coding in codings[narrative.id]
        if coding.purpose in INDEPENDENT
    )
    random = Random()
    shares = list(share_out(needs(db, study), coders, earlier, random))
    random.shuffle(shares)  # A queue goes by id, and its order must not give conditions away.
    purposes = {True: Purpose.PRIMARY, False: Purpose.RELIABILITY}
    rows = [
        {
            "narrative_id": share.narrative_id,
            "coder_id": share.coder,
            "purpose": purposes[share.first],
        }
        for share in shares
    ]
    insert_all(db, Coding, rows)
    study.self_service = False
    return shares


def take_back(db: Session, study: Study, user_id: int) -> int:
    """Free the narratives that a coder has not opened, and count them."""
    theirs = delete(Coding).filter_by(coder_id=user_id, status=Status.ASSIGNED)
    ours = Coding.narrative_id.in_(select(Narrative.id).filter_by(study_id=study.id))
    return len(db.scalars(theirs.where(ours).returning(Coding.id)).all())


def progress(db: Session, study: Study) -> Sequence[Row[*tuple[Any, ...]]]:
    """Give each coder's codings by status, and their time. Former members are there too."""
    work = Coding.purpose.in_((*INDEPENDENT, Purpose.CONSENSUS))
    done = Coding.status == Status.DONE
    timed = work & done & (Coding.seconds > 0)
    return db.execute(
        select(User.id, User.username, func.count().filter(work).label("total"))
        .add_columns(*(func.count().filter(work, Coding.status == s).label(s) for s in Status))
        .add_columns(
            func.count().filter(~work, done).label("practised"),
            func.sum(Coding.seconds).label("seconds"),
            func.percentile_cont(0.5).within_group(Coding.seconds).filter(timed).label("median"),
            func.max(Coding.active_at).label("active_at"),
        )
        .join_from(Coding, Narrative)
        .join(User)
        .where(Narrative.study_id == study.id)
        .group_by(User.id)
        .order_by(func.lower(User.username))
    ).all()
