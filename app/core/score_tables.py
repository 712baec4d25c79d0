"""The tables of `recount score`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from app.core.formats.delimited import Row
from app.core.models.prediction import Prediction
from app.core.totals import Measures, Tally, by_sitting, expected_by_phase, words_by_phase, words_in
from app.core.transcript import Narrative, Phase


@dataclass(frozen=True)
class Scored:
    narrative: Narrative
    predictions: list[Prediction]

    @cached_property
    def tally(self) -> Tally:
        counts = expected_by_phase(self.narrative, self.predictions)
        return Tally(words_by_phase(self.narrative), counts)

    @property
    def names(self) -> dict[str, str]:
        return {name: getattr(self.narrative, name) for name in ("interview", "participant", "cue")}

    @property
    def setting(self) -> dict[str, str]:
        return {"sitting": self.narrative.sitting, "condition": self.narrative.condition}


def narrative_rows(scored: Sequence[Scored], measures: Measures) -> Iterator[Row]:
    for one in scored:
        words = words_in(one.tally.words)
        yield {**one.names, "words": words, **measures.of([one.tally]), **one.setting}


def phase_rows(scored: Sequence[Scored], measures: Measures) -> Iterator[Row]:
    for one in scored:
        for phase in Phase:
            if phase in one.tally.words:
                figures = measures.of([one.tally], [phase])
                words = one.tally.words[phase]
                yield {**one.names, "phase": phase, "words": words, **figures, **one.setting}


def phase_columns(measures: Measures) -> list[str]:
    blank = Scored(Narrative(""), [])
    return [*blank.names, "phase", "words", *measures.of([]), *blank.setting]


def participant_rows(scored: Sequence[Scored], measures: Measures) -> Iterator[Row]:
    for names, tallies in by_sitting((one.narrative, one.tally) for one in scored):
        yield {
            **names,
            "narratives": sum(bool(tally.words) for tally in tallies),
            "words": sum(words_in(tally.words) for tally in tallies),
            **measures.of(tallies),
            **measures.means(tallies),
        }


SEGMENT_COLUMNS = (
    "interview", "participant", "cue", "turn", "speaker", "start", "end", "text",
    "code", "confidence", "codes",
)  # fmt: skip


def segment_rows(scored: Sequence[Scored], prefix: str) -> Iterator[Row]:
    """Give a row a scored segment, with each code's expected count under `prefix`."""
    for one in scored:
        for prediction in one.predictions:
            segment = prediction.segment
            turn = one.narrative.turns[segment.turn]
            yield {
                **one.names,
                "turn": segment.turn + 1,
                "speaker": turn.speaker,
                "start": segment.start,
                "end": segment.end,
                "text": turn.text[segment.start : segment.end],
                "code": prediction.code,
                "confidence": prediction.confidence,
                "codes": " ".join(prediction.suggestion),
                **{prefix + code: count for code, count in prediction.expected.items()},
                "phase": turn.phase,
            }
