"""Find the heading, the rows and the columns of any table, whatever it holds."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePath

from app.core.formats import delimited
from app.core.formats.columns import HEADING_WITHIN_ROWS, Layout, find_heading, recognise
from app.core.formats.labels import squeeze
from app.core.formats.reading import MAX_FILE_BYTES, Corrections, Reading
from app.core.transcript import one_line
from app.errors import RecountError

Body = Sequence[tuple[int, list[str]]]
"""The rows below the heading that are not blank, numbered as a spreadsheet shows them."""


def checked_suffix(filename: str, data: bytes, suffixes: Sequence[str]) -> str:
    suffix = PurePath(filename).suffix.lower()
    if suffix not in suffixes:
        raise RecountError(f"its name does not end in one of {', '.join(suffixes)}")
    if len(data) > MAX_FILE_BYTES:
        raise RecountError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
    if not data:
        raise RecountError("it is empty")
    return suffix


def choose_delimiter(text: str, layout: Layout) -> tuple[str, int]:
    """Choose the delimiter that reveals the most known headings, and give their number."""

    def rank(delimiter: str) -> tuple[int, int]:
        rows = delimited.opening_rows(text, delimiter, HEADING_WITHIN_ROWS)
        index, fields = find_heading(rows, layout)
        if layout.mark in recognise(rows[index], layout):
            return fields, len(rows[index])
        return min(fields, 1), len(rows[0])

    best = max(delimited.DELIMITERS, key=rank)
    return best, rank(best)[0]


def choose_sheet(
    data: bytes, layout: Layout, corrections: Corrections, reading: Reading
) -> list[list[str]]:
    from app.core.formats.spreadsheet import read_sheets  # Slow to import.

    sheets = read_sheets(data)
    reading.sheets = list(sheets)
    if not sheets:
        raise RecountError("it is empty")
    if corrections.sheet and corrections.sheet not in sheets:
        raise RecountError(f"it has no sheet “{corrections.sheet}”")
    fitting = [
        name
        for name, rows in sheets.items()
        if layout.mark in recognise(rows[find_heading(rows, layout)[0]], layout)
    ]
    if len(fitting) > 1 and not corrections.sheet:
        raise RecountError(
            f"several sheets hold {layout.holds} ({', '.join(fitting)}), so choose one"
        )
    reading.sheet = corrections.sheet or (fitting or reading.sheets)[0]
    return sheets[reading.sheet]


def split(rows: Sequence[list[str]], layout: Layout) -> tuple[list[str], Body]:
    """Give the headings, no two alike, and what stands below them."""
    top, _ = find_heading(rows, layout)
    names = [one_line(cell) for cell in (rows[top] if rows else [])]
    while names and not names[-1]:
        names.pop()
    uses = Counter(map(squeeze, names))
    headings = [
        name if name and uses[squeeze(name)] == 1 else f"{name} (column {number})".strip()
        for number, name in enumerate(names, 1)
    ]
    return headings, [row for row in enumerate(rows[top + 1 :], top + 2) if "".join(row[1]).strip()]


def check_filled(body: Body) -> None:
    if not body:
        raise RecountError("it has no rows below its heading")


def corrected(
    columns: Mapping[str, str], headings: Sequence[str], corrections: Corrections
) -> dict[str, str]:
    """Put the user's choice of columns over those that were recognised."""
    chosen = set(corrections.columns.values())
    if missing := chosen - {"", *headings}:
        raise RecountError(f"it has no column “{min(missing)}”")
    columns = {field: name for field, name in columns.items() if name not in chosen}
    return {field: name for field, name in (columns | corrections.columns).items() if name}


def even_rows(body: Body, headings: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Give every row a cell for each heading."""
    width = len(headings)
    for numbered in body:
        number, row = numbered
        if len(row) == width:
            yield numbered
        elif "".join(row[width:]).strip():
            raise RecountError(
                f"row {number} has more cells than the heading; "
                "text that holds the separator needs quotation marks around it"
            )
        else:
            yield number, row + [""] * (width - len(row))


def no_column(field: str, headings: Sequence[str], advice: str = "") -> RecountError:
    return RecountError(f"no column is called “{field}” (it has {_listed(headings)}){advice}")


def unused(headings: Sequence[str], used: Collection[str]) -> list[str]:
    """Give a note on the columns that were passed over, if any were."""
    names = [heading for heading in headings if heading not in used]
    return [f"Columns not used: {_listed(names)}."] if names else []


def _listed(headings: Sequence[str]) -> str:
    return ", ".join(heading[:40] for heading in headings[:15]) + ", …" * (len(headings) > 15)
