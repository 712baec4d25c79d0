"""The earlier texts of corrected turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.core.codebook import Unit
from app.core.offsets import Shift
from app.interviews.models import Correction
from app.studies.models import Study


def shift_for(study: Study, before: str, after: str) -> Shift:
    return Shift(before, after, whole_stays_whole=study.unit is Unit.TURN)


class Revisions:
    def __init__(self, db: Session, study: Study, turn_ids: Sequence[int]) -> None:
        self._study = study
        self._corrections: dict[int, list[Correction]] = defaultdict(list)
        self._shifts: dict[Correction, Shift] = {}
        query = select(Correction).where(Correction.turn_id == func.any(list(turn_ids)))
        for correction in db.scalars(query.order_by(Correction.revision)):
            self._corrections[correction.turn_id].append(correction)

    def since(self, turn_id: int, revision: int) -> Iterator[tuple[int, Shift]]:
        """Give each later revision's number, with the shift that leads to it."""
        for made in self._corrections[turn_id]:
            if made.revision > revision:
                if made not in self._shifts:
                    self._shifts[made] = shift_for(self._study, made.before, made.after)
                yield made.revision, self._shifts[made]

    def text(self, turn_id: int, revision: int, today: str) -> str:
        later = (made.before for made in self._corrections[turn_id] if made.revision > revision)
        return next(later, today)
