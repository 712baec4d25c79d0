"""Keep spans on their words when a text is corrected."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from app.core.language.words import count_words
from app.errors import RecountError

LONGEST_REWRITE = 1000
"""In a longer passage with no word left as it was, there is no telling where a span belongs."""

_WORD = re.compile(r"\S+\s*")
_INSIDE_A_RUN = re.compile(r"(?<=\S)\S")
_INSIDE_LETTERS = re.compile(r"(?<=\w)\w")


class _Kept(NamedTuple):
    old: int
    new: int
    size: int


class Shift:
    """Maps offsets into one text to offsets into its corrected form."""

    def __init__(self, before: str, after: str, *, whole_stays_whole: bool = False) -> None:
        self._before, self._after = before, after
        self._whole = (0, len(before)) if whole_stays_whole else None
        self._kept = [
            _Kept(0, 0, 0),
            *_kept_runs(before, after),
            _Kept(len(before), len(after), 0),
        ]
        self._starts = [run.old for run in self._kept]

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Move a span, or give None if all its words were taken out."""
        if (start, end) == self._whole:
            return 0, len(self._after)
        first, last = self._bounds(start)[0], self._bounds(end - 1)[1]
        if not self._after[first:last].strip():
            return None
        while self._after[last - 1].isspace():
            last -= 1
        return self.start(start), self._widened(end, last, 1)

    def start(self, at: int) -> int:
        """Move the offset at which something begins."""
        moved = self._bounds(at)[0]
        while self._after[moved : moved + 1].isspace():
            moved += 1
        return self._widened(at, moved, -1)

    def _bounds(self, at: int) -> tuple[int, int]:
        """Give the characters that one character became."""
        index = min(bisect_right(self._starts, at), len(self._kept) - 1) - 1
        old, new, size = self._kept[index]
        if at < old + size:
            return new + at - old, new + at - old + 1
        return new + size, self._kept[index + 1].new

    def _widened(self, old: int, new: int, step: int) -> int:
        """An edge that did not lie inside a word does not come to lie inside one."""
        if not _INSIDE_LETTERS.match(self._before, old):
            while _INSIDE_LETTERS.match(self._after, new):
                new += step
        if _INSIDE_A_RUN.match(self._before, old):
            return new
        # Punctuation goes with its word, unless it now joins that to the next.
        edge = new
        while _INSIDE_A_RUN.match(self._after, edge):
            if self._after[edge - (step < 0)].isalnum():
                return new
            edge += step
        return edge


def changes(before: str, after: str) -> list[tuple[str, str]]:
    """List the words that went, each with those that came in their place."""
    return [(gone.strip(), come.strip()) for _, gone, come in _runs(before, after) if gone != come]


def _runs(before: str, after: str) -> Iterator[tuple[_Kept, str, str]]:
    """Give each run of words that stay, with the words after it that went and that came."""
    old, new = before.split(), after.split()
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [
        (0, 0, head),
        *((head + i, head + j, size) for i, j, size in _matching(*middles)),
        (len(old) - tail, len(new) - tail, tail),
    ]
    old_at, new_at = ([word.start() for word in _WORD.finditer(text)] for text in (before, after))
    words = [
        _Kept(old_at[i + n], new_at[j + n], len(old[i + n]))
        for i, j, size in blocks
        for n in range(size)
    ]
    run = _Kept(0, 0, 0)
    for word in (*words, _Kept(len(before), len(after), 0)):
        gone, come = before[run.old + run.size : word.old], after[run.new + run.size : word.new]
        if gone == come and word.size:
            run = run._replace(size=word.old + word.size - run.old)
        else:
            yield run, gone, come
            run = word


def _kept_runs(before: str, after: str) -> Iterator[_Kept]:
    """Find the words that stay and then, among those that do not, the letters that do."""
    for run, gone, come in _runs(before, after):
        if run.size:
            yield run
        i, j = run.old + run.size, run.new + run.size
        if "[" in come and not count_words(come):  # Such as [removed], which stands for it all.
            continue
        if min(len(gone), len(come)) > LONGEST_REWRITE:
            raise RecountError("That rewrites too much at once to keep the tags on their words.")
        for a, b, size in _letters(gone, come):
            yield _Kept(i + a, j + b, size)


def _letters(gone: str, come: str) -> Iterator[tuple[int, int, int]]:
    """Where as many words come as go, each takes the place of its counterpart."""
    old, new = _WORD.findall(gone), _WORD.findall(come)
    i = j = 0
    for one, other in zip(old, new, strict=True) if len(old) == len(new) else [(gone, come)]:
        yield from ((i + a, j + b, size) for a, b, size in _matching(one, other))
        i, j = i + len(one), j + len(other)


def _alike(old: Sequence[str], new: Sequence[str]) -> int:
    """Count the words that both begin with, which spares the slow comparison most of a turn."""
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _matching(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    return SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()[:-1]
