import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.offsets import Shift, changes
from app.errors import RecountError


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("We [went hmoe] early.", "We [went home] early."),
        ("We [wnet,] adn sat.", "We [went,] and sat."),
        ("We wnet, [adn sat.]", "We went, [and sat.]"),
        ("I saw [the dog] then.", "😀 Well, I saw [the dog] then."),
        ("I saw [the dog] then.", "I saw [the big dog] then."),
        ("I saw [the dog] then.", "I saw [the dog] right then."),
        ("I saw [the the dog] then.", "I saw [the dog] then."),
        ("I saw [um the dog] then.", "I saw [the dog] then."),
        ("I met [Anna] there.", "I met [(name)] there."),
        ("I ate [cak]. It rained.", "I ate [cake]. It rained."),
        ("[It was late] We left.", "[It was late.] We left."),
        ("[to Leeds,] and then", "[to Leeds—]and then"),
        ("to Leeds, [and then]", "to Leeds—[and then]"),
        ("[he left]", "[She left]"),
        ("In [Koln] it rained", "In\n[Köln]  it rained"),
    ],
)
def test_a_span_follows_its_words(before, after):
    (old, start, end), (new, *expected) = (
        (re.sub(r"[][]", "", text), text.index("["), text.index("]") - 1)
        for text in (before, after)
    )
    assert Shift(old, new).span(start, end) == tuple(expected)


def test_a_span_whose_words_are_gone_is_none():
    assert Shift("a big dog", "a dog").span(2, 5) is None
    assert Shift("a dog barked", "a dog").span(6, 12) is None


def test_a_mark_stands_for_all_that_it_replaces():
    shift = Shift("Yes. I felt happy. We go home. No.", "Yes. [removed] No.")
    assert shift.span(5, 18) == shift.span(19, 30) == (5, 14)


def test_a_whole_turn_stays_whole_only_on_request():
    assert Shift("Yes.", "Well. Yes.").span(0, 4) == (6, 10)
    assert Shift("Yes.", "Well. Yes.", whole_stays_whole=True).span(0, 4) == (0, 10)


def test_a_long_rewrite_is_refused():
    with pytest.raises(RecountError, match="too much"):
        Shift("old " * 300, "new " * 300)


def test_changes_are_listed_by_word():
    assert changes("We wnet home late.", "We went home late.") == [("wnet", "went")]


@given(st.lists(st.sampled_from(["keep", "drop", "typo", "insert"]), min_size=1, max_size=20))
def test_words_that_stay_keep_their_spans(fates):
    before, after, kept = [], [], []
    for number, fate in enumerate(fates):
        word = f"w😀{number}é"
        before.append(word)
        after += {"keep": [word], "drop": [], "typo": [word + "x"], "insert": ["new", word]}[fate]
        kept += [word] * (fate in ("keep", "insert"))
    old, new = " ".join(before), " ".join(after)
    shift = Shift(old, new)
    for word in kept:
        start, end = shift.span(old.index(word), old.index(word) + len(word))
        assert new[start:end] == word


TEXTS = st.text("ab ,\n😀", min_size=1, max_size=25).map(str.strip).filter(bool)


@given(TEXTS, TEXTS, st.data())
def test_any_span_lands_on_words_of_the_new_text(before, after, data):
    start = data.draw(st.integers(0, len(before) - 1))
    end = data.draw(st.integers(start + 1, len(before)))
    if span := Shift(before, after).span(start, end):
        words = after[span[0] : span[1]]
        assert 0 <= span[0] < span[1] <= len(after)
        assert words == words.strip()
