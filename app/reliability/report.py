"""Every figure of agreement, over some narratives that were each coded more than once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, compress
from typing import NamedTuple, Self

from app.codebooks.models import Code
from app.core.alignment import Span, boundaries
from app.core.codebook import TOTAL
from app.core.statistics.differences import BlandAltman, bland_altman
from app.core.statistics.figure import Figure, undefined
from app.core.statistics.icc import iccs
from app.core.statistics.segments import SegmentAgreement, by_code, by_segment, confusion_cells
from app.core.totals import Figures, Measures
from app.core.transcript import Role
from app.reliability.cases import MODEL, Case, Pass

MOST_BATCHES = 8
Cell = tuple[str | None, str | None]


class Boundaries(NamedTuple):
    shared: Figure
    """Dice's coefficient: the share of a coder's boundaries that the other has too."""
    changes: int
    """The places where a coder departed from the proposed segments."""
    shared_changes: Figure


@dataclass
class Report:
    cases: Sequence[Case]
    codes: Sequence[Code]
    human: Measures
    predicted: Measures

    def over(self, cases: Sequence[Case]) -> Self:
        return replace(self, cases=cases)

    @cached_property
    def coders(self) -> list[str]:
        return list(dict.fromkeys(one.coder for case in self.cases for one in case.passes))

    @property
    def sides(self) -> tuple[str, str]:
        """What to call the two whose difference is taken."""
        if len(self.coders) == 2:
            return self.coders[0], self.coders[1]
        return "first coder", "second coder"

    def _pairs(self, case: Case) -> Iterator[tuple[Pass, Pass]]:
        fixed = len(self.coders) == 2 and case.passes[0].coder != self.coders[0]
        return combinations(case.passes[::-1] if fixed else case.passes, 2)

    # Totals

    @cached_property
    def measures(self) -> list[str]:
        book = self.human.codebook
        ratios = [f"{group}_ratio" for group in book.groups][:1]
        return list(
            dict.fromkeys(
                [*book.groups, TOTAL, *ratios, *book.totals, *(r.column for r in book.ratings)]
            )
        )

    def scores(self, one: Pass) -> Figures:
        if one.scores is None:
            measures = self.predicted if one.coder == MODEL else self.human
            rated = {
                scale.column: one.ratings.get(scale.key) for scale in self.human.codebook.ratings
            }
            one.scores = measures.of([one.tally] if one.tally else []) | rated
        return one.scores

    def rows(self, measure: str) -> list[dict[str, float]]:
        """Give each narrative's score by coder, where all its coders have one."""
        rows = (
            {one.coder: self.scores(one)[measure] for one in case.passes} for case in self.cases
        )
        return [row for row in rows if None not in row.values()]  # type: ignore[misc]

    @cached_property
    def totals(self) -> dict[str, dict[str, Figure]]:
        return {name: iccs(rows) for name in self.measures if (rows := self.rows(name))}

    def is_given(self, measure: str) -> bool:
        return any(self.scores(one)[measure] for case in self.cases for one in case.passes)

    def icc(self, measure: str) -> Figure:
        return iccs(self.rows(measure))["absolute_single"]

    def differences(self, measure: str) -> BlandAltman:
        firsts = (next(self._pairs(case)) for case in self.cases)
        pairs = ((self.scores(one)[measure], self.scores(other)[measure]) for one, other in firsts)
        return bland_altman([(a, b) for a, b in pairs if a is not None and b is not None])

    # Segments

    @cached_property
    def roles(self) -> list[Role]:
        present = {turn.role for case in self.cases for turn in case.turns.values()}
        return [role for role in Role if role in present]

    @cached_property
    def _main_codes(self) -> dict[int, str]:
        """A subtype counts as its parent."""
        names = {code.id: code.name for code in self.codes}
        return {code.id: names[code.parent_id or code.id] for code in self.codes}

    def _units(self, role: Role, names: dict[int, str]) -> list[dict[str, tuple[str, ...]]]:
        named = cache(lambda codes: tuple(names[code] for code in codes))
        units = []
        for case in self.cases:
            coders = [one.coder for one in case.passes]
            own = [case.turns[span.turn_id].role is role for span in case.segments]
            rows = zip(*(map(named, compress(one.codes, own)) for one in case.passes), strict=True)
            units += [dict(zip(coders, row, strict=True)) for row in rows]
        return units

    @cached_property
    def _main_units(self) -> dict[Role, list[dict[str, tuple[str, ...]]]]:
        return {role: self._units(role, self._main_codes) for role in self.roles}

    def agreement(self, role: Role) -> SegmentAgreement:
        return by_segment(self._main_units.get(role, []))

    def kappa(self, role: Role) -> Figure:
        agreement = self.agreement(role)
        return agreement.cohen_kappa if len(self.coders) == 2 else agreement.fleiss_kappa

    def levels(self, role: Role) -> dict[str, SegmentAgreement]:
        """Give the agreement on a speaker's segments, from the loosest reading to the strictest."""
        own = [code for code in self.codes if code.speaker is role]
        main = self._main_units[role]
        levels = {}
        if any(code.group for code in own):
            groups = {code.id: code.group or self._main_codes[code.id] for code in own}
            levels["The same groups"] = by_segment(self._units(role, groups))
        levels["The same codes"] = by_segment(main)
        levels["The same codes, each as often"] = by_segment(main, counting=True)
        if any(code.parent_id for code in own) and MODEL not in self.coders:
            levels["The same subtypes"] = by_segment(self._units(role, {c.id: c.name for c in own}))
        return levels

    def by_code(self, role: Role) -> dict[str, SegmentAgreement]:
        return by_code(self._main_units[role])

    def cells(self, role: Role) -> Iterator[tuple[Case, Span, Pass, Pass, Cell]]:
        """Give each entry of the confusion matrix, with the segment and the coders that make it."""
        known: dict[tuple[tuple[int, ...], ...], list[Cell]] = {}
        for case in self.cases:
            own = [
                (i, s) for i, s in enumerate(case.segments) if case.turns[s.turn_id].role is role
            ]
            for one, other in self._pairs(case):
                for index, span in own:
                    key = one.codes[index], other.codes[index]
                    if key not in known:
                        first, second = ([self._main_codes[code] for code in side] for side in key)
                        known[key] = confusion_cells(first, second)
                    for cell in known[key]:
                        yield case, span, one, other, cell

    def confusion(self, role: Role) -> Counter[Cell]:
        return Counter(entry[-1] for entry in self.cells(role))

    # Boundaries, time and pairs

    @cached_property
    def boundaries(self) -> Boundaries:
        """Compare where people cut. The model only has the proposed segments, and is left out."""
        both = every = both_changed = every_change = changes = 0
        for case in self.cases:
            proposed, people = _boundaries(case)
            changes += len(set().union(*(own ^ proposed for own in people)))
            for one, other in combinations(people, 2):
                both += 2 * len(one & other)
                every += len(one) + len(other)
                both_changed += 2 * len((one ^ proposed) & (other ^ proposed))
                every_change += len(one ^ proposed) + len(other ^ proposed)
        return Boundaries(
            Figure(both / every) if every else undefined("no two coders cut any turn into parts"),
            changes,
            Figure(both_changed / every_change)
            if every_change
            else undefined("nobody changed one"),
        )

    @cached_property
    def batches(self) -> list[tuple[str, Self]]:
        """Cut the narratives into runs, by when their last coder finished."""
        finished = {
            c.narrative.id: max(p.finished_at for p in c.passes if p.finished_at)
            for c in self.cases
        }
        cases = sorted(self.cases, key=lambda case: finished[case.narrative.id])
        count = min(MOST_BATCHES, max(2, len(cases) // 5)) if len(cases) > 1 else 0
        runs = (
            cases[len(cases) * n // count : len(cases) * (n + 1) // count] for n in range(count)
        )
        batches = []
        for run in runs:
            days = (finished[case.narrative.id].astimezone() for case in (run[0], run[-1]))
            batches.append(
                ("–".join(dict.fromkeys(f"{d.day} {d:%b}" for d in days)), self.over(run))
            )
        return batches

    @cached_property
    def pairs(self) -> list[tuple[Pass, Pass, Self]]:
        shared = defaultdict(list)
        for case in self.cases:
            for pair in combinations(sorted(case.passes, key=lambda one: one.coder.casefold()), 2):
                shared[pair[0].coder, pair[1].coder].append(replace(case, passes=list(pair)))
        return [
            (own[0].passes[0], own[0].passes[1], self.over(own))
            for _, own in sorted(shared.items())
        ]


def _boundaries(case: Case) -> tuple[set[tuple[int, int]], list[set[tuple[int, int]]]]:
    """Give the proposed boundaries and each person's, as turn ids and word numbers."""
    starts = defaultdict(set)
    for span in case.segments:
        starts[span.turn_id].add(span.start)
    usual = {turn: boundaries(case.turns[turn].text, own, ()) for turn, own in starts.items()}
    segments = set(case.segments)
    people = []
    for one in case.passes:
        if one.coder != MODEL:
            words = dict(usual)
            changed = {cut[0] for cut in one.cuts} | {
                t.turn_id for t in one.tags if t[:3] not in segments
            }
            for turn in changed & usual.keys():
                joins, splits = (
                    {at for t, at, j in one.cuts if t == turn and j is kind}
                    for kind in (True, False)
                )
                tags = [tag for tag in one.tags if tag.turn_id == turn]
                words[turn] = boundaries(case.turns[turn].text, starts[turn] - joins | splits, tags)
            people.append(words)
    proposed, *own = ({(turn, word) for turn in w for word in w[turn]} for w in (usual, *people))
    return proposed, own
