"""`ifthen chain`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import ifthen
from ifthen.cli import options
from ifthen.cli.output import print_json, printable, say
from ifthen.errors import InputError

if TYPE_CHECKING:
    from ifthen.reasoning.chain.results import Chain, Step

app = typer.Typer()


@app.command()
def chain(
    text: Annotated[str, typer.Argument(help='Such as "Alex missed the bus."')],
    depth: Annotated[
        int, typer.Option(help="Steps in each direction, or with --to between the two events.")
    ] = 2,
    k: Annotated[int, typer.Option("-k", help="Branches at each step, or with --to paths.")] = 2,
    relations: options.Relations = None,
    to: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Look for paths to this later event.")
    ] = None,
    about: options.About = None,
    context: options.Context = None,
    people: options.People = None,
    unfiltered: options.Unfiltered = False,
    model: options.ModelName = None,
    prompt: options.Prompt = None,
    as_json: options.Json = False,
    as_dot: Annotated[bool, typer.Option("--dot", help="Print a Graphviz graph.")] = False,
    threads: options.Threads = None,
) -> None:
    """Follow a sentence's causes backward and its effects forward, or find a path to another."""
    if as_json and as_dot:
        raise InputError("Give either --json or --dot.")
    found = ifthen.load(model, threads=threads, prompt=prompt).chain(
        text,
        relations=relations,
        depth=depth,
        k=k,
        to=to,
        about=about,
        context=context,
        people=people,
        unfiltered=unfiltered,
    )
    for warning in found.warnings:
        say(f"warning: {warning}")
    if as_json:
        print_json(found.to_dict())
    elif as_dot:
        typer.echo(found.to_dot().encode(), nl=False)  # Graphviz reads UTF-8 in any locale
    elif to is None:
        _show_trees(found)
    else:
        _show_paths(found)


def _show_trees(found: "Chain") -> None:
    typer.secho(printable(found.text), bold=True)
    for heading, steps in (("Before", found.causes), ("After", found.effects)):
        if steps:
            typer.secho(f"\n{heading}", bold=True, fg="cyan")
            _show_steps(steps, "")
    if not (found.causes or found.effects):
        typer.echo("No plausible cause or effect was found.")


def _show_steps(steps: Sequence["Step"], indent: str) -> None:
    for step in steps:
        branch, below = ("`-- ", "    ") if step is steps[-1] else ("|-- ", "|   ")
        note = typer.style(f"{step.relation} {step.path_score:.2f}", dim=True)
        typer.echo(f"{indent}{branch}{printable(step.text)}  {note}")
        _show_steps(step.steps, indent + below)


def _show_paths(found: "Chain") -> None:
    for number, path in enumerate(found.paths, 1):
        heading = "\n" * (number > 1) + f"Path {number}, score {path.score:.2f}"
        typer.secho(heading, bold=True, fg="cyan")
        typer.echo(f"   {printable(path.events[0])}")
        for event, relation in zip(path.events[1:], path.relations, strict=True):
            typer.echo(f"-> {printable(event)}  {typer.style(relation, dim=True)}")
    if not found.paths:
        typer.echo("No plausible path was found. A greater --depth searches further.")
