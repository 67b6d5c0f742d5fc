"""`ifthen score`."""

from typing import Annotated, Any

import typer

import ifthen
from ifthen.cli import file_runs, options
from ifthen.cli.output import print_json, print_table, progress, say
from ifthen.errors import InputError
from ifthen.knowledge import Triple

app = typer.Typer()


@app.command()
def score(
    text: Annotated[str | None, typer.Argument(help='Such as "Alex thanked Taylor."')] = None,
    relation: Annotated[str | None, typer.Argument(help="Such as xIntent.")] = None,
    tails: Annotated[list[str] | None, typer.Argument(help='Such as "to be polite".')] = None,
    model: options.ModelName = None,
    prompt: options.Prompt = None,
    about: options.About = None,
    context: options.Context = None,
    people: options.People = None,
    min_plausibility: Annotated[
        float | None, typer.Option(metavar="P", help="Keep only what reaches this, from 0 to 1.")
    ] = None,
    as_json: options.Json = False,
    source: file_runs.Input = None,
    output: file_runs.Output = "-",
    about_column: file_runs.AboutColumn = None,
    context_column: file_runs.ContextColumn = None,
    encoding: file_runs.Encoding = None,
    resume: file_runs.Resume = False,
    workers: file_runs.Workers = None,
    scheduler: file_runs.Scheduler = None,
    threads: options.Threads = None,
) -> None:
    """Score how plausible tails are for a sentence, or score each triple in a file."""
    how: dict[str, Any] = {
        "encoding": encoding, "resume": resume, "workers": workers, "scheduler": scheduler,
    }  # fmt: skip
    asked: dict[str, Any] = {
        "about": about,
        "context": context,
        "min_plausibility": min_plausibility,
    }
    columns: dict[str, Any] = {"about_column": about_column, "context_column": context_column}
    if source is None and text is not None and relation is not None and tails:
        file_runs.refuse_without_input(columns | how)
        reasoner = ifthen.load(model, threads=threads, prompt=prompt)
        scores = reasoner.score_many(
            [Triple(text, relation, tail) for tail in tails], people=people, **asked
        )
        _show([score.to_dict() for score in scores], output, as_json)
        return
    if source is None or text is not None:
        raise InputError(
            'Give either a text, a relation and tails, as in: ifthen score "Alex won." xReact '
            "proud sad, or --input FILE."
        )

    from ifthen.reasoning.bulk import Run, score_file

    file_runs.refuse_unused({"--people": people}, needed="a single text")
    reasoner = ifthen.load(model, threads=threads, prompt=prompt)
    with progress("Scoring") as report:
        run = Run(as_list=as_json, threads=threads, report=report, **how)
        summary = score_file(reasoner, source, output, run=run, **(asked | columns))
    file_runs.finish(summary, output, as_json=as_json)


def _show(documents: list[dict[str, Any]], output: str, as_json: bool) -> None:
    for warning in dict.fromkeys(w for document in documents for w in document.get("warnings", ())):
        say(f"warning: {warning}")
    if output != "-":
        from ifthen.reasoning.bulk.scoring import ScoreJob

        ScoreJob().write_documents(output, iter(documents))
    if as_json:
        print_json(documents)
    elif output == "-":
        rows = [
            (
                document["tail"],
                "n/a" if document["plausibility"] is None else f"{document['plausibility']:.2f}",
                f"{document['log_prob']:.2f}",
            )
            for document in documents
        ]
        print_table(("tail", "plausibility", "log_prob"), rows)
