"""Read a table with a row a narrative, or a row a turn."""

from collections.abc import Iterator, Mapping, Sequence

from app.core.formats import dialogue, grid
from app.core.formats.columns import CODE_COLUMNS, TRANSCRIPTS, recognise
from app.core.formats.labels import phase_named, role_named, squeeze
from app.core.formats.lines import lines_of, seconds
from app.core.formats.reading import Corrections, Reading
from app.core.formats.spellings import plain
from app.core.transcript import Narrative, Phase, Role, Turn, normalise, one_line
from app.errors import RecountError

_ABOUT = ("participant", "interview", "sitting", "cue", "condition")
_NO_CODE = ("", "n/a", "na")


def read_table(
    rows: Sequence[list[str]], about: Mapping[str, str], corrections: Corrections, reading: Reading
) -> None:
    """Fill in the reading. `about` names the participant if no column does."""
    reading.headings, body = grid.split(rows, TRANSCRIPTS)
    reading.columns = columns = _choose_columns(reading.headings, body, corrections)
    grid.check_filled(body)

    named = {"participant", "interview"} & {*columns, *corrections.about}
    if "text" not in columns:
        raise grid.no_column("text", reading.headings)
    if (
        not named
        and not {"speaker", "role"} & set(columns)
        and len(reading.headings) > len(columns)
    ):
        raise grid.no_column("participant", reading.headings)
    if {"participant", "interview"} & set(columns):
        about = {}

    builder = _Builder(columns, corrections)
    for number, cells, codes in _records(body, reading.headings, columns):
        try:
            builder.add({**about, **cells}, codes)
        except RecountError as error:
            raise RecountError(f"row {number} {error}") from None
    reading.narratives = builder.narratives
    reading.notes += grid.unused(reading.headings, columns.values())


def _choose_columns(
    headings: list[str], body: grid.Body, corrections: Corrections
) -> dict[str, str]:
    columns = recognise(headings)
    if "speaker" in columns and squeeze(columns.get("participant", "")) == "id":
        place = headings.index(columns["participant"])
        if len({tuple(row[place : place + 1]) for _, row in body}) == len(body):
            del columns["participant"]  # It numbers the rows.
    return grid.corrected(columns, headings, corrections)


def _records(
    body: grid.Body, headings: list[str], columns: Mapping[str, str]
) -> Iterator[tuple[int, dict[str, str], list[str]]]:
    """Give each row's number, its cells by field, and its codes."""
    places = {field: headings.index(name) for field, name in columns.items()}
    coded = [
        place
        for place, name in enumerate(headings)
        if "code" in places and (place == places["code"] or squeeze(name) in CODE_COLUMNS)
    ]
    names: dict[str, str] = {}
    for number, row in grid.even_rows(body, headings):
        if squeeze(row[places["text"]][:50]) == squeeze(columns["text"]) and (
            len(recognise(row)) > 1
        ):
            continue  # The heading again, where two tables were joined.
        cells = {}
        for field, place in places.items():
            cell = row[place]
            if field != "text" and cell not in names:
                names[cell] = one_line(cell)
            cells[field] = normalise(cell) if field == "text" else names[cell]
        codes = [row[place].strip() for place in coded]
        yield number, cells, [code for code in codes if code.casefold() not in _NO_CODE]


class _Builder:
    """Gathers rows into narratives."""

    def __init__(self, columns: Mapping[str, str], corrections: Corrections) -> None:
        self.narratives: list[Narrative] = []
        self._columns = columns
        self._corrections = corrections
        self._by_turn = bool({"speaker", "role"} & set(columns))
        self._rows_join = self._by_turn or bool({"phase", "turn"} & set(columns))
        self._open: dict[tuple[str, ...], tuple[Narrative, dict[str, Turn]]] = {}
        self._above: dict[str, str] = {}

    def add(self, cells: dict[str, str], codes: list[str]) -> None:
        if self._by_turn and not cells["text"]:
            return
        self._check(cells)
        if self._rows_join:
            self._fill_down(cells)
        names = [cells.get(field, "") for field in _ABOUT]
        key = tuple(map(plain, names))
        turns = self._turns(cells)
        number = cells.get("turn", "")
        narrative, numbered = self._open.get(key, (None, {}))
        earlier = numbered.get(number)
        repeated = bool(turns and earlier and earlier.speaker == turns[0].speaker)
        if repeated and earlier and earlier.text == turns[0].text:
            turns = [earlier]  # The same turn again, for another coder or code.
        else:
            # Other words under a number that was used mean that a new narrative has begun.
            if narrative is None or not self._rows_join or repeated:
                narrative, numbered = self._open[key] = Narrative(*names), {}  # type: ignore[arg-type]
                narrative.interviewer = cells.get("interviewer", "")
                self.narratives.append(narrative)
            narrative.turns += turns
            if number and turns:
                numbered[number] = turns[0]
        for turn in turns[:1]:
            turn.codes += [(code, cells.get("coder", "")) for code in codes]

    def _check(self, cells: Mapping[str, str]) -> None:
        who = "participant" if "participant" in self._columns else "interview"
        if who in self._columns and not cells[who] and "participant" not in self._corrections.about:
            raise RecountError(f"has nothing under “{self._columns[who]}”")
        if cells.get("phase") and not phase_named(cells["phase"]):
            raise RecountError(
                f"has the phase “{cells['phase'][:40]}”, "
                "which is not free recall, general probe or specific probe"
            )
        if cells.get("role") and not role_named(cells["role"]) and "speaker" in cells:
            raise RecountError(
                f"has the role “{cells['role'][:40]}”, which is not participant or interviewer"
            )
        if self._by_turn and not (cells.get("speaker") or cells.get("role")):
            raise RecountError("has text but no speaker")

    def _fill_down(self, cells: dict[str, str]) -> None:
        """A cue or phase written only on the row where it begins holds for the rows below."""
        for field in (*_ABOUT, "phase"):
            if not cells.get(field) and self._above.get(field):
                cells[field] = self._above[field]
            elif plain(cells.get(field, "")) != plain(self._above.get(field, "")):
                break
        self._above = cells

    def _turns(self, cells: Mapping[str, str]) -> list[Turn]:
        text = cells["text"]
        speaker = cells.get("speaker", cells.get("role", ""))
        role = role_named(cells.get("role", ""))
        turn = Turn(speaker, role or Role.PARTICIPANT, text, role_stated=bool(role))
        turns = [turn] if text else []
        if not self._by_turn and (":" in text or "\n" in text):
            # A whole exchange pasted into one cell.
            lines = lines_of(text)
            labels = dialogue.speaker_labels(lines, self._corrections.not_speakers)
            turns = dialogue.read_turns(lines, labels if any(map(role_named, labels)) else ())
            if len(turns) == 1 and not turns[0].speaker and turns[0].phase is Phase.FREE_RECALL:
                turns[0].text = text
        for turn in turns:
            turn.phase = phase_named(cells.get("phase", "")) or turn.phase
            if "time" in cells:
                turn.start_seconds = seconds(cells["time"])
        return turns
