"""The agreement statistics, against published figures and other people's implementations."""

import itertools
import math
from collections import Counter

import krippendorff
import numpy as np
import pandas as pd
import pingouin
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from app.core.statistics.differences import bland_altman
from app.core.statistics.figure import Figure
from app.core.statistics.icc import FORMS, iccs
from app.core.statistics.methods import methods_paragraph
from app.core.statistics.segments import (
    by_code,
    by_segment,
    cohen_kappa,
    confusion_cells,
    crosstabs,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SHROUT_FLEISS = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
]


def scored(table):
    return [{f"c{n}": s for n, s in enumerate(row) if s is not None} for row in table]


def coded(table):
    """A letter is a code, "" is no code, and None is a coder who did not take part."""
    return [{coder: list(codes) for coder, codes in row.items()} for row in scored(table)]


def random_codes(seed, coders, missing=0.0):
    random = np.random.default_rng(seed)
    truth = random.choice(list("abcd"), (80, 1), p=[0.5, 0.3, 0.15, 0.05])
    guesses = random.choice(list("abcd"), (80, coders))
    table = np.where(random.random(guesses.shape) < 0.6, truth, guesses).astype(object)
    table[random.random(table.shape) < missing] = None
    return table


def test_the_table_of_shrout_and_fleiss():
    figures = iccs(scored(SHROUT_FLEISS))
    assert list(figures) == list(FORMS)
    assert [round(f.value, 2) for f in figures.values()] == [0.17, 0.29, 0.71, 0.44, 0.62, 0.91]


@pytest.mark.parametrize(("narratives", "coders"), [(5, 2), (12, 3), (40, 2), (25, 7)])
def test_iccs_and_intervals_match_pingouin(narratives, coders, monkeypatch):
    monkeypatch.setitem(pingouin.options, "round.column.CI95", None)
    random = np.random.default_rng(narratives)
    table = random.normal(20, 6, (narratives, 1)) + random.normal(0, 2, coders)
    table += random.normal(0, 3, table.shape)
    long = pd.DataFrame([(n, c, s) for (n, c), s in np.ndenumerate(table)], columns=list("ncs"))
    expected = pingouin.intraclass_corr(long, "n", "c", "s")
    rows = [dict(reversed(r.items())) if n % 2 else r for n, r in enumerate(scored(table))]
    for figure, row in zip(iccs(rows).values(), expected.itertuples(), strict=True):
        assert (figure.value, figure.low, figure.high) == pytest.approx((row.ICC, *row.CI95))


def test_different_coders_give_the_one_way_forms_of_an_unbalanced_anova():
    groups = [[9, 7, 8], [2, 4], [5, 5, 7, 6], [1, 3]]
    figures = iccs([*scored(groups), {"c0": 99}])
    f, k = stats.f_oneway(*groups).statistic, (11 - 33 / 11) / 3
    ratios = (f, f / stats.f.ppf(0.975, 3, 7), f * stats.f.ppf(0.975, 7, 3))
    single = figures["one_way_single"]
    assert [single.value, single.low, single.high] == pytest.approx(
        [(ratio - 1) / (ratio + k - 1) for ratio in ratios]
    )
    assert figures["one_way_mean"].value == pytest.approx(1 - 1 / f)
    assert figures["absolute_single"] == Figure(
        None, undefined="different coders coded different narratives"
    )


@pytest.mark.parametrize("table", [[[1, 1], [4, 4], [2, 2]], [[0.1 + 0.2, 0.3], [0.7, 0.7]]])
def test_perfect_agreement_is_one(table):
    assert set(iccs(scored(table)).values()) == {Figure(1, 1, 1)}


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([], "it needs at least two narratives"),
        ([[1, 2], [3, None]], "it needs at least two narratives"),
        ([[0, 0], [0, 0]], "every coder gave every narrative the same score"),
        ([[0.1 + 0.2, 0.3], [0.3, 0.3]], "every coder gave every narrative the same score"),
    ],
)
def test_undefined_iccs_say_why(table, reason):
    assert set(iccs(scored(table)).values()) == {Figure(None, undefined=reason)}


