"""`ifthen embed`."""

from typing import Annotated, Any

import typer

import ifthen
from ifthen.cli import file_runs, options
from ifthen.cli.output import progress
from ifthen.errors import InputError

app = typer.Typer()


@app.command()
def embed(
    source: Annotated[
        str, typer.Option("--input", metavar="FILE", help="Texts, as for infer; - for stdin.")
    ],
    output: Annotated[
        str,
        typer.Option(metavar="FILE.npy", help="Float32 of (rows, relations, width); - for stdout."),
    ],
    relations: options.Relations = None,
    model: options.ModelName = None,
    about: options.About = None,
    context: options.Context = None,
    as_json: options.Json = False,
    column: file_runs.Column = None,
    about_column: file_runs.AboutColumn = None,
    context_column: file_runs.ContextColumn = None,
    encoding: file_runs.Encoding = None,
    resume: file_runs.Resume = False,
    workers: file_runs.Workers = None,
    scheduler: file_runs.Scheduler = None,
    threads: options.Threads = None,
) -> None:
    """Write a vector for each row of a file and each relation. A row that fails is NaN."""
    from ifthen.reasoning.bulk import Run, embed_file

    if as_json and output == "-":
        raise InputError("--json prints a summary, so --output must name a file.")
    asked: dict[str, Any] = {
        "relations": relations, "about": about, "context": context,
        "column": column, "about_column": about_column, "context_column": context_column,
    }  # fmt: skip
    how: dict[str, Any] = {
        "encoding": encoding, "resume": resume, "workers": workers, "scheduler": scheduler,
    }  # fmt: skip
    reasoner = ifthen.load(model, threads=threads)
    with progress("Embedding") as report:
        run = Run(threads=threads, report=report, **how)
        summary = embed_file(reasoner, source, output, run=run, **asked)
    file_runs.finish(summary, output, as_json=as_json)
