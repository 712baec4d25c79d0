"""Read and edit a study's codebook. No edit loses a tag."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.codebooks.models import Code, Rating
from app.codebooks.schemas import CodeForm
from app.coding.models import Tag
from app.core import codebook
from app.core.transcript import Role
from app.db import lock
from app.errors import NotFoundError, RecountError
from app.studies.models import Study


def codes_of(db: Session, study: Study, *, to_edit: bool = False) -> list[Code]:
    """List the living codes in reading order: by speaker, each before its subtypes."""
    query = select(Code).where(Code.study_id == study.id, ~Code.retired).order_by(Code.id)
    if to_edit:  # Edits take turns, and tags being saved finish first.
        lock(db, study)
        query = query.with_for_update()
    codes = sorted(db.scalars(query), key=lambda code: code.position)
    first: dict[str, int] = {}
    for code in codes:
        if not code.parent_id:
            first.setdefault(code.group, code.position)
    place = {c.id: (first.get(c.group, 0), c.position) for c in codes}
    return sorted(
        codes,
        key=lambda c: (
            c.speaker is Role.INTERVIEWER,
            place[c.parent_id or c.id],
            bool(c.parent_id),
        ),
    )


def ratings_of(db: Session, study: Study) -> list[Rating]:
    return list(db.scalars(select(Rating).filter_by(study_id=study.id).order_by(Rating.id)))


def as_codebook(
    study: Study, codes: Sequence[Code], ratings: Sequence[Rating]
) -> codebook.Codebook:
    names: dict[int | None, str] = {code.id: code.name for code in codes}
    plain = (
        codebook.Code(
            c.name, c.label, c.speaker, c.group, names.get(c.parent_id, ""),
            c.definition, c.example, c.colour, c.key, tuple(c.starter_codes),
        )
        for c in codes
    )  # fmt: skip
    scales = (
        codebook.Rating(r.name, r.definition, r.lowest, r.highest, str(r.id)) for r in ratings
    )
    return codebook.Codebook(study.unit, tuple(plain), tuple(scales))


def codebook_of(db: Session, study: Study) -> codebook.Codebook:
    return as_codebook(study, codes_of(db, study), ratings_of(db, study))


def copy_into(db: Session, study: Study, source: codebook.Codebook) -> None:
    ids: dict[str, int] = {}
    for position, plain in enumerate(source.codes):
        fields = asdict(plain)
        parent_id = ids.get(fields.pop("parent"))
        code = Code(**fields, study_id=study.id, position=position, parent_id=parent_id)
        db.add(code)
        db.flush()
        ids[code.name] = code.id
    for scale in source.ratings:
        fields = asdict(scale)
        del fields["key"]
        db.add(Rating(**fields, study_id=study.id))


def uses(db: Session, codes: Sequence[Code]) -> dict[int, int]:
    """Count each code's tags."""
    query = select(Tag.code_id, func.count()).where(Tag.code_id.in_([code.id for code in codes]))
    return dict(db.execute(query.group_by(Tag.code_id)).all())


def pick(codes: Sequence[Code], code_id: int) -> Code:
    for code in codes:
        if code.id == code_id:
            return code
    raise NotFoundError("That code is no longer in the codebook.")


def save(db: Session, study: Study, code_id: int | None, form: CodeForm) -> None:
    """Add a code, or change one."""
    codes = codes_of(db, study, to_edit=True)
    if code_id is None:
        code = Code(study_id=study.id, position=1 + max((c.position for c in codes), default=0))
    else:
        code = pick(codes, code_id)
    family = [code, *(other for other in codes if code_id and other.parent_id == code_id)]
    speaker, group = form.speaker, form.group
    if form.parent_id:
        parent = pick(codes, form.parent_id)
        if parent.parent_id or parent is code or len(family) > 1:
            raise RecountError("Subtypes go one level deep: a subtype cannot have subtypes.")
        speaker, group = parent.speaker, parent.group
    changes_sides = code_id and speaker is not code.speaker
    if changes_sides and (uses(db, family) or any(member.starter_codes for member in family)):
        raise RecountError(
            f"{code.name} is tagged or predicted on the {code.speaker}'s words, so its "
            "speaker cannot change. Add a new code instead."
        )

    for name, value in form.model_dump().items():
        setattr(code, name, value)
    code.label, code.parent_id = form.label or form.name, form.parent_id or None
    for member in family:
        member.speaker, member.group = speaker, group
    db.add(code)
    check(db, study)


