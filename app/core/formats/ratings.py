"""Read a table with a row for each unit and coder, to work out agreement from."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from app.core.formats import cells
from app.core.formats.rating_table import NAMING, NARRATIVE, UNIT, RatingTable
from app.core.formats.reading import Corrections, few
from app.errors import RecountError

MOST_CODES = 500

_PLACEHOLDER = re.compile(r"(?i)-9+|9{2,4}|missing|\?|#[a-z/0]+[?!]")


@dataclass
class Ratings:
    """Each list has an entry for every unit, or is empty if the table does not tell."""

    codes: list[dict[str, tuple[str, ...]]] = field(default_factory=list)
    scores: list[dict[str, float]] = field(default_factory=list)
    narratives: list[Hashable] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_ratings(filename: str, data: bytes, corrections: Corrections) -> Ratings:
    try:
        return _ratings(RatingTable(filename, data, corrections))
    except RecountError as error:
        raise RecountError(f"{filename} cannot be read: {error}.") from error


def _ratings(table: RatingTable) -> Ratings:
    ratings, coders = Ratings(notes=table.notes), table.names["coder"]
    if len(set(coders)) < 2:
        raise RecountError(f"it has only one coder, “{coders[0][:40]}”, and agreement needs two")
    fields, keys = _units(table)
    if table.value == "score" or len(set(table.values)) > MOST_CODES:
        ratings.scores = _scores(table, keys)
    else:
        codes = cells.codes(table.values, table.notes)
        ratings.codes = _codes(table, keys, codes)
        ratings.scores = _codes_as_scores(ratings.codes, set(codes), table.notes)
    if doubtful := sorted(filter(_PLACEHOLDER.fullmatch, set(table.values))):
        table.notes.append(
            f"Counted as ratings, so empty the cells if they are not: {few(doubtful)}."
        )

    sizes = list(map(len, ratings.codes or ratings.scores))
    if max(sizes) < 2:
        raise RecountError(
            f"no unit has two coders, with units told apart by {table.quoted(fields)}"
            + f"; --column {fields[0]}= would ignore the first" * (len(fields) > 1)
        )
    if fields != ["unit"]:
        table.notes.append(f"Units are told apart by {table.quoted(fields)}.")
    if alone := sizes.count(1):
        table.notes.append(
            f"Units with only one coder, which are in no kappa or ICC of units: {alone:,}."
        )
    if table.filled(NAMING) and set(fields) & set(UNIT):
        narratives = table.keys(table.filled(NARRATIVE))
        ratings.narratives = list(dict(zip(keys, narratives, strict=True)).values())
    if table.filled(["speaker"]):
        ratings.speakers = _speakers(table, keys)
    return ratings


def _units(table: RatingTable) -> tuple[list[str], Sequence[Hashable]]:
    """Give the fields that name a unit, and each row's unit: its narrative, if nothing finer."""
    fields = table.filled((*NARRATIVE, *UNIT))
    if not fields:
        raise table.refusal(0, "names no unit")
    if "id" in fields[1:] and len(set(table.names["id"])) == len(table.values):
        fields.remove("id")  # It numbers the rows.
    keys, speakers = table.keys(fields), table.names.get("speaker", [""])
    if all(speakers) and len(set(zip(keys, speakers, strict=True))) > len(set(keys)):
        rated = len(set(table.keys([*fields, "coder"])))
        if len(set(table.keys([*fields, "coder", "speaker"]))) > rated:
            fields.append("speaker")  # Each speaker's units are numbered apart.
            keys = table.keys(fields)
    return fields, keys


def _speakers(table: RatingTable, keys: Sequence[Hashable]) -> list[str]:
    speakers = dict.fromkeys(keys, "")
    for index, (key, speaker) in enumerate(zip(keys, table.names["speaker"], strict=True)):
        if speaker and speaker != speakers[key]:
            if speakers[key]:
                raise table.refusal(
                    index, f"gives “{speaker[:40]}” a unit that was “{speakers[key][:40]}”'s above"
                )
            speakers[key] = speaker
    return list(speakers.values())


