"""What commands share that run over a file: the options, and the last word."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from ifthen.cli.output import print_json, say
from ifthen.errors import InputError

if TYPE_CHECKING:
    from ifthen.reasoning.bulk import FileSummary

EXIT_SOME_ROWS_FAILED = 3

Input = Annotated[
    str | None,
    typer.Option(
        "--input",
        metavar="FILE",
        help="Text, CSV, TSV, JSON, JSON Lines, Parquet or xlsx, compressed or not; - for stdin.",
    ),
]
Output = Annotated[
    str,
    typer.Option(
        metavar="FILE",
        show_default=False,
        help="Where to write, in the format of its extension. Default: stdout.",
    ),
]
Column = Annotated[str | None, typer.Option(help="The input's column of text.")]
AboutColumn = Annotated[str | None, typer.Option(help="The column with each row's --about.")]
ContextColumn = Annotated[str | None, typer.Option(help="The column with each row's --context.")]
Encoding = Annotated[
    str | None, typer.Option(help="The input's encoding, such as cp1251. Default: UTF-8 or UTF-16.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with an interrupted run.")]
Workers = Annotated[
    int | None, typer.Option(help="Share the file among this many processes on this machine.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Share the file among a Dask scheduler's workers."),
]


def refuse_unused(given: Mapping[str, object], *, needed: str) -> None:
    """Refuse an option that would have no effect without another."""
    for name, value in given.items():
        if value is not None and value is not False:
            raise InputError(f"{name} works only with {needed}.")


def refuse_without_input(given: Mapping[str, object]) -> None:
    """Refuse a file's options, given by their Python names, in a call for one text."""
    refuse_unused({f"--{name.replace('_', '-')}": given[name] for name in given}, needed="--input")


def finish(summary: "FileSummary", output: str, *, as_json: bool) -> None:
    """Say how a run went, and exit with 3 if any of its rows failed."""
    rows = f"{summary.rows:,} row{'s' * (summary.rows != 1)}"
    if output != "-":
        dropped = f", but for {summary.dropped:,} below the least plausibility" * bool(
            summary.dropped
        )
        say(f"Wrote the results for {rows} to {output}{dropped}.")
        if as_json:
            print_json({"output": output, **asdict(summary)})
    if summary.warned:
        say(f"warning: {summary.warned:,} of {rows} with a warning. {summary.first_warning}")
    if summary.failed:
        say(f"error: {summary.failed:,} of {rows} failed. {summary.first_error}")
        raise typer.Exit(EXIT_SOME_ROWS_FAILED)
