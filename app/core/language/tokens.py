"""Lay turns out as encoder input. Training and scoring share this, so they cannot drift."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from app.core.language.words import spoken

Integers = NDArray[np.int64]

CLS, SEP = 101, 102
LONGEST_CUE = 30


@dataclass(frozen=True)
class Tokens:
    """The word pieces of several turns in one row."""

    ids: Integers
    starts: Integers
    """Each piece's offset in its own turn."""
    turn_edges: Integers
    """Turn i holds the pieces from `turn_edges[i]` up to `turn_edges[i + 1]`."""

    def within(self, turn: int, start: int, end: int) -> slice:
        """Find the pieces that begin between two offsets of a turn."""
        first, last = self.turn_edges[turn : turn + 2]
        low, high = first + np.searchsorted(self.starts[first:last], (start, end))
        return slice(int(low), int(high))


def tokenize(tokenizer: Tokenizer, turns: Sequence[str]) -> Tokens:
    ids: list[int] = []
    starts: list[int] = []
    edges = [0]
    for text in turns:
        pieces = tokenizer.encode(spoken(text), add_special_tokens=False)
        ids += pieces.ids
        starts += [start for start, _ in pieces.offsets]
        edges.append(len(ids))
    return Tokens(*(np.array(row, dtype=np.int64) for row in (ids, starts, edges)))


def cue_ids(tokenizer: Tokenizer, cue: str) -> list[int]:
    """Give the pieces that stand before every window of a narrative."""
    return [*tokenizer.encode(cue, add_special_tokens=False).ids[:LONGEST_CUE], SEP]


def frame(prefix: Sequence[int], ids: Integers) -> tuple[Integers, Integers]:
    """Make one input's ids and types. The text's outputs are rows `1 + len(prefix)` to `-1`."""
    row = np.concatenate(([CLS, *prefix], ids, [SEP]))[None]
    types = np.zeros_like(row)
    types[0, 1 : 1 + len(prefix)] = 1
    return row, types


def windows(length: int, size: int, margin: int) -> Iterator[tuple[slice, slice]]:
    """Cover `length` pieces with windows of at most `size`, as `(read, keep)` slices.

    The kept parts tile the text. Each is read with `margin` pieces on both sides, so that no
    piece is judged at an edge that the text itself does not have.
    """
    count = 1 if length <= size else ceil(length / (size - 2 * margin))
    for low, high in pairwise(length * step // count for step in range(count + 1)):
        yield slice(max(0, low - margin), min(length, high + margin)), slice(low, high)
