import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.alignment import Span, Tagged, boundaries, codes_by_segment, stretches

TEXT = "We sat down. It rained hard. Dogs bark."
SEGMENTS = [Span(1, *match.span()) for match in re.finditer(r"\w[^.]*\.", TEXT)]
EVENT, PLACE = 1, 2


def tag(words, code=EVENT):
    return Tagged(1, TEXT.index(words), TEXT.index(words) + len(words), code)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("We sat down.", [[EVENT], [], []]),
        ("rained", [[], [EVENT], []]),
        ("We sat down. It", [[EVENT], [], []]),
        ("We sat down. It rained hard.", [[EVENT], [EVENT], []]),
        ("down. It rained hard. Dogs bark.", [[], [EVENT], [EVENT]]),
    ],
)
def test_a_tag_counts_where_it_mostly_lies(words, expected):
    assert codes_by_segment(SEGMENTS, [tag(words)]) == expected


@pytest.mark.parametrize(
    ("other", "agreed"),
    [
        ([tag("We sat down."), tag("We sat down.", PLACE)], True),
        ([tag("We sat", PLACE), tag("down.")], False),
        ([tag("We sat"), tag("We sat"), tag("down.", PLACE)], False),
        ([], False),
    ],
)
def test_a_split_agrees_with_a_stack_of_the_same_codes(other, agreed):
    found = stretches(SEGMENTS, [[tag("We sat"), tag("down.", PLACE)], other])
    assert [stretch.agreed for stretch in found] == [agreed, True, True]


def test_boundaries_come_from_cuts_and_tags_whatever_their_codes():
    starts = [segment.start for segment in SEGMENTS]
    assert boundaries(TEXT, starts, []) == {3, 6}
    assert boundaries(TEXT, starts, [tag("rained")]) == {3, 4, 5, 6}
    assert boundaries(TEXT, starts, [tag("We sat down. It rained hard")]) == {6}


WORDS = [match.span() for match in re.finditer(r"\S+", TEXT)]
TAGS = st.builds(
    lambda a, b, code: Tagged(1, min(a, b)[0], max(a, b)[1], code),
    st.sampled_from(WORDS),
    st.sampled_from(WORDS),
    st.sampled_from([EVENT, PLACE]),
)


@given(st.lists(TAGS, max_size=5), st.lists(TAGS, max_size=5))
def test_every_tag_is_in_one_stretch_and_counts_somewhere(first, second):
    found = list(stretches(SEGMENTS, [first, second]))
    assert " ".join(TEXT[s.span.start : s.span.end] for s in found) == TEXT
    for side, tags in enumerate((first, second)):
        assert sorted(tag for s in found for tag in s.versions[side]) == sorted(tags)
        assert all(any(codes_by_segment(SEGMENTS, [tag])) for tag in tags)
    assert all(s.span.start <= t.start < t.end <= s.span.end for s in found for t in s.versions[0])
    assert all(s.agreed for s in stretches(SEGMENTS, [first, first[::-1]]))