def rename_group(db: Session, study: Study, old: str, new: str) -> None:
    for code in codes_of(db, study, to_edit=True):
        if old and code.group == old:
            code.group = new
    check(db, study)


def remove(db: Session, study: Study, code_id: int) -> None:
    codes = codes_of(db, study, to_edit=True)
    code = pick(codes, code_id)
    if count := uses(db, [code]).get(code.id):
        raise RecountError(
            f"{code.name} is in use ({count} tagged, counting the bin). Rename or merge it instead."
        )
    if any(other.parent_id == code.id for other in codes):
        raise RecountError(f"{code.name} has subtypes. Remove or move them first.")
    code.retired = True


def merge(db: Session, study: Study, code_id: int, into_id: int) -> dict[str, Any]:
    """Give one code's tags, predictions and subtypes to another, and say what that moved."""
    codes = codes_of(db, study, to_edit=True)
    code, into = pick(codes, code_id), pick(codes, into_id)
    if code is into or code.speaker is not into.speaker:
        raise RecountError("Choose another code of the same speaker to merge into.")
    subtypes = [other.id for other in codes if other.parent_id == code.id]
    if into.parent_id == code.id:
        into.parent_id = None
    for subtype in codes:
        if subtype.parent_id == code.id:
            subtype.parent_id, subtype.group = into.parent_id or into.id, into.group
    into.starter_codes = [*into.starter_codes, *code.starter_codes]
    code.retired, code.successor_id = True, into.id
    merged = update(Code).filter_by(successor_id=code.id).values(successor_id=into.id)
    forerunners = db.scalars(merged.returning(Code.id)).all()
    moved = update(Tag).filter_by(code_id=code.id).values(code_id=into.id)
    tags = db.scalars(moved.returning(Tag.sequence)).all()
    check(db, study)
    return {"into_id": into.id, "subtypes": subtypes, "forerunners": forerunners, "tags": tags}


def revive(db: Session, study: Study, code_id: int, merged: dict[str, Any] | None) -> None:
    """Undo a removal, or with what `merge` gave a merge. Tags made since stay as they are."""
    codes = {code.id: code for code in codes_of(db, study, to_edit=True)}
    code = db.get_one(Code, code_id)
    if merged:
        # It may have been passed on by later merges.
        for heir in db.scalars(select(Code).filter_by(study_id=study.id).where(Code.id != code.id)):
            if heir.id not in merged["forerunners"]:
                heir.starter_codes = [n for n in heir.starter_codes if n not in code.starter_codes]
        moved = (Tag.code_id == code.successor_id, Tag.sequence == func.any(merged["tags"]))
        db.execute(update(Tag).where(*moved).values(code_id=code.id))
        forerunners = Code.id.in_(merged["forerunners"]) & Code.retired
        db.execute(update(Code).where(forerunners).values(successor_id=code.id))
        for key in codes.keys() & merged["subtypes"]:
            if not any(other.parent_id == key for other in codes.values()):
                codes[key].parent_id, codes[key].group = code.id, code.group
    parent = codes.get(code.parent_id or 0)
    if parent and not parent.parent_id and parent.speaker is code.speaker:
        code.group = parent.group
    else:
        code.parent_id = None
    if any(other.key == code.key and other.speaker is code.speaker for other in codes.values()):
        code.key = ""
    code.retired, code.successor_id = False, None
    check(db, study)


def check(db: Session, study: Study) -> None:
    db.flush()
    codebook_of(db, study).check()
