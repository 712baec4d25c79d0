"""A paragraph on agreement for a paper's Method section, in APA style.

It says only what the figures show. How the coders worked is for the caller's remarks.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from app.core.statistics.figure import Figure
from app.core.statistics.icc import FORMS
from app.core.statistics.segments import SegmentAgreement

_NUMBER_WORDS = "zero one two three four five six seven eight nine".split()


def methods_paragraph(
    *,
    coders: int,
    narratives: int,
    totals: Mapping[str, Mapping[str, Figure]],
    segments: Mapping[str, SegmentAgreement],
    remarks: Sequence[str] = (),
) -> str:
    """`totals` gives each measure's `iccs`, and `segments` is keyed by noun phrases."""
    if coders < 2 or not (narratives or totals or segments):
        return " ".join(["Agreement between coders was not assessed.", *remarks])
    who = f"{'between' if coders == 2 else 'among'} {_counted(coders, 'coder')}"
    on = f" on {_counted(narratives, 'narrative')}" if narratives else ""
    return " ".join(
        [
            f"Agreement {who} was assessed{on}.",
            *remarks,
            *_on_totals(totals),
            *(_on_segments(what, agreement, coders) for what, agreement in segments.items()),
        ]
    )


def _on_totals(totals: Mapping[str, Mapping[str, Figure]]) -> Iterator[str]:
    reported: dict[str, list[str]] = defaultdict(list)
    missing: dict[str, list[str]] = defaultdict(list)
    for measure, figures in totals.items():
        form = "one_way_single" if figures["absolute_single"].value is None else "absolute_single"
        figure = figures[form]
        if figure.value is None:
            missing[figure.undefined].append(measure)
        else:
            reported[form].append(f"{_decimal(figure.value)}{_interval(figure)} for {measure}")
    for form, values in reported.items():
        name, description = FORMS[form]
        yield (
            f"The intraclass correlation, {name} ({description}; McGraw & Wong, 1996; "
            f"Shrout & Fleiss, 1979), was {_joined(values, ';')}."
        )
    for reason, measures in missing.items():
        yield f"The intraclass correlation was undefined for {_joined(measures)} because {reason}."


def _on_segments(what: str, agreement: SegmentAgreement, coders: int) -> str:
    if (observed := agreement.observed.value) is None:
        return f"For {what}, agreement was undefined because {agreement.observed.undefined}."
    if agreement.cohen_kappa.value is not None or coders == 2:
        name, kappa = "Cohen's κ", agreement.cohen_kappa
    else:
        name, kappa = "Fleiss' κ", agreement.fleiss_kappa
        name += "" if agreement.balanced else " (generalised to a varying number of coders)"
    alpha = agreement.krippendorff_alpha
    opening = f"For {what} (n = {agreement.units:,}), observed agreement was {_percent(observed)}"
    if kappa.value is None or alpha.value is None:
        reason = kappa.undefined or alpha.undefined
        return f"{opening}; {name} and Krippendorff's α were undefined because {reason}."
    return (
        f"{opening}, {name} = {_decimal(kappa.value)}, "
        f"and Krippendorff's α (nominal) = {_decimal(alpha.value)}."
    )


def _interval(figure: Figure) -> str:
    if figure.low is None or figure.high is None:
        return ""
    return f", 95% CI [{_decimal(figure.low)}, {_decimal(figure.high)}],"


def _rounded(value: float, places: int, perfect: int) -> str:
    """Add places where rounding would pass off near-perfect agreement as perfect."""
    while round(value, places) == perfect != round(value, 6):
        places += 1
    return f"{value:z.{places}f}"


def _decimal(value: float) -> str:
    """APA drops the leading zero of a statistic that cannot exceed 1."""
    text = _rounded(value, 2, perfect=1)
    return "−" * text.startswith("-") + text.lstrip("-0")


def _percent(share: float) -> str:
    return _rounded(100 * share, 0, perfect=100) + "%"


def _counted(number: int, noun: str) -> str:
    return f"{_NUMBER_WORDS[number] if number < 10 else f'{number:,}'} {noun}{'s' * (number != 1)}"


def _joined(items: Sequence[str], separator: str = ",") -> str:
    if len(items) < 3:
        return " and ".join(items)
    return f"{separator} ".join([*items[:-1], f"and {items[-1]}"])
