"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from datetime import datetime, time

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from app.core.formats.office import open_archive, unreadable
from app.errors import RecountError

MAX_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Give the rows of each visible sheet that has any."""
    try:
        _check_extent(open_archive(data, "an Excel"))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise unreadable("an Excel") from error
    return {name: rows for name, rows in sheets.items() if rows}


def _check_extent(archive: zipfile.ZipFile) -> None:
    """Sheets are loaded as rectangles, so one stray value far away would exhaust the memory."""
    for name in archive.namelist():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
            last_row = max(int(row) for _, row in cells)
            last_column = max({column for column, _ in cells}, key=lambda c: (len(c), c))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(last_column[::-1]))
            if width * last_row > MAX_CELLS:
                raise RecountError(
                    f"a sheet reaches to {last_column.decode()}{last_row}, "
                    f"which is more than {MAX_CELLS:,} cells"
                )


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    rows = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
    # An id merged down several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and len(rows[top][left]) <= 100:
                row[left] = rows[top][left]
    return rows


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
