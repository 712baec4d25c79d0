"""`recount agreement`: a table of ratings in, a report out."""

import gc
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TypeVar

from app.commands.tables import read_bytes
from app.core.formats.ratings import Ratings, read_ratings
from app.core.formats.reading import Corrections
from app.core.statistics import segments
from app.core.statistics.differences import bland_altman
from app.core.statistics.figure import Figure, undefined
from app.core.statistics.icc import FORMS, iccs
from app.core.statistics.methods import methods_paragraph
from app.core.statistics.segments import Crosstab, SegmentAgreement, Unit

Report = dict[str, object]
T = TypeVar("T")


class _Measure:
    """An amount that coders gave to units or narratives."""

    def __init__(self, rows: Sequence[Mapping[str, float]], noun: str = "narrative") -> None:
        self.rows = rows
        self.figures = iccs(rows, noun=noun)

    def forms(self) -> Report:
        return {form: {"name": FORMS[form][0], **asdict(self.figures[form])} for form in FORMS}

    def differences(self, first: str, second: str) -> Report:
        result = bland_altman([(r[first], r[second]) for r in self.rows if {first, second} <= {*r}])
        return {"n": len(result.means), "bias": asdict(result.bias), "limits": result.limits}


def report_on(path: Path, corrections: Corrections) -> Report:
    gc.disable()  # Searching a million rows for cycles, again and again, takes seconds.
    try:
        ratings = read_ratings(path.name, read_bytes(path), corrections)
        sys.stderr.writelines(f"{path.name}: {note}\n" for note in ratings.notes)
        return _of_codes(ratings) if ratings.codes else _of_scores(ratings)
    finally:
        gc.enable()


def _of_codes(ratings: Ratings) -> Report:
    coders = _coders(ratings.codes)
    overall = segments.by_segment(ratings.codes)
    report = _opening(overall, coders, ratings.codes)
    reported = {"all units": overall}
    if ratings.speakers:
        report["by_speaker"] = by_speaker = {}
        for speaker, units in _by_speaker(ratings, ratings.codes).items():
            reported[f"the units spoken by “{speaker}”"] = agreement = segments.by_segment(units)
            by_speaker[speaker] = _kappas(agreement) | {"by_code": _by_code(units)}

    # Numbers may be mere names of categories, so their ICC stays out of the paragraph.
    measures = {"score": _Measure(ratings.scores, "unit")} if ratings.scores else {}
    counts, by_code, totals = _counts(ratings), {}, {}
    if counts:
        report["narratives"] = len(counts)
        measures["total"] = _Measure([{c: n.total() for c, n in row.items()} for row in counts])
        # With one code a unit from everyone, totals agree however the coders chose.
        if any(len(u) == 1 or max(map(len, u.values())) > 1 for u in ratings.codes):
            totals["the number of tags per narrative"] = measures["total"].figures
        for code in sorted({code for row in counts for tags in row.values() for code in tags}):
            by_code[code] = _Measure([{c: n[code] for c, n in row.items()} for row in counts])
            totals[f"the number of “{code}” tags"] = by_code[code].figures
    paragraph = methods_paragraph(
        coders=len(coders), narratives=len(counts), totals=totals, segments=reported
    )
    return report | _amounts(measures, by_code, coders) | {"methods": paragraph}


def _of_scores(ratings: Ratings) -> Report:
    coders = _coders(ratings.scores)
    none = undefined("the ratings are scores, not codes")
    units = sum(len(unit) > 1 for unit in ratings.scores)
    report = _opening(SegmentAgreement(units, none, none, none, none), coders, [])
    if ratings.speakers:
        report["by_speaker"] = {
            speaker: _amounts({"score": _Measure(rows, "unit")}, {}, coders)
            for speaker, rows in _by_speaker(ratings, ratings.scores).items()
        }
    score = _Measure(ratings.scores, "unit")
    totals = {f"the scores (n = {units:,})": score.figures}
    paragraph = methods_paragraph(coders=len(coders), narratives=0, totals=totals, segments={})
    return report | _amounts({"score": score}, {}, coders) | {"methods": paragraph}


