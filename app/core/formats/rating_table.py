"""Find the columns of a table of ratings, and the rows that hold one."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import compress, count
from operator import itemgetter

from app.core.formats import cells, delimited, grid
from app.core.formats.columns import CODE_COLUMNS, RATINGS, recognise
from app.core.formats.labels import squeeze
from app.core.formats.reading import Corrections, Reading
from app.core.formats.text import decode
from app.errors import RecountError

SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt")

NAMING = ("narrative", "interview", "participant")
"""It takes one of these to speak of narratives. A cue or a condition only divides them."""
NARRATIVE = (*NAMING, "sitting", "cue", "condition")
UNIT = ("turn", "start", "end", "unit", "id")
_MAY_BE_BLANK = ("sitting", "cue", "condition", "speaker")
_SHAPE = (
    "; agreement needs a row for each unit and coder, under the headings unit, coder and code, "
    "and not a column or a sheet for each coder"
)


class RatingTable:
    """The rows that hold a rating, a column at a time: that is quick for a million of them."""

    def __init__(self, filename: str, data: bytes, corrections: Corrections) -> None:
        headings, body = _grid(filename, data, corrections)
        self.columns = _choose_columns(headings, corrections)
        grid.check_filled(body)
        self.value = "code" if "code" in self.columns else "score"
        sources = [self.columns[self.value]]
        if self.value == "code" and "code" not in corrections.columns:
            # Counselling data often keeps each speaker's codes in a column of their own.
            sources += [h for h in headings if squeeze(h) in CODE_COLUMNS and h not in sources]
        self.notes = grid.unused(headings, [*self.columns.values(), *sources])

        body = _without_repeated_heading(list(grid.even_rows(body, headings)), headings, sources[0])
        rows = list(map(itemgetter(1), body))
        values, *others = (cells.without_missing(_column(rows, headings, h)) for h in sources)
        for other in others:
            values = [value or fallback for value, fallback in zip(values, other, strict=True)]
        if not any(values):
            raise RecountError(f"it has nothing under “{sources[0]}”")
        if missing := values.count(""):
            self.notes.append(f"Missing ratings (empty or NA), which are left out: {missing:,}.")
        self.numbers = list(map(itemgetter(0), compress(body, values)))
        self.values = list(filter(None, values))
        rows = list(compress(rows, values))
        self.names = {
            name: cells.names(_column(rows, headings, heading), self.notes)
            for name, heading in self.columns.items()
            if name != self.value
        }
        for name, column in self.names.items():
            if "" in column and name not in _MAY_BE_BLANK and (any(column) or name == "coder"):
                raise self.refusal(column.index(""), f"has nothing under “{self.columns[name]}”")

    def refusal(self, index: int, cause: str) -> RecountError:
        return RecountError(f"row {self.numbers[index]} {cause}")

    def filled(self, fields: Sequence[str]) -> list[str]:
        return [name for name in fields if any(self.names.get(name, ()))]

    def keys(self, fields: Sequence[str]) -> Sequence[Hashable]:
        """Give each row a key that it shares with the rows that match it in these fields."""
        columns = [self.names[name] for name in fields]
        if len(columns) == 1:
            return columns[0]
        first_rows: dict[tuple[str, ...], int] = {}  # A number is quicker to look up than a tuple.
        return list(map(first_rows.setdefault, zip(*columns, strict=True), count()))

    def quoted(self, fields: Sequence[str]) -> str:
        return " + ".join(f"“{self.columns[name]}”" for name in fields)


def _grid(filename: str, data: bytes, corrections: Corrections) -> tuple[list[str], grid.Body]:
    # The user's own headings help to find the sheet, the delimiter and the heading.
    chosen = {f: f"{squeeze(h)} {RATINGS.names[f]}" for f, h in corrections.columns.items()}
    layout = replace(RATINGS, names={**RATINGS.names, **chosen})
    if grid.checked_suffix(filename, data, SUFFIXES) == ".xlsx":
        rows = grid.choose_sheet(data, layout, corrections, Reading(filename))
    else:
        text = decode(data, corrections.language)
        rows = list(delimited.read_rows(text, grid.choose_delimiter(text, layout)[0]))
    return grid.split(rows, layout)


def _choose_columns(headings: Sequence[str], corrections: Corrections) -> dict[str, str]:
    if not headings:
        raise RecountError("it is empty")
    chosen = {name for name, heading in corrections.columns.items() if heading}
    columns = grid.corrected(recognise(headings, RATINGS), headings, corrections)
    if "code" in columns and "score" in columns:
        if "score" in chosen and "code" not in chosen:
            del columns["code"]
        elif "code" in chosen or squeeze(columns["code"]) == "code":
            del columns["score"]
        else:  # A "category" may be what was scored, or a score the confidence in it.
            raise RecountError(
                f"it has both “{columns['code']}” and “{columns['score']}”, so choose one with "
                "--column code=… or score=…"
            )
    if {"turn", "unit"} & set(columns) and "id" not in chosen:
        columns.pop("id", None)
    if "unit" in columns or not {"start", "end"} <= set(columns):  # Then they are no offsets.
        columns = {f: h for f, h in columns.items() if f in chosen or f not in ("start", "end")}
    if "coder" not in columns:
        raise grid.no_column("coder", headings, _SHAPE)
    if not {"code", "score"} & set(columns):
        raise grid.no_column("code", headings, "; name one with --column code=… or score=…")
    if not {*NAMING, *UNIT} & set(columns):
        raise grid.no_column("unit", headings, "; name one with --column unit=…")
    return columns


def _column(rows: Sequence[list[str]], headings: Sequence[str], heading: str) -> list[str]:
    return list(map(itemgetter(headings.index(heading)), rows))


def _without_repeated_heading(body: grid.Body, headings: Sequence[str], value: str) -> grid.Body:
    """Each coder's table is often pasted below the last, heading and all."""
    place, heading = headings.index(value), squeeze(value)
    alike = {cell for cell in {row[place] for _, row in body} if squeeze(cell) == heading}
    if not alike:
        return body
    return [r for r in body if r[1][place] not in alike or "coder" not in recognise(r[1], RATINGS)]
