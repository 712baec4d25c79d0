"""A file on its way in, and which of its narratives the study has already."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from app.core import transcript
from app.core.formats.files import read_file
from app.core.formats.reading import UNMISTAKABLE_WORDS, Corrections, Reading, few
from app.core.totals import words_by_phase
from app.interviews.models import Narrative, Turn
from app.interviews.queries import headings
from app.studies.models import Study
from app.uploads.models import Upload

PASTED = "Pasted text.txt"


@dataclass
class Incoming:
    filename: str
    content: bytes
    corrections: Corrections
    new: list[transcript.Narrative] = field(default_factory=list)
    """Its narratives that the study does not have yet."""

    @cached_property
    def reading(self) -> Reading:
        return read_file(self.filename, self.content, self.corrections)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


class _Copy(NamedTuple):
    """Where a text is held, and where it came from."""

    place: transcript.Narrative
    words: dict[str, int] | None
    """Unknown for a text that has been corrected since."""
    sha256: str
    filename: str


class Held:
    """The narratives of a study, and of the files that have been sorted out so far."""

    def __init__(self, db: Session, study: Study) -> None:
        self._places: dict[tuple[str, ...], dict[str, _Copy]] = {}
        self._copies: dict[str, list[_Copy]] = defaultdict(list)
        changed = (
            select(Narrative)
            .filter_by(study_id=study.id)
            .where(Narrative.turns.any(Turn.revision > 1))
        )
        corrected = {
            narrative.id: narrative.as_transcript().digest
            for narrative in db.scalars(changed.options(selectinload(Narrative.turns)))
        }
        query = headings(study).join(Upload, Upload.id == Narrative.upload_id)
        for row in db.execute(query.add_columns(Narrative.digest, Upload.sha256, Upload.filename)):
            place = transcript.Narrative(
                row.participant, row.interview, row.sitting, row.cue, row.condition
            )
            copy = _Copy(place, row.words, row.sha256, row.filename)
            if row.id in corrected:  # A file may bring it as it was, or as it is now.
                self._add(row.digest, copy._replace(words=None))
            self._add(corrected.get(row.id, row.digest), copy)

    def sort_out(self, file: Incoming) -> None:
        """Note the file's new narratives, or why it cannot come in."""
        file.new = [n for n in file.reading.narratives if not self._has(n, file)]
        # A corrected copy beside the original would double the participant's totals.
        if clash := next((n for n in file.new if n.key in self._places), None):
            file.new = []
            file.reading.problem = (
                f"{file.filename} cannot be imported: {clash.title} is here already, with other "
                "text, roles or phases. Give this one its own cue or sitting, or delete the "
                "earlier one."
            )
        if twins := [
            f"{narrative.title} as {copy.place.title}"
            for narrative in file.new
            if narrative.words >= UNMISTAKABLE_WORDS
            for copy in self._copies[narrative.digest][:1]
        ]:
            file.reading.warnings.append(f"The same text under another name: {few(twins)}.")
        for n in file.new:
            self._add(n.digest, _Copy(n, words_by_phase(n), file.sha256, file.filename))

    def _add(self, digest: str, copy: _Copy) -> None:
        self._places.setdefault(copy.place.key, {})[digest] = copy
        self._copies[digest].append(copy)

    def _has(self, narrative: transcript.Narrative, file: Incoming) -> bool:
        """Recognise a text by its place or, since places get renamed, by its file or its teller."""
        digest = narrative.digest
        if here := self._places.get(narrative.key, {}).get(digest):
            return here.words in (None, words_by_phase(narrative))
        copies = self._copies[digest]
        if narrative.words >= UNMISTAKABLE_WORDS:
            teller = narrative.participant
            return any(c.sha256 == file.sha256 or c.place.participant == teller for c in copies)
        source = (file.sha256, file.filename)
        return file.filename != PASTED and any((c.sha256, c.filename) == source for c in copies)
