"""Agreement on the codes of single segments: the kappas and Krippendorff's alpha."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, product
from operator import itemgetter

from app.core.statistics.figure import Figure, undefined

Unit = Mapping[str, Collection[str]]
"""The codes that each coder put on one segment. Whoever is absent did not code it."""

Category = tuple[str, ...]
"""One coder's codes on one segment, sorted. No code at all is a category too."""

Crosstab = Counter[tuple[Category, Category]]
"""How many segments two coders put in each pair of categories."""

_Tally = Counter[tuple[int, Hashable, int]]
"""Segments by their number of coders, a category, and how many of those coders chose it."""

_NO_UNITS = undefined("no segment was coded by two coders")
_ONE_CATEGORY = undefined("every coder gave every segment the same code")
_NOT_TWO = undefined("it needs exactly two coders")


@dataclass(frozen=True)
class SegmentAgreement:
    units: int
    """The segments with at least two coders. No other counts."""
    observed: Figure
    """The share of a segment's pairs of coders who agree, averaged over segments."""
    cohen_kappa: Figure
    fleiss_kappa: Figure
    krippendorff_alpha: Figure
    balanced: bool = True
    """Whether all segments have equally many coders, so that Fleiss' kappa is the classical one."""


def by_segment(units: Sequence[Unit], *, counting: bool = False) -> SegmentAgreement:
    """Coders agree if they gave the same codes and, with `counting`, each equally often."""
    patterns = _Patterns(units, counting)
    tally: _Tally = Counter()
    for pattern, segments in patterns.counts.items():
        for category in set(pattern):
            tally[len(pattern), category, pattern.count(category)] += segments
    return _agreement(tally, patterns.sizes, patterns.crosstab)


def by_code(units: Sequence[Unit]) -> dict[str, SegmentAgreement]:
    """Give the agreement on whether each code is there, in the order of the codes' names."""
    patterns = _Patterns(units, counting=False)
    codes_of = patterns.categories.__getitem__
    uses: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for pattern, segments in patterns.counts.items():
        for code, coders in Counter(chain.from_iterable(map(codes_of, pattern))).items():
            uses[code][len(pattern), coders] += segments

    presence = _presence(patterns.crosstab) if patterns.crosstab else {}
    agreements = {}
    for code in sorted(uses):
        tally: _Tally = Counter({(size, False, size): n for size, n in patterns.sizes.items()})
        for (size, coders), segments in uses[code].items():
            tally[size, False, size] -= segments
            tally[size, False, size - coders] += segments
            tally[size, True, coders] += segments
        agreements[code] = _agreement(tally, patterns.sizes, presence.get(code))
    return agreements


def crosstabs(units: Sequence[Unit]) -> dict[tuple[str, str], Crosstab]:
    """Give a table for each two coders who share a segment, both in the order of their names."""
    from scipy.sparse import csr_array  # Slow to import, but 30 coders make 435 pairs a segment.

    numbers: dict[tuple[str, Category], int] = {}

    @cache
    def number(coder: str, codes: tuple[str, ...]) -> int:
        return numbers.setdefault((coder, _category(codes, counting=False)), len(numbers))

    given = map(tuple, chain.from_iterable(unit.values() for unit in units))
    if not (columns := list(map(number, chain.from_iterable(units), given))):
        return {}
    # A row a segment, and a column for each coder and category.
    chosen = csr_array(([1] * len(columns), columns, [0, *accumulate(map(len, units))]))
    met = (chosen.T @ chosen).tocoo()
    ratings = list(numbers)
    tables: dict[tuple[str, str], Crosstab] = defaultdict(Counter)
    for a, b, segments in zip(met.row.tolist(), met.col.tolist(), met.data.tolist(), strict=True):
        (first, one), (second, other) = ratings[a], ratings[b]
        if first < second:
            tables[first, second][one, other] = segments
    return dict(sorted(tables.items()))


