"""Read a whole column of names, codes or numbers. Each distinct cell is looked at once."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from app.core.formats.spellings import notes_on, plain, respell
from app.core.transcript import one_line

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "."}
_MINUS = str.maketrans(dict.fromkeys("−‐‑‒–—", "-"))
_NUMBER = re.compile(r"[+-]?(\d{1,18}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
_WHOLE = re.compile(r"([+-]?\d+)[.,]0+")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def names(cells: Sequence[str], notes: list[str]) -> Sequence[str]:
    """Give each name one spelling. `007` is not `7`, and `NA` is somebody's initials."""
    uses = Counter(cells)
    together = "".join(uses)
    tidy = together.isascii() and together.isprintable() and not {" ", "."} & set(together)
    if tidy and len(set(map(str.lower, uses))) == len(uses):
        return cells  # Most ids are like this, and there may be a million.
    return _unified(cells, uses, _name_key, notes)


def codes(cells: Sequence[str], notes: list[str]) -> Sequence[str]:
    """Give each code one spelling, and "" for a missing one."""
    return _unified(cells, Counter(cells), _code_key, notes)


def without_missing(cells: Sequence[str]) -> list[str]:
    kept = {cell: "" if one_line(cell).casefold() in _MISSING else cell for cell in set(cells)}
    return list(map(kept.__getitem__, cells))


def numbers(cells: Iterable[str]) -> dict[str, float]:
    """Give the value of each cell that holds a number, with a decimal point or comma."""
    written = {cell: cell.strip().translate(_MINUS) for cell in cells}
    return {
        cell: float(text.replace(",", "."))
        for cell, text in written.items()
        if _NUMBER.fullmatch(text)
    }


def ambiguous(cells: Collection[str]) -> set[str]:
    """Give the numbers such as `1,250` whose mark the column does not show to be a decimal one."""
    doubtful = {cell for cell in cells if _THOUSANDS.fullmatch(cell.strip().translate(_MINUS))}
    sure = "".join(cell for cell in cells if cell not in doubtful)
    decimal = {mark for mark in ".," if mark in sure} or {"."}
    return {cell for cell in doubtful if not decimal & set(cell)}


def _name_key(name: str) -> str:
    return plain(name).translate(_MINUS)


def _code_key(code: str) -> str:
    """Only zeros after the point are dropped: 1.1 and 1.10 may be two entries of a codebook."""
    key = _name_key(code)
    return whole[1] if (whole := _WHOLE.fullmatch(key)) else key


def _unified(
    cells: Sequence[str], uses: Mapping[str, int], key: Callable[[str], str], notes: list[str]
) -> Sequence[str]:
    trimmed = {cell: one_line(cell) for cell in uses}
    trimmed_uses: Counter[str] = Counter()
    for cell, count in uses.items():
        trimmed_uses[trimmed[cell]] += count
    spelling = respell(trimmed_uses, {}, key)
    spelt = {cell: spelling[name] for cell, name in trimmed.items()}
    # Spaces are worth a note only where they would have split a label in two.
    variants = Counter(spelt.values())
    merged = {old: new for old, new in spelt.items() if new and variants[new] > 1}
    notes += notes_on({re.sub(r"\s", " ", old): new for old, new in merged.items()})
    return list(map(spelt.__getitem__, cells))
