"""Plots of agreement as SVG, plain enough to go into a paper."""

import io
import math
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill
from typing import TYPE_CHECKING

from app.core.statistics.differences import LIMIT_SDS, BlandAltman
from app.core.transcript import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours. The markers tell the lines apart in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^DvPX*"
_INK, _FAINT = "#333333", "#dddddd"
_MOST_NAMES = 12

_DRAWING = threading.Lock()
"""Matplotlib's settings and fonts belong to the whole process."""


def bland_altman_svg(result: BlandAltman, measure: str, first: str, second: str) -> bytes:
    """Plot each narrative's difference between two coders against their mean."""
    svg = io.BytesIO()
    with _axes(svg) as axes:
        axes.set_xlabel(f"{_short(measure, 36)}: mean of the two coders")
        axes.set_ylabel(f"Difference\n({_short(first, 16)} − {_short(second, 16)})")
        if result.bias.value is None:
            _say_empty(axes, "No narrative has been coded by both.")
        else:
            _draw_differences(axes, result, result.bias.value)
    return _without_css(svg.getvalue())


def drift_svg(labels: Sequence[str], series: Mapping[str, Sequence[float | None]]) -> bytes:
    """Plot kappa over successive batches. A line breaks where its kappa is undefined."""
    svg = io.BytesIO()
    with _axes(svg) as axes:
        axes.set_ylabel("Agreement (κ)")
        if any(kappa is not None for kappas in series.values() for kappa in kappas):
            _draw_drift(axes, labels, series)
        else:
            _say_empty(axes, "No batch has a kappa yet.")
    return _without_css(svg.getvalue())


def _draw_differences(axes: "Axes", result: BlandAltman, bias: float) -> None:
    axes.axhline(0, color=_FAINT, linewidth=0.8, zorder=0)
    # Counts often coincide, so points are translucent.
    points = axes.scatter(
        result.means, result.differences, s=24, color=_COLOURS[0], alpha=0.55, linewidths=0
    )
    points.set_zorder(3)
    line = axes.axhline(bias, color=_INK, linewidth=1)
    legend = {f"Mean difference {_number(bias)}": line}
    reach = max(map(abs, [*result.differences, *(result.limits or ())])) or 1
    if result.limits and result.bias.low is not None and result.bias.high is not None:
        axes.axhspan(result.bias.low, result.bias.high, color=_INK, alpha=0.08, linewidth=0)
        legend = {f"Mean difference {_number(bias)} (95% CI shaded)": line}
        for limit in result.limits:
            line = axes.axhline(limit, color=_INK, linewidth=0.8, linestyle="--")
        legend[f"±{LIMIT_SDS} SD: {' to '.join(map(_number, result.limits))}"] = line
    axes.set_ylim(-1.15 * reach, 1.15 * reach)
    if math.isclose(min(result.means), max(result.means)):
        axes.set_xlim(result.means[0] - 1, result.means[0] + 1)
    axes.figure.legend(list(legend.values()), list(legend), loc="outside upper center", ncols=2)


def _draw_drift(
    axes: "Axes", labels: Sequence[str], series: Mapping[str, Sequence[float | None]]
) -> None:
    lines = [
        axes.plot(
            [math.nan if kappa is None else kappa for kappa in kappas],
            color=colour,
            marker=marker,
            markersize=4.5,
            linewidth=1.2,
        )[0]
        for kappas, colour, marker in zip(series.values(), cycle(_COLOURS), cycle(_MARKERS))
    ]
    width = max(9, 64 // max(len(labels), 1))
    axes.set_xticks(range(len(labels)), [_wrapped(label, width) for label in labels])
    axes.set_xlim(-0.5, max(len(labels), 1) - 0.5)
    lowest = min(kappa for kappas in series.values() for kappa in kappas if kappa is not None)
    axes.set_ylim(min(lowest, 0) - 0.04, 1.04)
    axes.grid(axis="y", color=_FAINT, linewidth=0.6)
    names = [_short(name, 36) for name in series][:_MOST_NAMES]
    columns = 3 if max(map(len, names)) <= 22 else 2
    title = f"The first {len(names)} of {len(series)} lines" if len(series) > len(names) else None
    axes.figure.legend(
        lines[: len(names)], names, title=title, loc="outside upper center", ncols=columns
    )


@contextmanager
def _axes(svg: io.BytesIO) -> Iterator["Axes"]:
    """Lend a pair of axes, and write what was drawn on them."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with (
        _DRAWING,
        warnings.catch_warnings(),
        rc_context(
            {
                "axes.spines.right": False,
                "axes.spines.top": False,
                "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
                "font.size": 9,
                "legend.fontsize": 8,
                "legend.frameon": False,
                "svg.fonttype": "none",
                "svg.hashsalt": "recount",  # The same figures give the same bytes.
                "text.parse_math": False,
                "xtick.labelsize": 8,
                "ytick.labelsize": 8,
            }
        ),
    ):
        # Text is written as text, so the reader's fonts draw what ours lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(5.6, 3.4), facecolor="white", layout="constrained")
        yield figure.add_subplot()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})


def _without_css(svg: bytes) -> bytes:
    """Turn styles into attributes. Our content security policy would leave the plot all black."""

    def attributes(tag: re.Match[bytes]) -> bytes:
        return tag[1] + re.sub(rb"\s*([\w-]+): ([^;]+);?", rb' \1="\2"', tag[2])

    svg = re.sub(rb"<style.*?</style>", b"", svg)
    return re.sub(rb'(<[^<>]*) style="([^"]*)"', attributes, svg)


def _say_empty(axes: "Axes", sentence: str) -> None:
    axes.set(xticks=[], yticks=[])
    axes.text(0.5, 0.5, sentence, ha="center", va="center", transform=axes.transAxes)


def _short(text: str, longest: int) -> str:
    """Cut from the middle, as long names tend to differ at their ends."""
    text, tail = one_line(text), longest // 3
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def _wrapped(label: str, width: int) -> str:
    """Break a range of dates after its dash, so that eight fit side by side."""
    label = _short(label, 3 * width)
    parts = re.split("(?<=–)", label, maxsplit=1) if len(label) > width else [label]
    return "\n".join(fill(part, width) for part in parts)


def _number(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
