"""The `recount` command. Heavy imports wait inside the commands, so that `--help` is quick."""

import sys
from collections.abc import Collection
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.core.codebook import BuiltIn
from app.core.formats.columns import FIELDS, RATINGS
from app.core.formats.reading import Corrections, NameLayout
from app.core.transcript import Language, Role
from app.errors import RecountError

cli = typer.Typer(
    help="Code interview transcripts, pre-score them and export the results.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


class By(StrEnum):
    NARRATIVE = "narrative"
    PARTICIPANT = "participant"
    PHASE = "phase"
    SEGMENT = "segment"


Files = Annotated[list[Path], typer.Argument(help="CSV, TSV, xlsx, text or Word files.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write the CSV to this file.")]
Spoken = Annotated[Language, typer.Option(help="The language of the interviews.")]
Pipeline = Annotated[str | None, typer.Option(help="A spaCy pipeline's name or folder.")]
Threads = Annotated[int | None, typer.Option(min=1, help="By default one a core, up to 8.")]
Names = Annotated[NameLayout, typer.Option(help="What the parts of a file's name stand for.")]
Sheet = Annotated[str, typer.Option(help="The sheet to read in a workbook.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=HEADING", help="Name a column, as in text=Antwort."),
]
Interviewers = Annotated[
    list[str] | None, typer.Option("--interviewer", help="A speaker who is an interviewer.")
]
Participants = Annotated[
    list[str] | None, typer.Option("--participant", help="A speaker who is the participant.")
]


def _headings(columns: list[str] | None, fields: Collection[str]) -> dict[str, str]:
    chosen = {}
    for column in columns or ():
        field, equals, heading = column.partition("=")
        if not equals or field not in fields:
            raise RecountError(f"--column takes FIELD=HEADING, with one of {', '.join(fields)}.")
        chosen[field] = heading
    return chosen


def _corrections(
    language: Language,
    names: NameLayout,
    sheet: str,
    columns: list[str] | None,
    interviewers: list[str] | None,
    participants: list[str] | None,
) -> Corrections:
    roles = dict.fromkeys(interviewers or (), Role.INTERVIEWER)
    roles |= dict.fromkeys(participants or (), Role.PARTICIPANT)
    return Corrections(language, names, sheet, _headings(columns, FIELDS), roles)


@cli.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add two fictional studies.")] = False,
    worker: Annotated[bool, typer.Option(help="Whether to start a worker too.")] = True,
) -> None:
    """Run the app, its database and a worker, until Ctrl-C."""
    from app.commands.serve import serve

    serve(host, port, demo=demo, with_worker=worker)


@cli.command()
def worker(attached: Annotated[bool, typer.Option("--attached", hidden=True)] = False) -> None:
    """Segment and score uploads. Run several to go faster."""
    from app.commands.worker import work

    work(attached=attached)


@cli.command()
def reset_password(username: str) -> None:
    """Print a link with which someone sets a new password."""
    from app.commands.serve import print_reset_link

    print_reset_link(username)


@cli.command()
def fetch_pipelines() -> None:
    """Install the spaCy pipelines now, for a machine that will be offline."""
    from app.runtime import pipelines

    for language in Language:
        pipelines.locate(language)


@cli.command()
def read(
    files: Files,
    tags: Annotated[bool, typer.Option("--tags", help="Give a row a tag instead.")] = False,
    output: Output = None,
    language: Spoken = Language.ENGLISH,
    names: Names = NameLayout.PARTICIPANT,
    sheet: Sheet = "",
    column: Columns = None,
    interviewer: Interviewers = None,
    participant: Participants = None,
) -> None:
    """Show what an import would understand, a row a turn."""
    from app.commands import tables

    tables.check_output(output, files)
    corrections = _corrections(language, names, sheet, column, interviewer, participant)
    narratives = [narrative for _, narrative in tables.read_narratives(files, corrections)]
    if tags:
        tables.write_table(tables.TAG_COLUMNS, tables.tag_rows(narratives), output)
    else:
        tables.write_table(tables.TURN_COLUMNS, tables.turn_rows(narratives), output)


@cli.command()
def score(
    files: Files,
    codebook: Annotated[BuiltIn, typer.Option(help="The codes.")] = BuiltIn.AUTOBIOGRAPHICAL,
    by: Annotated[By, typer.Option(help="What a row stands for.")] = By.NARRATIVE,
    output: Output = None,
    language: Spoken = Language.ENGLISH,
    pipeline: Pipeline = None,
    threads: Threads = None,
    names: Names = NameLayout.PARTICIPANT,
    sheet: Sheet = "",
    column: Columns = None,
    interviewer: Interviewers = None,
    participant: Participants = None,
) -> None:
    """Score transcripts with a starter model."""
    from app.commands import tables
    from app.commands.score import score_table

    tables.check_output(output, files)
    corrections = _corrections(language, names, sheet, column, interviewer, participant)
    narratives = tables.read_narratives(files, corrections)
    tables.write_table(*score_table(narratives, codebook, by, language, pipeline, threads), output)


@cli.command()
def agreement(
    table: Annotated[Path, typer.Argument(help="CSV, TSV or xlsx with unit, coder and code.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the JSON to this file.")
    ] = None,
    sheet: Sheet = "",
    column: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="FIELD=HEADING", help="Name a column, as in coder=Who."),
    ] = None,
    language: Spoken = Language.ENGLISH,
) -> None:
    """Report how well coders agree: kappas, alpha and ICCs."""
    from app.commands import tables
    from app.commands.agreement import report_on

    tables.check_output(output, [table], "JSON")
    corrections = Corrections(language, sheet=sheet, columns=_headings(column, RATINGS.names))
    tables.write_report(report_on(table, corrections), output)


@cli.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    """Write the whole database to a file. Recount may be running."""
    from app.commands.backup import back_up

    back_up(file)


@cli.command()
def restore(file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")]) -> None:
    """Read a backup into an installation that has no accounts yet."""
    from app.commands.backup import restore

    restore(file)


def main() -> None:
    try:
        cli(prog_name="recount")
    except RecountError as error:
        sys.exit(str(error))
