"""A statistic as it is reported: a number, or the reason why there is none."""

from dataclasses import dataclass

UPPER_QUANTILE = 0.975
"""Where a two-sided 95% interval ends."""


@dataclass(frozen=True)
class Figure:
    """Never NaN or infinite. `low` and `high` bound a 95% interval, and come both or neither."""

    value: float | None
    low: float | None = None
    high: float | None = None
    undefined: str = ""
    """Why there is no value, as a clause that can follow "because"."""


def undefined(reason: str) -> Figure:
    return Figure(None, undefined=reason)