def _codes(
    table: RatingTable, keys: Sequence[Hashable], codes: Sequence[str]
) -> list[dict[str, tuple[str, ...]]]:
    units: dict[Hashable, dict[str, tuple[str, ...]]] = defaultdict(dict)
    alone = {code: (code,) for code in set(codes)}
    stacks: dict[tuple[Hashable, str], list[str]] = {}
    for key, coder, code in zip(keys, table.names["coder"], codes, strict=True):
        unit = units[key]
        if coder in unit:
            stacks.setdefault((key, coder), [*unit[coder]]).append(code)
        else:
            unit[coder] = alone[code]
    for (key, coder), stack in stacks.items():
        units[key][coder] = tuple(stack)

    if stacked := sum(len(set(stack)) > 1 for stack in stacks.values()):
        table.notes.append(
            f"Stacked tags (different codes from one coder on one unit): {stacked:,}. "
            "Coders agree on such a unit only if they gave all the same codes."
        )
    if repeats := sum(len(stack) - len(set(stack)) for stack in stacks.values()):
        table.notes.append(
            f"Rows that repeat a unit, coder and code: {repeats:,}. "
            "They change no kappa, but count in a narrative's totals."
        )
    if lists := sorted(code for code in alone if _lists_codes(code, alone)):
        table.notes.append(
            f"Read as one code each, as stacked codes need a row each: {few(lists)}."
        )
    return list(units.values())


def _lists_codes(code: str, codes: Collection[str]) -> bool:
    parts = re.split(r"\s*[;,|/ ]\s*", code)
    return len(parts) > 1 and all(part in codes for part in parts)


def _codes_as_scores(
    units: Sequence[Mapping[str, Sequence[str]]], codes: Collection[str], notes: list[str]
) -> list[dict[str, float]]:
    values = cells.numbers(codes)
    if len(values) < len(codes):
        if len(values) > len(codes) / 2:
            others = sorted(code[:40] for code in codes if code not in values)
            notes.append(f"The codes get no ICC, as these are not numbers: {few(others)}.")
        return []
    if doubtful := cells.ambiguous(codes):
        notes.append(f"The codes get no ICC, as “{min(doubtful)}” may or may not be thousands.")
        return []
    if any(len(set(stack)) > 1 for unit in units for stack in unit.values()):
        notes.append("The codes get no ICC, as a coder gave one unit several.")
        return []
    notes.append("The codes are all numbers. Their ICCs mean something only if they are amounts.")
    return [{coder: values[stack[0]] for coder, stack in unit.items()} for unit in units]


def _scores(table: RatingTable, keys: Sequence[Hashable]) -> list[dict[str, float]]:
    written = set(table.values)
    values = cells.numbers(written)
    if table.value == "code" and len(values) < len(written) / 2:
        raise RecountError(
            f"{table.quoted(['code'])} holds {len(written):,} different values, "
            f"and at most {MOST_CODES} can be codes"
        )
    for bad, cause in (
        (written - set(values), "which is not a number"),
        (cells.ambiguous(values), "which may be thousands or a decimal; drop the mark or add a 0"),
    ):
        if bad:
            index = next(index for index, value in enumerate(table.values) if value in bad)
            raise table.refusal(
                index, f"has “{' '.join(table.values[index].split())[:40]}”, {cause}"
            )
    units: dict[Hashable, dict[str, float]] = defaultdict(dict)
    scores = map(values.__getitem__, table.values)
    for index, (key, coder, score) in enumerate(
        zip(keys, table.names["coder"], scores, strict=True)
    ):
        if units[key].setdefault(coder, score) != score:
            raise table.refusal(index, f"has a second score from “{coder[:40]}” for one unit")
    return list(units.values())
