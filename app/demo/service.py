"""Add the demonstration studies, through the same steps as a real upload."""

import re
from importlib.resources import files
from uuid import uuid4

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.accounts import service as accounts
from app.accounts.models import User
from app.codebooks.service import codes_of
from app.coding import edits
from app.coding import service as coding
from app.coding.models import Origin
from app.coding.schemas import EditData, MarkData
from app.core.codebook import BuiltIn
from app.core.formats.files import read_file
from app.core.formats.reading import Corrections
from app.core.transcript import Narrative
from app.interviews.models import Narrative as StoredNarrative
from app.reliability import practice
from app.studies import members
from app.studies import service as studies
from app.studies.models import Member, Rank, Study
from app.studies.schemas import NewStudy
from app.uploads import service as uploads
from app.uploads.incoming import Incoming

CODERS = ("demo (model-labelled)", "demo 2 (model-labelled)")
NAMES = {
    BuiltIn.AUTOBIOGRAPHICAL: "Demo: past and future events (fictional)",
    BuiltIn.MOTIVATIONAL: "Demo: counselling for change (fictional)",
}
_CODES = re.compile(r" ?\{([^}]*)\}")
"""In the transcripts, `{codes}` tags the words since the last such mark or the turn's start.

Where the two coders differ, `|` divides their codes.
"""


def add_demos(db: Session) -> None:
    coders = [accounts.named(db, name) or accounts.create_user(db, name, None) for name in CODERS]
    for starter in BuiltIn:
        if not db.scalar(select(exists().where(Study.is_demo, Study.starter == starter))):
            _add(db, starter, coders)
    members.hand_over_demos(db)


def _add(db: Session, starter: BuiltIn, coders: list[User]) -> None:
    study = studies.create(db, None, NewStudy(name=NAMES[starter], codebook=starter))
    study.is_demo = True
    filename = f"{starter}.txt"
    marked = (files("app.demo") / filename).read_text("utf-8")
    plain = _CODES.sub("", marked).encode()
    uploads.store(db, study, None, [Incoming(filename, plain, Corrections())])

    stored = db.scalars(select(StoredNarrative).filter_by(study_id=study.id).order_by("id")).all()
    sources = read_file(filename, marked.encode(), Corrections()).narratives
    for side, coder in zip((0, -1), coders, strict=True):
        members.add(db, study.id, coder, Rank.CODER)
        member = db.get_one(Member, (study.id, coder.id))
        for narrative, source in zip(stored, sources, strict=True):
            _tag(db, member, narrative, source, side)
    practice.set_reference(db, study, coding.of_narrative(db, stored[0].id)[0].id, wanted=True)


def _tag(
    db: Session, member: Member, narrative: StoredNarrative, source: Narrative, side: int
) -> None:
    code_ids = {code.name: code.id for code in codes_of(db, member.study)}
    marks = []
    for turn, marked in zip(narrative.turns, source.turns, strict=True):
        pieces = _CODES.split(marked.text)
        end = 0
        for words, names in zip(pieces[::2], pieces[1::2], strict=False):
            start, end = end + len(words) - len(words.lstrip()), end + len(words)
            span = {"turn_id": turn.id, "start": start, "end": end, "origin": Origin.IMPORTED}
            marks += [
                MarkData(id=uuid4(), code_id=code_ids[n], **span)
                for n in names.split("|")[side].split()
            ]
    if marks:
        started = coding.start(db, member, narrative.id)
        edits.apply(db, member.study, started, [EditData(id=uuid4(), revision=1, added=marks)])
        coding.finish(db, started, 1)
