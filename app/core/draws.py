"""Random draws in which everyone has the same chance, and sharing out work."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random


def stratified(strata: Mapping[int, str], percent: int, random: Random) -> list[int]:
    """Draw a share of some ids, so that the whole and each stratum get it to within one.

    This is a systematic sample of the shuffled strata, from a random start.
    """
    order = sorted(random.sample(sorted(strata), len(strata)), key=strata.__getitem__)
    start = random.randrange(100)
    return [key for n, key in enumerate(order) if (start + n * percent) % 100 < percent]


def continued(
    new: Collection[int], earlier: int, chosen: int, percent: int, random: Random
) -> Iterator[int]:
    """Go on with a draw that chose `chosen` of `earlier`, by Chromy's (1979) sequential method.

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


def share_out(
    needs: Sequence[Need], loads: Mapping[int, int], random: Random
) -> Iterator[tuple[int, int, bool]]:
    """Give `(narrative, coder, whether they are its first)`, evenly and within each stratum.

    `loads` holds each coder's work so far, which settles who gets the odd one over. Second
    codings are spread over the pairs of coders. A need that nobody may meet is left.
    """
    given: Counter[int] = Counter()
    seconds: Counter[int] = Counter()
    pairs: Counter[frozenset[int]] = Counter()
    within: dict[str, Counter[int]] = defaultdict(Counter)
    shuffled = random.sample(needs, len(needs))
    for need in sorted(shuffled, key=lambda n: (n.stratum, not n.second)):
        free = [c for c in random.sample(sorted(loads), len(loads)) if c not in need.barred]
        roles = ([True] * need.first + [False] * need.second)[: len(free)]
        here = within[need.stratum]
        team = min(
            permutations(free, len(roles)),
            key=lambda team: (
                sum(given[coder] for coder in team),
                sum(here[coder] for coder in team),
                pairs[frozenset(team)] if len(team) > 1 else 0,
                sum(loads[coder] for coder in team),
                sum(seconds[coder] for coder, first in zip(team, roles, strict=True) if not first),
            ),
        )
        pairs[frozenset(team)] += 1
        for coder, first in zip(team, roles, strict=True):
            given[coder] += 1
            here[coder] += 1
            seconds[coder] += not first
            yield need.narrative_id, coder, first
