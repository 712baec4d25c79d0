"""Add and change a codebook's ratings."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.codebooks import service
from app.codebooks.models import Rating
from app.codebooks.schemas import RatingForm
from app.coding.models import Coding
from app.db import found, lock
from app.errors import RecountError
from app.studies.models import Study


def one(db: Session, study: Study, rating_id: int) -> Rating:
    return found(db, select(Rating).filter_by(study_id=study.id, id=rating_id))


def save(db: Session, study: Study, rating_id: int | None, form: RatingForm) -> None:
    lock(db, study)
    rating = Rating(study_id=study.id) if rating_id is None else one(db, study, rating_id)
    if form.lowest >= form.highest:
        raise RecountError("The highest value must be above the lowest.")
    given = Coding.ratings[str(rating_id)].as_integer()
    if rating_id and db.scalar(select(exists().where(~given.between(form.lowest, form.highest)))):
        raise RecountError("Coders have given values outside that range. Add a new rating instead.")
    for name, value in form.model_dump().items():
        setattr(rating, name, value)
    db.add(rating)
    service.check(db, study)