def test_a_constant_offset_is_consistent_but_not_in_agreement():
    figures = iccs(scored([[1, 3], [2, 4], [6, 8]]))
    assert figures["consistency_single"] == Figure(1, 1, 1)
    absolute = figures["absolute_single"]
    assert 0 < absolute.low < absolute.value == pytest.approx(7 / 9)
    figures = iccs(scored([[1, 3], [1, 3]]))
    assert (figures["absolute_single"], figures["consistency_single"].value) == (Figure(0), None)


def test_the_mean_forms_do_not_blow_up():
    figures = iccs(scored([[1, 5], [5, 1], [3, 3]]))
    assert figures["one_way_single"] == Figure(-1)
    assert {figures[form].undefined for form in FORMS if form.endswith("mean")} == {
        "the narratives differ too little from each other"
    }


@given(
    st.integers(2, 4).flatmap(
        lambda k: st.lists(
            st.lists(st.sampled_from([0, 1, 2, 7, 0.3, 0.1 + 0.2, 1e200]), min_size=k, max_size=k),
            max_size=5,
        )
    )
)
def test_any_scores_give_a_sound_figure_or_a_reason(table):
    for figure in iccs(scored(table)).values():
        assert (figure.value is None) == bool(figure.undefined)
        assert (figure.low is None) == (figure.high is None)
        numbers = [n for n in (figure.low, figure.value, figure.high) if n is not None]
        assert all(math.isfinite(n) and n <= 1 for n in numbers)
        assert all(a <= b + 1e-12 for a, b in itertools.pairwise(numbers))


def test_bland_altman_matches_a_paired_t_test():
    first, second = np.random.default_rng(1).normal(20, 5, (2, 15))
    result = bland_altman(list(zip(first, second, strict=True)))
    assert result.means == pytest.approx((first + second) / 2)
    assert result.differences == pytest.approx(first - second)
    interval = stats.ttest_rel(first, second).confidence_interval()
    assert (result.bias.low, result.bias.high) == pytest.approx(interval)
    spread = 1.96 * np.std(first - second, ddof=1)
    assert result.limits == pytest.approx(np.mean(first - second) + np.array([-spread, spread]))


def test_bland_altman_with_next_to_nothing():
    assert bland_altman([]).bias.undefined
    assert (bland_altman([(3, 1)]).bias, bland_altman([(3, 1)]).limits) == (Figure(2), None)
    assert bland_altman([(3, 3), (4, 4)]).limits == (0, 0)


@pytest.mark.parametrize("coders", [2, 3, 10])
def test_fleiss_kappa_matches_statsmodels(coders):
    table = random_codes(coders, coders)
    agreement = by_segment(coded(table))
    expected = fleiss_kappa(aggregate_raters(table.astype(str))[0])
    assert agreement.fleiss_kappa.value == pytest.approx(expected)
    same = [a == b for row in table for a, b in itertools.combinations(row, 2)]
    assert agreement.observed.value == pytest.approx(np.mean(same))
    assert (agreement.cohen_kappa.value is None) == (coders > 2)


@pytest.mark.parametrize(("coders", "missing"), [(2, 0), (2, 0.2), (4, 0), (4, 0.4), (12, 0.7)])
def test_alpha_matches_krippendorff(coders, missing):
    table = random_codes(coders, coders, missing)
    numbers = [[ord(code) if code else np.nan for code in column] for column in table.T]
    expected = krippendorff.alpha(numbers, level_of_measurement="nominal")
    assert by_segment(coded(table)).krippendorff_alpha.value == pytest.approx(expected)


def test_cohens_kappa_matches_sklearn_over_the_segments_that_both_coded():
    table = random_codes(5, 3, missing=0.2)
    tables = crosstabs(coded(table))
    for a, b in itertools.combinations(range(3), 2):
        both = [row for row in table[:, [a, b]].tolist() if all(row)]
        expected = pytest.approx(cohen_kappa_score(*zip(*both, strict=True)))
        units = coded(table[:, [a, b]])
        units[::2] = [dict(reversed(unit.items())) for unit in units[::2]]
        assert (by_segment(units).units, by_segment(units).cohen_kappa.value) == (
            len(both),
            expected,
        )
        assert cohen_kappa(tables[f"c{a}", f"c{b}"]).value == expected


def test_fleiss_kappa_with_a_varying_number_of_coders():
    agreement = by_segment(coded([["a", "a", "b"], ["b", "b"], ["a", None, "a"], ["b"]]))
    observed, by_chance = (1 / 3 + 1 + 1) / 3, (5 / 9) ** 2 + (4 / 9) ** 2
    assert (agreement.units, agreement.balanced) == (3, False)
    assert agreement.fleiss_kappa.value == pytest.approx((observed - by_chance) / (1 - by_chance))