def cohen_kappa(crosstab: Crosstab) -> Figure:
    firsts: Counter[Category] = Counter()
    seconds: Counter[Category] = Counter()
    for (first, second), segments in crosstab.items():
        firsts[first] += segments
        seconds[second] += segments
    total = crosstab.total()
    agreed = sum(crosstab[category, category] for category in firsts)
    by_chance = sum(firsts[category] * seconds[category] for category in firsts)
    if by_chance == total**2:
        return _ONE_CATEGORY if total else _NO_UNITS
    return Figure((agreed * total - by_chance) / (total**2 - by_chance))


def confusion_cells(
    first: Collection[str], second: Collection[str]
) -> list[tuple[str | None, str | None]]:
    """Give the cells of a confusion table to which one segment adds. None stands for no code."""
    shared = sorted(set(first).intersection(second))
    ones: Sequence[str | None] = sorted(set(first).difference(second))
    others: Sequence[str | None] = sorted(set(second).difference(first))
    leftovers = product(ones or [None], others or [None]) if ones or others or not shared else ()
    return [*((code, code) for code in shared), *leftovers]


def _category(codes: Iterable[str], counting: bool) -> Category:
    return tuple(sorted(codes if counting else set(codes)))


class _Patterns:
    """The segments that count, collapsed: in a large study most are coded like many others."""

    def __init__(self, units: Sequence[Unit], counting: bool) -> None:
        numbers: dict[Category, int] = {}

        @cache
        def number(codes: tuple[str, ...]) -> int:
            return numbers.setdefault(_category(codes, counting), len(numbers))

        units = [unit for unit in units if len(unit) > 1]
        coders = sorted(set(chain.from_iterable(units)))
        self.counts: Counter[tuple[int, ...]] = Counter()
        if len(coders) == 2:  # Only Cohen's kappa asks who chose what.
            columns = (map(number, map(tuple, map(itemgetter(c), units))) for c in coders)
            self.counts.update(zip(*columns, strict=True))
        else:
            self.counts.update(tuple(sorted(map(number, map(tuple, u.values())))) for u in units)
        self.sizes = Counter(map(len, units))
        self.categories = names = list(numbers)
        self.crosstab: Crosstab | None = None
        if len(coders) == 2:
            self.crosstab = Counter({(names[a], names[b]): n for (a, b), n in self.counts.items()})


def _presence(crosstab: Crosstab) -> dict[str, Crosstab]:
    """Fold two coders' table into one of two by two for each code."""
    tables: dict[str, Crosstab] = defaultdict(Counter)
    for (first, second), segments in crosstab.items():
        for code in {*first, *second}:
            tables[code][(code,) * (code in first), (code,) * (code in second)] += segments
    total = crosstab.total()
    for table in tables.values():
        table[(), ()] = total - table.total()
    return tables


def _agreement(tally: _Tally, sizes: Counter[int], crosstab: Crosstab | None) -> SegmentAgreement:
    """Fleiss weighs all segments alike, and Krippendorff each by its number of coders.

    With equally many coders throughout, the kappa here is Fleiss' own; otherwise it is Gwet's
    generalisation. Both are worked from disagreements, so that none at all gives exactly 1.
    """
    units = sizes.total()
    if not units:
        return SegmentAgreement(0, _NO_UNITS, _NO_UNITS, _NO_UNITS, _NO_UNITS)
    shares: dict[Hashable, float] = defaultdict(float)
    ratings: Counter[Hashable] = Counter()
    disagreeing_share = disagreeing_ratings = 0.0
    for (size, category, coders), segments in tally.items():
        shares[category] += segments * coders / size / units
        ratings[category] += segments * coders
        disagreeing = segments * coders * (size - coders) / (size - 1)
        disagreeing_ratings += disagreeing
        disagreeing_share += disagreeing / size

    total = ratings.total()
    fleiss = alpha = _ONE_CATEGORY
    if unlike_pairs := sum(count * (total - count) for count in ratings.values()):
        by_chance = sum(share * (1 - share) for share in shares.values())
        fleiss = Figure(1 - disagreeing_share / units / by_chance)
        alpha = Figure(1 - disagreeing_ratings * (total - 1) / unlike_pairs)
    observed = Figure(max(0.0, 1 - disagreeing_share / units))
    cohen = cohen_kappa(crosstab) if crosstab else _NOT_TWO
    return SegmentAgreement(units, observed, cohen, fleiss, alpha, balanced=len(sizes) == 1)
