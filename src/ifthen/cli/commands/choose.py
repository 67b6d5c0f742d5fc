"""`ifthen choose`."""

from typing import TYPE_CHECKING, Annotated

import typer

import ifthen
from ifthen.cli import file_runs, options
from ifthen.cli.output import print_json, printable, progress, say
from ifthen.errors import InputError

if TYPE_CHECKING:
    from ifthen.reasoning.choose.results import Decision, Decisions

app = typer.Typer()


@app.command()
def choose(
    context: Annotated[str | None, typer.Argument(help='Such as "Alex missed the bus."')] = None,
    question: Annotated[
        str | None,
        typer.Argument(help='Such as "How does Alex feel?"; or cause, effect, or a relation.'),
    ] = None,
    choices: Annotated[list[str] | None, typer.Argument(help="Two or more answers.")] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="COPA, Social IQa, or a table with context, question and choices; - for stdin.",
        ),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="Which part of Social IQa's zip or folder. Default: dev.")
    ] = None,
    first_label: Annotated[
        int | None,
        typer.Option(help="The label of the first choice, 0 or 1. Default: what the labels show."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the triples behind each score.")
    ] = False,
    model: options.ModelName = None,
    prompt: options.Prompt = None,
    as_json: options.Json = False,
    encoding: file_runs.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Answer multiple-choice questions about causes, effects, motives and feelings."""
    from ifthen.reasoning.choose.results import Decisions

    if source is None and context is not None and question is not None and choices:
        file_runs.refuse_unused(
            {"--split": split, "--encoding": encoding, "--first-label": first_label},
            needed="--input",
        )
        reasoner = ifthen.load(model, threads=threads, prompt=prompt)
        decisions = Decisions(reasoner.name, (reasoner.choose(context, question, choices),))
    elif source is not None and context is None:
        reasoner = ifthen.load(model, threads=threads, prompt=prompt)
        with progress("Choosing") as report:
            decisions = reasoner.choose_file(
                source, split=split, encoding=encoding, first_label=first_label, report=report
            )
    else:
        raise InputError(
            'Give either a context, a question and choices, as in: ifthen choose "Alex won." '
            '"How does Alex feel?" proud sad, or --input FILE.'
        )
    if as_json:
        print_json(decisions.to_dict())
    else:
        _show(decisions, explain=explain)
    _finish(decisions)


def _show(decisions: "Decisions", *, explain: bool) -> None:
    for number, decision in enumerate(decisions.answered):
        if number:
            typer.echo()
        _show_decision(decision, explain=explain)
    if decisions.accuracy is not None:
        marks = [d.correct for d in decisions.answered if d.correct is not None]
        summary = f"accuracy: {decisions.accuracy:.1%} ({sum(marks):,} of {len(marks):,})"
        typer.secho(f"\n{summary}", bold=True)


def _show_decision(decision: "Decision", *, explain: bool) -> None:
    parts = (decision.asks_for or "any relation", decision.person)
    asked = ", ".join(part for part in parts if part and part != decision.question)
    reading = f" ({asked})" if asked else ""
    typer.secho(printable(decision.context), bold=True)
    typer.echo(printable(decision.question + reading))
    for index, option in enumerate(decision.options):
        is_chosen = index == decision.choice
        label = "  (labelled correct)" * (index == decision.label)
        line = f"{'>' if is_chosen else ' '} {option.score:.2f}  {option.text}{label}"
        typer.secho(printable(line), fg="green" if is_chosen else None)
        for reason in option.reasons if explain else ():
            triple = f"{reason.event} | {reason.relation} | {reason.tail}"
            typer.secho(printable(f"        {reason.score:.2f}  {triple}"), dim=True)


def _finish(decisions: "Decisions") -> None:
    rows = len(decisions.items)
    if warned := [decision for decision in decisions.answered if decision.warnings]:
        where = f"{len(warned):,} of {rows:,} rows with a warning. Row {warned[0].row}: "
        say(f"warning: {where * (rows > 1)}{' '.join(warned[0].warnings)}")
    if failed := decisions.failed:
        say(f"error: {len(failed):,} of {rows:,} rows failed. {failed[0].error}")
        raise typer.Exit(file_runs.EXIT_SOME_ROWS_FAILED)
