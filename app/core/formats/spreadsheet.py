"""Excel workbooks."""

from datetime import datetime, time

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from app.core.formats.office import open_archive, unreadable


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Give the rows of each visible sheet that has any."""
    try:
        workbook = CalamineWorkbook.from_filelike(open_archive(data, "an Excel"))
        sheets = {
            sheet.name: _rows(workbook.get_sheet_by_name(sheet.name))
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise unreadable("an Excel") from error
    return {name: rows for name, rows in sheets.items() if rows}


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
