"""Read any file that Recount knows. The pages and the command line both come here."""

import re
from pathlib import PurePath

from app.core.formats import delimited
from app.core.formats.checks import check
from app.core.formats.columns import HEADING_WITHIN_ROWS, find_heading, recognise
from app.core.formats.document import read_document
from app.core.formats.reading import MAX_FILE_BYTES, Corrections, Reading
from app.core.formats.speakers import assign_roles
from app.core.formats.table import read_table
from app.core.formats.text import decode
from app.core.transcript import Narrative, one_line
from app.errors import RecountError

SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt", ".docx")
LONGEST = {"participant": 200, "interview": 200, "sitting": 200, "condition": 200, "cue": 2000}


def read_file(filename: str, data: bytes, corrections: Corrections) -> Reading:
    """Read a file. If that fails, the reading has a `problem` and no narratives."""
    reading = Reading(filename)
    try:
        _read(data, corrections, reading)
        if not any(narrative.turns for narrative in reading.narratives):
            raise RecountError("it holds no text")
        for narrative in reading.narratives:
            _complete(narrative, corrections)
        reading.speakers = assign_roles(reading.narratives, corrections.roles)
        check(reading)
    except RecountError as error:
        reading.narratives = []
        reading.problem = f"{filename} cannot be read: {error}."
    return reading


def _read(data: bytes, corrections: Corrections, reading: Reading) -> None:
    suffix = PurePath(reading.filename).suffix.lower()
    if suffix not in SUFFIXES:
        raise RecountError(f"its name does not end in one of {', '.join(SUFFIXES)}")
    if len(data) > MAX_FILE_BYTES:
        raise RecountError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
    if not data:
        raise RecountError("it is empty")
    about = _from_name(reading.filename, corrections)

    if suffix == ".xlsx":
        read_table(_sheet(data, corrections, reading), about, corrections, reading)
        return
    if suffix == ".docx":
        from app.core.formats.word import read_text  # Slow to import, like the spreadsheets.

        text = read_text(data)
    else:
        text = decode(data, corrections.language)
        delimiter, fields = _delimiter(text)
        if suffix != ".txt" or fields > 1:  # Excel saves tables as .txt too.
            rows = list(delimited.read_rows(text, delimiter))
            read_table(rows, about, corrections, reading)
            return
    read_document(text, about, corrections.not_speakers, reading)


def _from_name(filename: str, corrections: Corrections) -> dict[str, str]:
    if corrections.names is None:
        return {"participant": ""}
    fields = corrections.names.split("_")
    stem = one_line(PurePath(filename).stem)
    # Underscores come first, so that "P-07_beach" keeps its hyphen.
    separator = "_+" if stem.count("_") >= len(fields) - 1 else "[_ -]+"
    parts = re.split(separator, stem, maxsplit=len(fields) - 1) if len(fields) > 1 else [stem]
    return dict(zip(fields, map(str.strip, parts), strict=False))


def _delimiter(text: str) -> tuple[str, int]:
    """Choose the delimiter that reveals the most known headings, and give their number."""

    def rank(delimiter: str) -> tuple[int, int]:
        rows = delimited.opening_rows(text, delimiter, HEADING_WITHIN_ROWS)
        index, fields = find_heading(rows)
        if "text" in recognise(rows[index]):
            return fields, len(rows[index])
        return min(fields, 1), len(rows[0])

    best = max(delimited.DELIMITERS, key=rank)
    return best, rank(best)[0]


def _sheet(data: bytes, corrections: Corrections, reading: Reading) -> list[list[str]]:
    from app.core.formats.spreadsheet import read_sheets

    sheets = read_sheets(data)
    reading.sheets = list(sheets)
    if not sheets:
        raise RecountError("it is empty")
    if corrections.sheet and corrections.sheet not in sheets:
        raise RecountError(f"it has no sheet “{corrections.sheet}”")
    with_text = [
        name for name, rows in sheets.items() if "text" in recognise(rows[find_heading(rows)[0]])
    ]
    if len(with_text) > 1 and not corrections.sheet:
        raise RecountError(f"several sheets hold text ({', '.join(with_text)}), so choose one")
    reading.sheet = corrections.sheet or (with_text or reading.sheets)[0]
    return sheets[reading.sheet]


def _complete(narrative: Narrative, corrections: Corrections) -> None:
    for field, value in corrections.about.items():
        setattr(narrative, field, one_line(value))
    narrative.participant = narrative.participant or narrative.interview
    if not narrative.participant:
        raise RecountError("it names no participant")
    narrative.interview = narrative.interview or narrative.usual_interview
    for field, longest in LONGEST.items():
        if len(value := getattr(narrative, field)) > longest:
            raise RecountError(f"the {field} “{value[:30]}…” is over {longest} characters long")
