"""Word documents, as the plain text that they show."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from app.core.formats.labels import phase_named
from app.core.formats.office import open_archive, unreadable

REDACTED = "[redacted]"

# Insertions count and deletions do not, as if all tracked changes were accepted.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
_BLACKED_OUT = "w:rPr[w:highlight/@w:val='black' or w:shd/@w:fill='000000']"
_HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"


def read_text(data: bytes) -> str:
    """Give a line a paragraph. A heading becomes a `Cue:` line, and a table row a turn."""
    open_archive(data, "a Word")
    try:
        document = docx.Document(io.BytesIO(data))
    except Exception as error:  # python-docx lets the errors of zipfile and lxml through.
        raise unreadable("a Word") from error
    styles = {
        style.get(qn("w:styleId")): style.name_val for style in document.styles.element.style_lst
    }
    return "\n".join(_lines(document.element.body, styles))


def _lines(parent: Any, styles: dict[str, str]) -> Iterator[str]:
    for block in parent:
        if block.tag == qn("w:p"):
            text = _text(block)
            style = (styles.get(block.style) or "").casefold()
            if style.startswith("heading") and text and ":" not in text and not phase_named(text):
                yield f"Cue: {text}"
            elif style not in ("title", "subtitle"):
                yield text
        elif block.tag == qn("w:tr"):
            cells = [
                "\n".join(_lines(cell, styles)).strip() for cell in block.iterchildren(qn("w:tc"))
            ]
            *labels, text = list(filter(None, cells)) or [""]
            if [cell.casefold() for cell in labels[-1:]] != ["speaker"]:
                yield f"{' '.join(labels).rstrip(':')}: {text}" if labels else text
        else:
            yield from _lines(block, styles)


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
