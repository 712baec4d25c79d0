"""Word documents, as the plain text that they show."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from app.core.formats.columns import recognise
from app.core.formats.lines import TIME
from app.core.formats.office import open_archive, unreadable

REDACTED = "[redacted]"

# Insertions count and deletions do not, as if all tracked changes were accepted.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
_BLACKED_OUT = "w:rPr[w:highlight/@w:val='black' or w:shd/@w:fill='000000']"
_HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"


def read_text(data: bytes) -> str:
    """Give a line a paragraph. A heading opens with `# `, and a table's row is a turn."""
    open_archive(data, "a Word")
    try:
        document = docx.Document(io.BytesIO(data))
    except Exception as error:  # python-docx lets the errors of zipfile and lxml through.
        raise unreadable("a Word") from error
    styles = {style.styleId: style.name_val for style in document.styles.element.style_lst}
    return "\n".join(_lines(document.element.body, styles))


def _lines(parent: Any, styles: dict[str, str]) -> Iterator[str]:
    for block in parent:
        if block.tag == qn("w:p"):
            text = _text(block)
            style = (styles.get(block.style) or "").casefold()
            if style not in ("title", "subtitle"):
                yield f"# {text}" if text and style.startswith("heading") else text
        elif block.tag == qn("w:tbl"):
            rows = [
                ["\n".join(_lines(cell, styles)).strip() for cell in row.iterchildren(qn("w:tc"))]
                for row in block.iterchildren(qn("w:tr"))
            ]
            yield from _turns(rows)
        else:
            yield from _lines(block, styles)


def _turns(rows: list[list[str]]) -> Iterator[str]:
    """Read a table of speakers and their words, without line numbers, times and notes."""
    columns = recognise(rows[0]) if rows else {}
    if {"speaker", "text"} <= set(columns):
        places = [rows[0].index(columns[field]) for field in ("speaker", "text")]
        rows = [[row[p] for p in places] if len(row) > max(places) else row for row in rows[1:]]
    for row in rows:
        cells = list(filter(None, row))
        while len(cells) > 1 and re.fullmatch(rf"\d+\.?|{TIME}", cells[0]):
            cells.pop(0)
        if len(cells) > 1 and len(cells[0]) <= 40:
            cells[0] = cells[0].rstrip(":") + ":"
        yield " ".join(cells)


def _text(paragraph: Any) -> str:
    parts: list[str] = []
    for run in paragraph.xpath(_RUNS):
        formatted = run.rPr is not None
        if formatted and run.xpath(_BLACKED_OUT):
            if parts[-1:] != [REDACTED]:
                parts.append(REDACTED)
        elif not (formatted and run.xpath(_HIDDEN)):
            parts.append(run.text)
    return "".join(parts).strip()
