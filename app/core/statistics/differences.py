"""Whether one coder scores higher than another, and how far apart they can be (Bland-Altman)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from app.core.statistics.figure import UPPER_QUANTILE, Figure, undefined

LIMIT_SDS = 1.96


@dataclass(frozen=True)
class BlandAltman:
    means: list[float]
    differences: list[float]
    """The first coder's score minus the second's."""
    bias: Figure
    """The mean difference. One pair gives it no interval."""
    limits: tuple[float, float] | None
    """Where 95% of differences are expected to lie. It takes two pairs."""


def bland_altman(pairs: Sequence[tuple[float, float]]) -> BlandAltman:
    from scipy.special import stdtrit  # Takes longer to import than most reports take.

    means = [(first + second) / 2 for first, second in pairs]
    differences = [float(first - second) for first, second in pairs]
    if not pairs:
        return BlandAltman([], [], undefined("no narrative was coded by both coders"), None)
    bias = fmean(differences)
    if len(pairs) == 1:
        return BlandAltman(means, differences, Figure(bias), None)
    sd = stdev(differences)
    margin = float(stdtrit(len(pairs) - 1, UPPER_QUANTILE)) * sd / math.sqrt(len(pairs))
    limits = (bias - LIMIT_SDS * sd, bias + LIMIT_SDS * sd)
    return BlandAltman(means, differences, Figure(bias, bias - margin, bias + margin), limits)
