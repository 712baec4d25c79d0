"""Turn counts into the figures that are reported. Pages, exports and the CLI all use this."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from app.core.codebook import TOTAL, Codebook
from app.core.models.cards import Card
from app.core.models.intervals import Interval
from app.core.models.prediction import Prediction
from app.core.transcript import POOLED_PHASES, POOLING_FIELDS, Narrative, Phase, Role

Figures = dict[str, float | None]
T = TypeVar("T")


def words_by_phase(narrative: Narrative) -> dict[str, int]:
    """Count the participant's words in each phase that the narrative has."""
    words: Counter[str] = Counter()
    for turn in narrative.turns:
        words[turn.phase] += turn.words if turn.role is Role.PARTICIPANT else 0
    return dict(words)


def expected_by_phase(
    narrative: Narrative, predictions: Iterable[Prediction]
) -> dict[str, dict[str, float]]:
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for prediction in predictions:
        phase = counts[narrative.turns[prediction.segment.turn].phase]
        for code, count in prediction.expected.items():
            phase[code] += count
    return {phase: dict(found) for phase, found in counts.items()}


def words_in(words: Mapping[str, int], phases: Collection[Phase] = POOLED_PHASES) -> int:
    return sum(words.get(phase, 0) for phase in phases)


@dataclass(frozen=True)
class Tally:
    """One narrative's words and counts by phase, from one coder or one model."""

    words: Mapping[str, int]
    counts: Mapping[str, Mapping[str, float]]

    def within(self, phases: Collection[Phase]) -> dict[str, float]:
        counts: dict[str, float] = {}
        for phase in phases:
            for code, count in self.counts.get(phase, {}).items():
                counts[code] = counts.get(code, 0) + count
        return counts


@dataclass(frozen=True)
class Measures:
    """A codebook's figures, for counts that come from people or from a model."""

    codebook: Codebook
    parts: Mapping[str, Collection[str]]
    """The counts that each total sums. A total with none cannot be given by this source."""
    intervals: Mapping[str, Interval] = field(default_factory=dict)

    @classmethod
    def human(cls, codebook: Codebook) -> Self:
        totals = codebook.totals.items()
        return cls(codebook, {name: [code.name for code in codes] for name, codes in totals})

    @classmethod
    def predicted(cls, codebook: Codebook, card: Card | None) -> Self:
        parts = {
            name: sorted(output for code in codes for output in code.starter_codes)
            for name, codes in codebook.totals.items()
        }
        # Bounds hold only for the very sums that they were measured on.
        intervals = {
            name: interval
            for name, outputs in parts.items()
            for interval in (card.intervals if card else ())
            if sorted(interval.codes) == outputs
        }
        return cls(codebook, parts, intervals)

    def of(self, tallies: Sequence[Tally], phases: Collection[Phase] = POOLED_PHASES) -> Figures:
        """Pool narratives. With no text in these phases, every figure is missing."""
        present = [tally for tally in tallies if any(phase in tally.words for phase in phases)]
        each = [tally.within(phases) for tally in present]
        words = sum(words_in(tally.words, phases) for tally in present)
        figures: Figures = {
            name: sum(c.get(part, 0) for c in each for part in parts) if each and parts else None
            for name, parts in self.parts.items()
        }
        groups = self.codebook.groups
        for name, codes in groups.items():
            rivals = (other for other in groups if groups[other][0].speaker is codes[0].speaker)
            figures[f"{name}_ratio"] = _over(figures[name], sum(figures[g] or 0 for g in rivals))
        own = [name for name, codes in groups.items() if codes[0].speaker is Role.PARTICIPANT]
        for name in (*own, TOTAL):
            figures[f"{name}_per_100_words"] = _over(figures[name], words / 100)
        for name, interval in self.intervals.items():
            bounds = interval.bounds(each) if each else (None, None)
            figures[f"{name}_low"], figures[f"{name}_high"] = bounds
        return figures

    def by_phase(self, tallies: Sequence[Tally]) -> Figures:
        """Give the headline totals of each phase apart."""
        apart = {phase: self.of(tallies, [phase]) for phase in Phase}
        return {
            f"{name}_{phase}": figures[name]
            for name in dict.fromkeys((*self.codebook.groups, *self.codebook.headline, TOTAL))
            for phase, figures in apart.items()
        }

    def means(self, tallies: Sequence[Tally]) -> Figures:
        """Give each total, and its bounds, as a mean a narrative."""
        count = sum(any(phase in tally.words for phase in POOLED_PHASES) for tally in tallies)
        sums = self.of(tallies)
        return {f"{name}_mean": _over(sums[name], count) for name in self.parts} | {
            f"{name}_mean_{end}": _over(sums[f"{name}_{end}"], count)
            for name in self.intervals
            for end in ("low", "high")
        }


def _over(count: float | None, base: float) -> float | None:
    return count / base if count is not None and base else None


def by_sitting(items: Iterable[tuple[object, T]]) -> list[tuple[dict[str, str], list[T]]]:
    """Group `(narrative, value)` pairs into participants' rows, in order of first appearance."""
    rows: dict[tuple[str, ...], list[T]] = defaultdict(list)
    for narrative, value in items:
        rows[tuple(getattr(narrative, name) for name in POOLING_FIELDS)].append(value)
    return [(dict(zip(POOLING_FIELDS, key, strict=True)), values) for key, values in rows.items()]
