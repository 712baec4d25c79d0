"""What a model says of one segment."""

from dataclasses import dataclass

from app.core.transcript import Segment


@dataclass(frozen=True)
class Prediction:
    segment: Segment
    expected: dict[str, float]
    """The expected count of each code. Totals sum these, not the suggestions."""
    suggestion: list[str]
    """The codes to offer a coder, likeliest first. It may be empty or repeat a code."""

    @property
    def code(self) -> str:
        """The likeliest code."""
        return max(self.expected, key=self.expected.__getitem__)

    @property
    def confidence(self) -> float:
        """The likeliest code's share of the segment's details, counting at least one."""
        return self.expected[self.code] / max(1.0, sum(self.expected.values()))
