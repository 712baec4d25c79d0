"""Read the files that a command names, and write its table or report."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from app.core.formats import delimited
from app.core.formats.delimited import Row
from app.core.formats.files import read_file
from app.core.formats.reading import MAX_FILE_BYTES, Corrections, Reading
from app.core.formats.spellings import Spellings
from app.core.transcript import POOLING_FIELDS, Narrative
from app.errors import RecountError

TURN_COLUMNS = (
    "interview", "participant", "cue", "turn", "speaker", "role", "text",
    "phase", "sitting", "condition",
)  # fmt: skip
TAG_COLUMNS = ("interview", "cue", "turn", "start", "end", "text", "code", "coder", "participant")


def read_narratives(
    paths: Sequence[Path], corrections: Corrections
) -> list[tuple[Path, Narrative]]:
    """Read every file, or refuse with a sentence for each one that is bad."""
    readings = {path: _read(path, corrections) for path in paths}
    if problems := [reading.problem for reading in readings.values() if reading.problem]:
        raise RecountError("\n".join(problems))
    spellings = Spellings(dict.fromkeys(POOLING_FIELDS, ()))
    found, notes = [], []
    seen: dict[tuple[str, ...], Path] = {}
    for path, reading in readings.items():
        remarks = reading.warnings + reading.notes + spellings.unify(reading.narratives)
        notes += [f"{path.name}: {remark}" for remark in remarks]
        for narrative in reading.narratives:
            first = seen.setdefault((*map(str.casefold, narrative.key), narrative.digest), path)
            if first == path:
                found.append((path, narrative))
            else:
                notes.append(f"{path.name}: {narrative.title} is in {first.name} too; read once.")
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return found


def _read(path: Path, corrections: Corrections) -> Reading:
    try:
        return read_file(path.name, read_bytes(path), corrections)
    except RecountError as error:
        return Reading(path.name, problem=str(error))


def read_bytes(path: Path) -> bytes:
    """Read no more of a file than shows that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise RecountError(f"{path} cannot be opened: {error.strerror}.") from error


def turn_rows(narratives: Iterable[Narrative]) -> Iterator[Row]:
    for narrative in narratives:
        for number, turn in enumerate(narrative.turns, 1):
            yield {**vars(narrative), **vars(turn), "turn": number}


def tag_rows(narratives: Iterable[Narrative]) -> Iterator[Row]:
    for narrative in narratives:
        for number, turn in enumerate(narrative.turns, 1):
            span: Row = {"turn": number, "start": 0, "end": len(turn.text), "text": turn.text}
            for code, coder in turn.codes:
                yield {**vars(narrative), **span, "code": code, "coder": coder}


def check_output(output: Path | None, inputs: Sequence[Path], holds: str = "CSV") -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if output is None:
        return
    if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise RecountError(f"{output} is one of the inputs, and would be overwritten.")
    if output.suffix.lower() in (".xlsx", ".xls", ".docx"):
        raise RecountError(f"{output} would hold {holds}, so end its name in .{holds.lower()}.")
    if not output.parent.is_dir():
        raise RecountError(f"{output} cannot be written: its folder does not exist.")


def write_table(columns: Sequence[str], rows: Iterable[Row], output: Path | None) -> None:
    _write(delimited.write(columns, rows), output, "utf-8-sig")


def write_report(report: Mapping[str, object], output: Path | None) -> None:
    text = json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False)
    _write([text, "\n"], output, "utf-8")


def _write(chunks: Iterable[str], output: Path | None, encoding: str) -> None:
    if output is None:
        sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.buffer.flush()
        return
    try:
        with output.open("w", encoding=encoding, newline="") as file:
            file.writelines(chunks)
    except OSError as error:
        raise RecountError(f"{output} cannot be written: {error.strerror}.") from error
