"""Random draws in which everyone has the same chance, and sharing out work."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from random import Random
from typing import NamedTuple


def stratified(
    strata: Mapping[int, str], earlier: Iterable[tuple[str, bool]], percent: int, random: Random
) -> list[int]:
    """Draw a share of some ids, so that each stratum gets it to within one.

    `earlier` gives the stratum and the outcome of each id so far, and those strata are continued.
    New ones are shuffled and sampled systematically, which keeps their sum within one too.
    """
    outcomes = defaultdict(list)
    for name, outcome in earlier:
        outcomes[name].append(outcome)
    new = [key for key in random.sample(sorted(strata), len(strata)) if strata[key] not in outcomes]
    start = random.randrange(100)
    order = enumerate(sorted(new, key=strata.__getitem__))
    chosen = [key for n, key in order if (start + n * percent) % 100 < percent]
    for name, own in sorted(outcomes.items()):
        members = [key for key in strata if strata[key] == name]
        chosen += continued(members, len(own), sum(own), percent, random)
    return chosen


def continued(
    new: Collection[int], earlier: int, chosen: int, percent: int, random: Random
) -> Iterator[int]:
    """Go on with a draw that chose `chosen` of `earlier`, by Chromy's sequential method.

    The sample stays within one of its share, however the ids come in batches.
    """
    for key in random.sample(sorted(new), len(new)):
        short = earlier * percent - 100 * chosen  # In hundredths. Negative when it is ahead.
        earlier += 1
        chance = percent + min(short, 0)
        if random.randrange(max(1, 100 - abs(short))) < chance:
            chosen += 1
            yield key


def resized(
    pool: Collection[int], chosen: Collection[int], percent: int, random: Random
) -> list[int]:
    """Give a sample another share of its pool, by adding or dropping as few as may be."""
    size = (len(pool) * percent + random.randrange(100)) // 100
    if size <= len(chosen):
        return random.sample(sorted(chosen), size)
    return [*chosen, *random.sample(sorted({*pool} - {*chosen}), size - len(chosen))]


@dataclass(frozen=True)
class Need:
    """A narrative that wants a first coder, a second one, or both."""

    narrative_id: int
    stratum: str
    first: bool
    second: bool
    barred: Collection[int] = ()
    """The coders who know it already."""


class Share(NamedTuple):
    narrative_id: int
    stratum: str
    coder: int
    first: bool


def share_out(
    needs: Sequence[Need], coders: Collection[int], earlier: Iterable[Share], random: Random
) -> Iterator[Share]:
    """Give each coder the same number of new codings, to within one.

    Within that, and counting the earlier ones too, even out each coder's strata, the pairs who
    code together, and who is first. A need that nobody may meet is left.
    """
    given: Counter[int] = Counter()
    loads: Counter[int] = Counter()
    within: Counter[tuple[str, int]] = Counter()
    firsts: Counter[tuple[str, int]] = Counter()
    pairs: Counter[frozenset[int]] = Counter()
    teams: dict[int, list[int]] = defaultdict(list)

    def count(share: Share) -> None:
        loads[share.coder] += 1
        within[share.stratum, share.coder] += 1
        firsts[share.stratum, share.coder] += share.first
        pairs.update(frozenset((share.coder, other)) for other in teams[share.narrative_id])
        teams[share.narrative_id].append(share.coder)

    def burden(need: Need, team: tuple[int, ...]) -> tuple[int, ...]:
        return (
            sum(given[coder] for coder in team),
            sum(within[need.stratum, coder] for coder in team),
            pairs[frozenset((*team, *teams[need.narrative_id]))],
            sum(loads[coder] for coder in team),
            sum(firsts[need.stratum, coder] for coder in team[: need.first]),
        )

    for share in earlier:
        count(share)
    for need in sorted(random.sample(needs, len(needs)), key=lambda n: (n.stratum, not n.second)):
        free = [c for c in random.sample(sorted(coders), len(coders)) if c not in need.barred]
        roles = ([True] * need.first + [False] * need.second)[: len(free)]
        team = min(permutations(free, len(roles)), key=partial(burden, need))
        for coder, first in zip(team, roles, strict=True):
            share = Share(need.narrative_id, need.stratum, coder, first)
            given[coder] += 1
            count(share)
            yield share
