"""Read any file that Recount knows. The pages and the command line both come here."""

import re
from pathlib import PurePath

from app.core.formats import delimited, grid
from app.core.formats.checks import check
from app.core.formats.columns import TRANSCRIPTS
from app.core.formats.document import read_document
from app.core.formats.reading import Corrections, Reading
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
    suffix = grid.checked_suffix(reading.filename, data, SUFFIXES)
    about = _from_name(reading.filename, corrections)

    if suffix == ".xlsx":
        rows = grid.choose_sheet(data, TRANSCRIPTS, corrections, reading)
        read_table(rows, about, corrections, reading)
        return
    if suffix == ".docx":
        from app.core.formats.word import read_text  # Slow to import, like the spreadsheets.

        text = read_text(data)
    else:
        text = decode(data, corrections.language)
        delimiter, fields = grid.choose_delimiter(text, TRANSCRIPTS)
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
