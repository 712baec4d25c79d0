import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.language.identify import other_than_english
from app.core.language.segmenting import clauses
from app.core.language.tokens import windows
from app.core.language.words import count_words
from app.core.transcript import Language, Role, Turn, normalise
from app.errors import RecountError
from app.runtime import pipelines
from tests.samples import EPISODE, GERMAN


def cut(text, language=Language.ENGLISH, role=Role.PARTICIPANT):
    segments = clauses(pipelines.load(language), [Turn("", role, text)])
    return [text[segment.start : segment.end] for segment in segments]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["I bought bread and milk,", "and then I went home", "because it was raining."]),
        ("en", ["She knew that he had left.", "“Come back,” she said."]),
        ("en", ["We sat by the\nfire. [long pause]", "It was warm."]),
        ("de", ["Wir sind nach Köln gefahren,", "weil meine Schwester dort wohnt."]),
        ("cs", ["Jeli jsme vlakem do Brna,", "protože tam bydlí moje sestra.", "Pršelo."]),
    ],
)
def test_clauses(language, expected):
    assert cut(" ".join(expected), Language(language)) == expected


def test_the_interviewer_is_not_cut():
    assert cut(EPISODE, role=Role.INTERVIEWER) == [EPISODE]


def test_a_very_long_turn_is_cut_like_a_short_one():
    assert len(cut(" ".join([EPISODE] * 80))) == pytest.approx(80 * len(cut(EPISODE)), rel=0.02)


PIECES = [
    "I went",
    "and",
    "we saw it",
    ",",
    ".",
    "?",
    " ",
    " ",
    "\n",
    '"',
    "😀",
    "ö",
    "[laughs]",
    "—",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(normalise).filter(bool))
def test_segments_hold_every_word_once_and_in_order(text):
    pieces = cut(text)
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert " ".join(pieces).split() == text.split()


@given(st.integers(0, 3000), st.integers(50, 500), st.integers(0, 20))
def test_windows_tile_the_text(length, size, margin):
    found = list(windows(length, size, margin))
    assert [i for _, keep in found for i in range(keep.start, keep.stop)] == list(range(length))
    for read, keep in found:
        assert read.start <= keep.start <= keep.stop <= read.stop <= read.start + size


def test_transcribers_marks_are_not_words():
    assert count_words("Well—it's (inaudible 03:36) well-known [laughs] - (I think) 😀") == 5


def test_languages_are_named():
    assert other_than_english(EPISODE) is None
    assert other_than_english("Drove to Paris. Ate croissants, saw a museum, slept badly.") is None
    assert other_than_english(GERMAN) == "German"
    assert other_than_english("Jeli jsme vlakem do Brna, protože tam bydlí moje sestra.") == "Czech"


def test_a_pipeline_that_is_missing_or_for_another_language_is_refused():
    with pytest.raises(RecountError, match="no installed spaCy pipeline"):
        pipelines.load(Language.ENGLISH, "no_such_pipeline")
    with pytest.raises(RecountError, match="is for “en”"):
        pipelines.load(Language.GERMAN, pipelines.locate(Language.ENGLISH))
