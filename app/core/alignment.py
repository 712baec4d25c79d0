"""Lay codings of one narrative over each other, however their coders cut and stacked."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, starmap
from typing import NamedTuple

_WORD = re.compile(r"\S+")


class Span(NamedTuple):
    turn_id: int
    start: int
    end: int


class Tagged(NamedTuple):
    turn_id: int
    start: int
    end: int
    code_id: int


def codes_by_segment(segments: Sequence[Span], tags: Iterable[Tagged]) -> list[list[int]]:
    """Give the codes on each of some sorted segments.

    A tag counts for a segment if it covers half of it, or if half of the tag lies in it. So a
    selection that strays a little over a boundary does not count twice.
    """
    codes: list[list[int]] = [[] for _ in segments]
    places = {segment: index for index, segment in enumerate(segments)}
    for tag in tags:
        if (index := places.get(tag[:3])) is not None:  # type: ignore[call-overload]
            codes[index].append(tag.code_id)
            continue
        shared = {
            index: min(tag.end, segments[index].end) - max(tag.start, segments[index].start)
            for index in _under(segments, tag)
        }
        for index, size in shared.items():
            if 2 * size >= min(segments[index].end - segments[index].start, sum(shared.values())):
                codes[index].append(tag.code_id)
    return codes


def _under(segments: Sequence[Span], tag: Tagged) -> range:
    first = bisect_right(segments, (tag.turn_id, tag.start), key=lambda s: (s.turn_id, s.end))
    return range(first, bisect_left(segments, (tag.turn_id, tag.end)))


@dataclass(frozen=True)
class Stretch:
    """A segment, or the few that some coder's tag runs across."""

    span: Span
    versions: list[list[Tagged]]
    """Each coding's tags on it."""
    agreed: bool
    """Whether all have the same codes on the same words, and as many of each."""


def stretches(segments: Sequence[Span], codings: Sequence[Sequence[Tagged]]) -> Iterator[Stretch]:
    """Cut a narrative into the smallest pieces that no tag of any coding reaches out of."""
    joined: set[int] = set()
    begun: list[list[list[Tagged]]] = [[[] for _ in codings] for _ in segments]
    for number, tags in enumerate(codings):
        for tag in tags:
            if under := _under(segments, tag):
                joined.update(under[1:])
                begun[under[0]][number].append(tag)
    codes = [[set(found) for found in codes_by_segment(segments, tags)] for tags in codings]
    firsts = [index for index in range(len(segments)) if index not in joined]
    for first, stop in zip(firsts, [*firsts[1:], len(segments)], strict=False):
        versions = [
            [tag for tags in begun[first:stop] for tag in tags[number]]
            for number in range(len(codings))
        ]
        readings = [
            (Counter(tag.code_id for tag in tags), own[first:stop])
            for tags, own in zip(versions, codes, strict=True)
        ]
        span = segments[first]._replace(end=segments[stop - 1].end)
        alike = all(reading == readings[0] for reading in readings)
        yield Stretch(span, versions, alike and all(starmap(_meet, permutations(versions, 2))))


def _meet(tags: Sequence[Tagged], others: Sequence[Tagged]) -> bool:
    """Tell whether each tag shares some words with another of its code."""
    return all(
        any(o.code_id == t.code_id and o.start < t.end and t.start < o.end for o in others)
        for t in tags
    )


def boundaries(text: str, cuts: Iterable[int], tags: Iterable[Tagged]) -> set[int]:
    """Give the words of a turn, by number, before which a coder has a boundary.

    Those are their segments' starts, unless a tag runs across, and their tags' edges.
    """
    starts = [word.start() for word in _WORD.finditer(text)]
    spans = [(bisect_right(starts, tag.start) - 1, bisect_left(starts, tag.end)) for tag in tags]
    crossed = {word for first, stop in spans for word in range(first + 1, stop)}
    words = {bisect_right(starts, at) - 1 for at in cuts} - crossed
    return words.union(*spans) - {0, len(starts)}
