"""90% bounds on predicted totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

LEVEL = 0.9


def error_terms(codes: Sequence[str], expected: Mapping[str, float]) -> tuple[float, float, float]:
    """Give what a total's error variance grows with.

    Single details are missed or invented, in step with the narrative's length and the total
    itself. A whole passage can also fall on the wrong side, which matters most where the
    narrative is evenly split, and that part of the error grows in proportion.
    """
    everything = sum(expected.values())
    own = sum(expected.get(code, 0.0) for code in codes)
    return everything, own, (own * (everything - own) / everything) ** 2 if everything else 0.0


@dataclass(frozen=True)
class Interval:
    """How far one total strays from the labels, as measured on narratives left out of training."""

    codes: Sequence[str]
    weights: Sequence[float]
    """The squared half-width for each unit of the `error_terms`."""
    correlation: float
    """Between the errors of one participant's narratives. It widens the bounds on their sum."""

    def bounds(self, narratives: Sequence[Mapping[str, float]]) -> tuple[float, float]:
        """Bound the total of one narrative, or of several by one participant."""
        squares = [
            sum(w * term for w, term in zip(self.weights, error_terms(self.codes, n), strict=True))
            for n in narratives
        ]
        together = sum(map(sqrt, squares)) ** 2
        half = sqrt((1 - self.correlation) * sum(squares) + self.correlation * together)
        total = sum(counts.get(code, 0.0) for counts in narratives for code in self.codes)
        return max(0.0, total - half), total + half
