from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core import draws
from app.core.draws import Need

PERCENTS = st.integers(0, 100)
SEEDS = st.integers(0, 999).map(Random)
STRATA = st.lists(st.sampled_from("abc"), max_size=60).map(lambda names: dict(enumerate(names)))


def in_batches(sizes, percent, random):
    chosen, earlier = [], 0
    for size in sizes:
        new = range(earlier, earlier + size)
        chosen += list(draws.continued(new, earlier, len(chosen), percent, random))
        earlier += size
    return chosen


@given(STRATA, PERCENTS, SEEDS)
def test_every_stratum_gets_its_share(strata, percent, random):
    chosen = Counter(strata[key] for key in draws.stratified(strata, [], percent, random))
    assert abs(chosen.total() - len(strata) * percent / 100) < 1
    for name, size in Counter(strata.values()).items():
        assert abs(chosen[name] - size * percent / 100) < 1


@given(st.lists(st.integers(1, 7), max_size=12), PERCENTS, SEEDS)
def test_a_continued_draw_keeps_its_share(sizes, percent, random):
    assert abs(len(in_batches(sizes, percent, random)) - sum(sizes) * percent / 100) < 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: draws.stratified(dict(enumerate("aaaaabbbc")), [], 30, random),
        lambda random: in_batches([1, 1, 4, 1, 2], 30, random),
        lambda random: draws.resized(range(9), in_batches([9], 20, random), 30, random),
        lambda random: draws.resized(range(9), in_batches([9], 70, random), 30, random),
    ],
)
def test_everyone_has_the_same_chance(draw):
    random = Random(1)
    counts = Counter(key for _ in range(4000) for key in draw(random))
    assert [counts[key] / 4000 for key in range(9)] == pytest.approx([0.3] * 9, abs=0.025)


@given(STRATA, PERCENTS, st.integers(2, 6), SEEDS)
def test_work_is_shared_evenly(strata, percent, coders, random):
    double = draws.stratified(strata, [], percent, random)
    needs = [Need(key, name, True, key in double) for key, name in strata.items()]
    shares = list(draws.share_out(needs, range(coders), [], random))
    assert len({(share.narrative_id, share.coder) for share in shares}) == len(strata) + len(double)
    assert sorted(key for key, _, _, first in shares if first) == list(strata)
    for names, slack in (("abc", 1), ("a", 2), ("b", 2), ("c", 2)):
        loads = Counter(coder for key, _, coder, _ in shares if strata[key] in names)
        counts = [loads[coder] for coder in range(coders)]
        assert max(counts) - min(counts) <= slack


def test_pairs_rotate_and_nobody_meets_a_narrative_twice():
    needs = [Need(key, "", True, True) for key in range(12)]
    shares = list(draws.share_out(needs, range(4), [], Random(1)))
    pairs = Counter(frozenset(c for key, _, c, _ in shares if key == n) for n in range(12))
    assert list(pairs.values()) == [2] * 6
    barred = [Need(1, "", True, True, barred={0})]
    assert list(draws.share_out(barred, [0, 1], [], Random(1))) == [(1, "", 1, True)]


@given(SEEDS)
def test_one_participant_at_a_time_comes_out_as_even_as_one_batch(random):
    outcomes, shares = [], []
    for person in range(20):
        strata = {2 * person: "past", 2 * person + 1: "future"}
        double = draws.stratified(strata, outcomes, 20, random)
        outcomes += [(name, key in double) for key, name in strata.items()]
        needs = [Need(key, name, True, key in double) for key, name in strata.items()]
        shares += list(draws.share_out(needs, range(4), shares, random))
    assert Counter(share.stratum for share in shares if not share.first) == {"past": 4, "future": 4}
    assert set(Counter((share.stratum, share.coder) for share in shares).values()) <= {5, 6, 7}
