import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.codebook import BuiltIn, built_in
from app.core.models.intervals import Interval
from app.core.totals import Measures, Tally
from app.core.transcript import Phase

MEMORY = Measures.human(built_in(BuiltIn.AUTOBIOGRAPHICAL))
FIRST = Tally(
    {"free_recall": 40, "general_probe": 10, "specific_probe": 25},
    {
        "free_recall": {"internal_event": 4, "internal_place": 1, "semantic": 2},
        "general_probe": {"internal_event": 1},
        "specific_probe": {"internal_time": 7},
    },
)
SECOND = Tally({"free_recall": 150}, {"free_recall": {"other": 2}})


def test_totals_pool_free_recall_and_the_general_probe():
    figures = MEMORY.of([FIRST])
    assert (figures["internal"], figures["external"], figures["semantic"]) == (6, 2, 2)
    assert figures["internal_time"] == 0
    assert figures["internal_ratio"] == 0.75
    assert (figures["internal_per_100_words"], figures["total_per_100_words"]) == (12, 16)
    assert MEMORY.by_phase([FIRST])["internal_specific_probe"] == 7


def test_rates_pool_counts_and_words_rather_than_averaging():
    figures = MEMORY.of([FIRST, SECOND])
    assert (figures["internal_ratio"], figures["internal_per_100_words"]) == (0.6, 3)
    assert MEMORY.means([FIRST, SECOND])["internal_mean"] == 3


def test_what_is_absent_or_undefined_is_missing():
    assert set(MEMORY.of([]).values()) == {None}
    assert set(MEMORY.of([SECOND], [Phase.GENERAL_PROBE]).values()) == {None}
    nothing = MEMORY.of([Tally({"free_recall": 0}, {})])
    assert (nothing["internal"], nothing["internal_ratio"], nothing["total_per_100_words"]) == (
        0,
        None,
        None,
    )


def test_subtypes_count_toward_their_code_and_the_counsellor_toward_no_score():
    counts = {"CL+": 1, "CT+": 2, "CT-": 1, "AMB": 5, "question": 1, "question_open": 2}
    measures = Measures.human(built_in(BuiltIn.MOTIVATIONAL))
    figures = measures.of([Tally({"free_recall": 100}, {"free_recall": counts})])
    assert (figures["question"], figures["question_open"]) == (3, 2)
    assert (figures["change_ratio"], figures["total"]) == (0.75, 9)


@pytest.mark.parametrize("name", BuiltIn)
def test_the_built_in_codebooks_keep_their_own_rules(name):
    built_in(name).check()
    assert all(code.key and code.definition and code.example for code in built_in(name).codes)


def test_bounds_against_a_worked_example():
    # Variance 0.5 x 20 + 1 x 10 + 0.2 x (10 x 10 / 20)^2 = 25 a narrative.
    counts = {"a": 10.0, "b": 10.0}
    assert Interval(["a"], [0.5, 1, 0.2], 0).bounds([counts]) == (5, 15)
    assert Interval(["a"], [0.5, 1, 0.2], 0).bounds([counts] * 4) == (30, 50)
    assert Interval(["a"], [0.5, 1, 0.2], 1).bounds([counts] * 4) == (20, 60)


@given(st.lists(st.fixed_dictionaries({code: st.floats(0, 500) for code in "ab"}), min_size=1))
def test_bounds_hold_the_total_and_are_never_negative(narratives):
    low, high = Interval(["a"], [0.5, 1, 0.2], 0.3).bounds(narratives)
    assert 0 <= low <= sum(counts["a"] for counts in narratives) <= high
