"""CSV, in and out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from app.core.formats.reading import MAX_FILE_BYTES
from app.errors import RecountError

Cell = str | int | float | bool | None
Row = Mapping[str, Cell]

BOM = "\ufeff"
"""Without this at the start of a file, Excel garbles all but ASCII. R and pandas skip it."""

DELIMITERS = ",;\t|"
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_ESCAPES = tuple(f"'{start}" for start in _FORMULA_STARTS)

csv.field_size_limit(MAX_FILE_BYTES)


def read_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """Give the rows, without the apostrophes that `write` adds."""
    number, escaped = 0, "'" in text
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter,
                              skipinitialspace=delimiter != "\t", strict=True):  # fmt: skip
            number += 1
            yield [c[1:] if c.startswith(_ESCAPES) else c for c in row] if escaped else row
    except csv.Error as error:
        raise RecountError(
            f"row {number + 1} has a quotation mark that is not closed at the end of its cell"
        ) from error


def opening_rows(text: str, delimiter: str, count: int) -> list[list[str]]:
    """Split the first lines naively, which is enough to recognise a heading."""
    lines = re.split(r"\r\n?|\n", text[:100_000], maxsplit=count)[:count]
    return [line.split(delimiter) for line in lines]


def write(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """Give CSV in chunks. What is missing is blank, and no text can turn into a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, columns))
    for row in rows:
        writer.writerow([_cell(row.get(column)) for column in columns])
        if buffer.tell() > 1 << 16:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _cell(value: Cell) -> Cell:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    return value
