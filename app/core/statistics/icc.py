"""Intraclass correlations (Shrout and Fleiss 1979; McGraw and Wong 1996)."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from app.core.statistics.figure import UPPER_QUANTILE, Figure, undefined

FORMS = {
    "one_way_single": ("ICC(1,1)", "one-way random effects, single coder"),
    "absolute_single": ("ICC(2,1)", "two-way random effects, absolute agreement, single coder"),
    "consistency_single": ("ICC(3,1)", "two-way mixed effects, consistency, single coder"),
    "one_way_mean": ("ICC(1,k)", "one-way random effects, mean of the coders"),
    "absolute_mean": ("ICC(2,k)", "two-way random effects, absolute agreement, mean of the coders"),
    "consistency_mean": ("ICC(3,k)", "two-way mixed effects, consistency, mean of the coders"),
}

_NOISE = 1e-11
"""A difference this small beside the largest score is rounding, as in 0.1 + 0.2 against 0.3."""


def iccs(rows: Sequence[Mapping[str, float]], *, noun: str = "narrative") -> dict[str, Figure]:
    """Give every form. A row holds each coder's score for one `noun`, which reasons speak of."""
    rows = [row for row in rows if len(row) > 1]
    if len(rows) < 2:
        return dict.fromkeys(FORMS, undefined(f"it needs at least two {noun}s"))
    coders = rows[0].keys()
    crossed = all(row.keys() == coders for row in rows)
    sizes = np.array([len(row) for row in rows])
    scores = np.array([row[c] for row in rows for c in (coders if crossed else row)], dtype=float)
    scores /= np.abs(scores).max() or 1
    scores -= scores.mean()

    n, total = len(rows), len(scores)
    row_means = np.repeat(np.add.reduceat(scores, sizes.cumsum() - sizes) / sizes, sizes)
    between = _mean_square(row_means, n - 1)
    within = _mean_square(scores - row_means, total - n)
    if not between and not within:
        return dict.fromkeys(FORMS, undefined(f"every coder gave every {noun} the same score"))
    # The number of coders a row, as an unbalanced one-way ANOVA counts it.
    k = float(total - (sizes**2).sum() / total) / (n - 1)

    singles = {"one_way": _from_ratio(between, within, n - 1, total - n, k)}
    if crossed:
        deviations = (scores - row_means).reshape(n, -1)
        leniency = np.broadcast_to(deviations.mean(axis=0), deviations.shape)
        error_df = (n - 1) * (k - 1)
        error = _mean_square(deviations - leniency, error_df)
        singles["absolute"] = _absolute(between, _mean_square(leniency, k - 1), error, n, k)
        singles["consistency"] = _from_ratio(between, error, n - 1, error_df, k)

    figures = dict.fromkeys(FORMS, undefined(f"different coders coded different {noun}s"))
    too_alike = undefined(f"the {noun}s differ too little from each other")
    for model, single in singles.items():
        figures[f"{model}_single"] = single or too_alike
        figures[f"{model}_mean"] = (single and _of_the_mean(single, k)) or too_alike
    return figures


def _mean_square(deviations: NDArray[np.float64], df: float) -> float:
    return float((deviations**2).sum() / df) if np.abs(deviations).max() > _NOISE else 0.0


def _critical_f(numerator_df: float, denominator_df: float) -> float:
    from scipy.special import fdtri  # Takes longer to import than most reports take.

    return float(fdtri(numerator_df, denominator_df, UPPER_QUANTILE))


def _estimate(
    between: float, error: float, rest: float, df: float, error_df: float
) -> Figure | None:
    """Every single-coder form is (between - error) / (between + rest).

    Its bounds are the same with `between` scaled by a critical F. If `between` is zero they fall
    on the estimate, which would claim a certainty that is not there.
    """
    if not between + rest:
        return None
    value = (between - error) / (between + rest)
    if not between:
        return Figure(value)
    least, most = between / _critical_f(df, error_df), between * _critical_f(error_df, df)
    if not 0 < least < between < most:
        return Figure(value)  # A negative estimate can leave next to no degrees of freedom.
    return Figure(value, (least - error) / (least + rest), (most - error) / (most + rest))


def _from_ratio(
    between: float, error: float, df: float, error_df: float, k: float
) -> Figure | None:
    return _estimate(between, error, (k - 1) * error, df, error_df)


def _absolute(between: float, coders: float, error: float, n: int, k: float) -> Figure | None:
    """ICC(2,1). Its error mixes two mean squares, so Satterthwaite gives the degrees of freedom."""
    rest = (k * coders + (k * n - k - n) * error) / n
    # McGraw and Wong's a MSC and b MSE, times a common factor that saves dividing by 1 - ICC.
    a = (between - error) * coders
    b = ((n - 1) * between + coders) * error
    df = (a + b) ** 2 / (a**2 + b**2 / (n - 1)) * (k - 1) if a or b else k - 1
    return _estimate(between, error, rest, n - 1, df)


def _of_the_mean(single: Figure, k: float) -> Figure | None:
    """Spearman-Brown. At -1 / (k - 1) it has a pole, and below that it gives values over 1."""
    value, low, high = (
        None if r is None or 1 + (k - 1) * r < _NOISE else k * r / (1 + (k - 1) * r)
        for r in (single.value, single.low, single.high)
    )
    if value is None:
        return None
    return Figure(value) if low is None else Figure(value, low, high)
