"""The rows that pages show and exports write."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import Any, Self

from sqlalchemy.orm import Session

from app.codebooks.service import codebook_of
from app.core.codebook import Codebook, Unit
from app.core.formats.delimited import Cell
from app.core.totals import Figures, Measures, Tally, by_sitting, words_in
from app.core.transcript import POOLING_FIELDS, Phase
from app.results.service import Final, Result
from app.scoring.models import Model
from app.studies.models import Study

NAMES = ("interview", "participant", "sitting", "cue", "condition")
Cells = dict[str, Cell]


class Tables:
    """Lays results out with `human_` and `predicted_` columns apart. What is missing is None."""

    def __init__(self, codebook: Codebook, model: Model | None) -> None:
        self.codebook = codebook
        self._model = model
        self._human = Measures.human(codebook)
        self._predicted = Measures.predicted(codebook, model.card if model else None)

    @classmethod
    def of(cls, db: Session, study: Study) -> Self:
        return cls(codebook_of(db, study), study.model)

    def narrative(self, result: Result | None) -> Cells:
        """Give a narrative's row. With no result, it holds just the column names."""
        finals, predicted = _sources([result] if result else [])
        return {
            **_names(result, NAMES),
            "words": words_in(result.narrative.words) if result else None,
            "check_sample": bool(result and result.narrative.in_check_sample),
            **_prefixed("human", _provenance(result, finals)),
            **_prefixed("human", self._figures(self._human, [final.tally for final in finals])),
            **_prefixed("human", self._ratings(finals)),
            **self._of_model(predicted, self._figures(self._predicted, predicted)),
        }

    def phase(self, result: Result | None, phase: Phase) -> Cells:
        finals, predicted = _sources([result] if result else [])
        return {
            **_names(result, NAMES),
            "phase": phase,
            "words": result.narrative.words[phase] if result else None,
            **_prefixed("human", _provenance(result, finals)),
            **_prefixed("human", self._human.of([final.tally for final in finals], [phase])),
            **self._of_model(predicted, self._predicted.of(predicted, [phase])),
        }

    def phases(self, result: Result) -> Iterator[Cells]:
        return (self.phase(result, phase) for phase in Phase if phase in result.narrative.words)

    def sitting(self, results: Sequence[Result]) -> Cells:
        """Pool the narratives of one participant, sitting and condition."""
        told = [result for result in results if result.narrative.words]
        finals, predicted = _sources(told)
        tallies = [final.tally for final in finals]
        return {
            **_names(results[0] if results else None, POOLING_FIELDS),
            "narratives": len(told),
            "words": sum(words_in(result.narrative.words) for result in told),
            "check_sample": any(result.narrative.in_check_sample for result in results),
            "human_narratives": len(finals),
            **_prefixed("human", _assistance(finals)),
            **_prefixed("human", self._pooled(self._human, tallies, len(told))),
            **_prefixed("human", self._ratings(finals, "_mean")),
            **self._of_model(
                predicted,
                {
                    "narratives": len(predicted),
                    **self._pooled(self._predicted, predicted, len(told)),
                },
            ),
        }

    def sittings(self, results: Sequence[Result]) -> Iterator[Cells]:
        return (self.sitting(own) for _, own in by_sitting((r.narrative, r) for r in results))

    def _figures(self, measures: Measures, tallies: Sequence[Tally]) -> Figures:
        phased = self.codebook.unit is Unit.CLAUSE
        return measures.of(tallies) | (measures.by_phase(tallies) if phased else {})

    def _ratings(self, finals: Sequence[Final], suffix: str = "") -> Figures:
        given = {
            scale.column: [f.ratings[scale.key] for f in finals if scale.key in f.ratings]
            for scale in self.codebook.ratings
        }
        return {name + suffix: mean(values) if values else None for name, values in given.items()}

    def _pooled(self, measures: Measures, tallies: Sequence[Tally], expected: int) -> Figures:
        """Sums wait for the last narrative: a part of one would read as a poor memory."""
        figures = self._figures(measures, tallies)
        if len(tallies) < expected:
            rates = ("_ratio", "_per_100_words")
            figures = {
                name: value if name.endswith(rates) else None for name, value in figures.items()
            }
        return figures | measures.means(tallies)

    def _of_model(self, predicted: Sequence[Tally], figures: Figures) -> Cells:
        if self._model is None:
            return {}
        return _prefixed("predicted", {"model": self._model.name if predicted else None, **figures})


def _sources(results: Sequence[Result]) -> tuple[list[Final], list[Tally]]:
    return [r.final for r in results if r.final], [r.predicted for r in results if r.predicted]


def _names(result: Result | None, names: Sequence[str]) -> Cells:
    return {name: getattr(result.narrative, name) if result else None for name in names}


def _prefixed(source: str, cells: Mapping[str, Any]) -> Cells:
    return {f"{source}_{name}": value for name, value in cells.items()}


def _provenance(result: Result | None, finals: Sequence[Final]) -> Cells:
    status = "done" if finals else "in_progress" if result and result.begun else "not_coded"
    made = {name: getattr(finals[0], name) if finals else None for name in ("coder", "purpose")}
    return {"status": status, **made, **_assistance(finals)}


def _assistance(finals: Sequence[Final]) -> Cells:
    assisted = any(final.assisted for final in finals)
    accepted = sum(final.accepted for final in finals)
    suggested = max(accepted, sum(final.suggested for final in finals))
    tags = sum(final.tags for final in finals)
    return {
        "suggestions_shown": assisted if finals else None,
        "share_of_suggestions_accepted": accepted / suggested if suggested else None,
        "share_of_tags_accepted": accepted / tags if assisted and tags else None,
    }
