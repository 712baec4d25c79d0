"""`recount score`."""

import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import track

from app.core import score_tables
from app.core.codebook import BuiltIn, Unit, built_in
from app.core.formats.delimited import Row
from app.core.language.segmenting import clauses, whole_turns
from app.core.models.cards import starter_card
from app.core.models.starters import load_starter
from app.core.score_tables import Scored
from app.core.totals import Measures
from app.core.transcript import Language, Narrative, Segment
from app.errors import RecountError

_ROWS = {
    "narrative": score_tables.narrative_rows,
    "participant": score_tables.participant_rows,
    "phase": score_tables.phase_rows,
}


def score_table(
    narratives: Sequence[tuple[Path, Narrative]],
    starter: BuiltIn,
    by: str,
    language: Language,
    pipeline: str | None,
    threads: int | None,
) -> tuple[list[str], list[Row]]:
    card = starter_card(starter, language)
    if card is None:
        raise RecountError(
            f"{narratives[0][0].name} cannot be scored: "
            f"there is no {starter} model for {language.name.title()}."
        )
    codebook = built_in(starter)
    # Totals do not depend on where clauses end, so only a table of clauses needs the parser.
    parser = None
    if by == "segment" and codebook.unit is Unit.CLAUSE:
        from app.runtime import pipelines

        parser = pipelines.load(language, pipeline)
    model = load_starter(starter, language)

    def score(path: Path, narrative: Narrative, segments: list[Segment]) -> Scored:
        try:
            return Scored(narrative, model.predict(narrative, segments))
        except RecountError as error:
            raise RecountError(
                f"{path.name} cannot be scored: in {narrative.title}, {error}."
            ) from error

    pool = ThreadPoolExecutor(threads or min(8, os.cpu_count() or 1))
    try:
        cut = [clauses(parser, n.turns) if parser else whole_turns(n.turns) for _, n in narratives]
        scored = list(
            track(
                pool.map(score, *zip(*narratives, strict=True), cut),
                description="Scoring",
                total=len(narratives),
                console=Console(stderr=True),
                transient=True,
                disable=not sys.stderr.isatty(),
            )
        )
    finally:
        pool.shutdown(cancel_futures=True)

    if by == "segment":
        prefix = "p_" if codebook.unit is Unit.TURN else "expected_"
        columns = [*score_tables.SEGMENT_COLUMNS, *(prefix + c for c in card.codes), "phase"]
        return columns, list(score_tables.segment_rows(scored, prefix))
    predictable = tuple(code for code in codebook.codes if code.starter_codes)
    measures = Measures.predicted(replace(codebook, codes=predictable), card)
    rows = list(_ROWS[by](scored, measures))
    # Only a table by phase can be empty: a narrative with no text has no phase.
    return list(rows[0]) if rows else score_tables.phase_columns(measures), rows