def _opening(overall: SegmentAgreement, coders: Sequence[str], units: Sequence[Unit]) -> Report:
    """Give the keys that every report has."""
    crosstabs = segments.crosstabs(units)
    return _kappas(overall) | {
        "coders": len(coders),
        "coder_names": coders,
        "by_code": _by_code(units),
        "pairs": [_pair(pair, crosstab) for pair, crosstab in crosstabs.items()],
        "confusion": _confusion(crosstabs),
    }


def _amounts(
    measures: Mapping[str, _Measure], by_code: Mapping[str, _Measure], coders: Sequence[str]
) -> Report:
    def section(show: Callable[[_Measure], Report]) -> Report:
        codes = {"by_code": {code: show(m) for code, m in by_code.items()}} if by_code else {}
        return {**{name: show(measure) for name, measure in measures.items()}, **codes}

    report: Report = {}
    if measures:
        report["icc"] = section(_Measure.forms)
        if len(coders) == 2:
            report["bland_altman"] = section(lambda measure: measure.differences(*coders))
    return report


def _coders(units: Sequence[Mapping[str, object]]) -> list[str]:
    """Someone who shares no unit must not be counted in the paragraph."""
    return sorted(set(chain.from_iterable(unit for unit in units if len(unit) > 1)))


def _by_speaker(ratings: Ratings, units: Sequence[T]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for speaker, unit in zip(ratings.speakers, units, strict=True):
        if speaker:
            groups[speaker].append(unit)
    return dict(sorted(groups.items()))


def _counts(ratings: Ratings) -> list[dict[str, Counter[str]]]:
    """Count each coder's tags in each narrative that has two coders."""
    tags: dict[Hashable, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for narrative, unit in zip(ratings.narratives, ratings.codes, strict=False):
        row = tags[narrative]
        for coder, codes in unit.items():
            row[coder] += codes
    return [{c: Counter(given) for c, given in r.items()} for r in tags.values() if len(r) > 1]


def _plain(figures: Mapping[str, Figure]) -> Report:
    reasons = {key: figure.undefined for key, figure in figures.items() if figure.undefined}
    return {**{key: figure.value for key, figure in figures.items()}, "undefined": reasons}


def _kappas(agreement: SegmentAgreement) -> Report:
    figures = {
        "fleiss_kappa": agreement.fleiss_kappa,
        "krippendorff_alpha": agreement.krippendorff_alpha,
        "cohen_kappa": agreement.cohen_kappa,
        "observed_agreement": agreement.observed,
    }
    return _plain(figures) | {"units": agreement.units}


def _by_code(units: Sequence[Unit]) -> Report:
    return {code: _kappas(agreement) for code, agreement in segments.by_code(units).items()}


def _pair(coders: tuple[str, str], crosstab: Crosstab) -> Report:
    kappa = {"cohen_kappa": segments.cohen_kappa(crosstab)}
    return {"coders": coders, "units": crosstab.total(), **_plain(kappa)}


def _confusion(crosstabs: Mapping[tuple[str, str], Crosstab]) -> list[Report]:
    """With more than two coders, who comes first means nothing, so mirrored cells are one."""
    pooled: Crosstab = Counter()
    for crosstab in crosstabs.values():
        pooled.update(crosstab)
    cells: Counter[tuple[str | None, str | None]] = Counter()
    for categories, count in pooled.items():
        for first, second in segments.confusion_cells(*categories):
            if len(crosstabs) > 1 and (first is None or (second and second < first)):
                first, second = second, first
            cells[first, second] += count
    return [
        {"first": first, "second": second, "count": cells[first, second]}
        for first, second in sorted(cells, key=lambda cell: [code or "" for code in cell])
    ]
