"""Share out narratives among coders, and see how far they have got."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

from sqlalchemy import Row, delete, func, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.assignments import draws
from app.assignments.schemas import Assignment
from app.coding.models import INDEPENDENT, Coding, Purpose, Status
from app.core.draws import Need, share_out
from app.db import insert_all
from app.errors import RecountError
from app.interviews.models import Narrative
from app.interviews.queries import Query, headings
from app.studies.models import Member, Study


def _with_text(study: Study) -> Query:
    return headings(study).where(Narrative.words != {})


def needs(db: Session, study: Study) -> list[Need]:
    """List the narratives that lack a coder."""
    codings = defaultdict(list)
    query = select(Coding.narrative_id, Coding.coder_id, Coding.purpose, Coding.assisted)
    for coding in db.execute(query.join(Narrative).where(Narrative.study_id == study.id)):
        codings[coding.narrative_id].append(coding)
    found = []
    for narrative in db.execute(_with_text(study)):
        own = codings[narrative.id]
        purposes = {coding.purpose for coding in own}
        # A participant can be drawn after their coder has seen suggestions.
        unchecked = narrative.in_check_sample and any(coding.assisted for coding in own)
        first = Purpose.PRIMARY not in purposes
        second = bool(narrative.double_coded or unchecked) and Purpose.RELIABILITY not in purposes
        if first or second:
            barred = {coding.coder_id for coding in own}
            found.append(Need(narrative.id, narrative.condition, first, second, barred))
    return found


def assign(db: Session, study: Study, form: Assignment) -> tuple[int, int]:
    """Draw, then give every narrative the coders it lacks. Count first and second codings."""
    draws.extend_check_sample(db, study)
    team = set(db.scalars(select(Member.user_id).filter_by(study_id=study.id)))
    coders = team & set(form.coders)
    if not coders:
        raise RecountError("Choose at least one coder.")
    if form.double_percent and len(team) < 2:
        raise RecountError("Double coding needs two coders. Invite another, or set it to 0%.")
    narratives = db.execute(_with_text(study).with_for_update(of=Narrative, key_share=True))
    eligible = (None, False) if form.draw_again else (None,)
    pool = {n.id: n.condition for n in narratives if n.double_coded in eligible}
    draws.for_double_coding(db, study, pool, form.double_percent)

    loads = dict.fromkeys(coders, 0) | {
        r.id: r.total for r in progress(db, study) if r.id in coders
    }
    random = Random()
    shares = list(share_out(needs(db, study), loads, random))
    random.shuffle(shares)  # A queue goes by id, and its order must not give conditions away.
    purposes = {True: Purpose.PRIMARY, False: Purpose.RELIABILITY}
    rows = [
        {"narrative_id": narrative_id, "coder_id": coder, "purpose": purposes[first]}
        for narrative_id, coder, first in shares
    ]
    insert_all(db, Coding, rows)
    study.self_service = False
    counts = Counter(first for _, _, first in shares)
    return counts[True], counts[False]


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