def test_stacked_codes_are_a_set_or_with_counting_a_multiset():
    units = coded([["ab", "ba"], ["aa", "a"], ["", ""], ["a", ""]])
    assert by_segment(units).observed.value == 0.75
    assert by_segment(units, counting=True).observed.value == 0.5


@pytest.mark.parametrize("coders", [2, 5])
def test_a_codes_agreement_is_that_on_its_presence(coders):
    table = random_codes(7, coders, missing=0.2)
    table[:20] = [[code and code.replace("a", "abb") for code in row] for row in table[:20]]
    table[table == "d"] = ""
    agreements = by_code(coded(table))
    assert list(agreements) == ["a", "b", "c"]
    for code, found in agreements.items():
        marks = [[None if cell is None else "ny"[code in cell] for cell in row] for row in table]
        expected = by_segment(coded(marks))
        for name in ("observed", "cohen_kappa", "fleiss_kappa", "krippendorff_alpha"):
            assert getattr(found, name).value == pytest.approx(getattr(expected, name).value)


def test_undefined_kappas_say_why():
    same = by_segment(coded([["a", "a"], ["a", "a"]]))
    assert same.observed.value == 1
    assert {same.cohen_kappa, same.fleiss_kappa, same.krippendorff_alpha} == {
        Figure(None, undefined="every coder gave every segment the same code")
    }
    assert by_code(coded([["ab", "a"], ["a", "a"]]))["a"].fleiss_kappa == same.fleiss_kappa
    alone = by_segment(coded([["a", None], [None, "b"]]))
    assert (alone.units, alone.observed.undefined) == (0, "no segment was coded by two coders")
    assert cohen_kappa(Counter()) == alone.observed
    assert by_code([]) == {}


@pytest.mark.parametrize(
    ("first", "second", "cells"),
    [
        ("", "", [(None, None)]),
        ("a", "a", [("a", "a")]),
        ("", "a", [(None, "a")]),
        ("ab", "a", [("a", "a"), ("b", None)]),
        ("abc", "ad", [("a", "a"), ("b", "d"), ("c", "d")]),
    ],
)
def test_confusion_cells(first, second, cells):
    assert confusion_cells(list(first), list(second)) == cells


def test_the_methods_paragraph():
    paragraph = methods_paragraph(
        coders=4,
        narratives=6,
        totals={"internal details": iccs(scored(SHROUT_FLEISS)), "repetitions": iccs([])},
        segments={"the clauses": by_segment(coded(["aaaa", "bbbb", "aabb"]))},
        remarks=["Coders saw no suggestions."],
    )
    assert paragraph == (
        "Agreement among four coders was assessed on six narratives. Coders saw no suggestions. "
        "The intraclass correlation, ICC(2,1) (two-way random effects, absolute agreement, single "
        "coder; McGraw & Wong, 1996; Shrout & Fleiss, 1979), was .29, 95% CI [.02, .76], for "
        "internal details. The intraclass correlation was undefined for repetitions because it "
        "needs at least two narratives. For the clauses (n = 3), observed agreement was 78%, "
        "Fleiss' κ = .56, and Krippendorff's α (nominal) = .59."
    )


@pytest.mark.parametrize(
    ("coders", "totals", "segments", "said"),
    [
        (0, None, None, "was not assessed."),
        (3, [[1, 2, None], [None, 5, 5], [9, None, 8]], None, "ICC(1,1) (one-way"),
        (2, [[1, 1], [50, 51], [20, 20]], None, "was .9997,"),
        (2, None, ["ab", "ba"], "Cohen's κ = −1.00"),
        (2, None, ["aa"], "were undefined because every coder gave"),
        (2, None, [], "undefined because no segment"),
        (3, None, ["aab", "bb"], "generalised to a varying number"),
    ],
)
def test_the_paragraph_names_what_was_worked_out(coders, totals, segments, said):
    assert said in methods_paragraph(
        coders=coders,
        narratives=0,
        totals={} if totals is None else {"details": iccs(scored(totals))},
        segments={} if segments is None else {"turns": by_segment(coded(segments))},
    )
