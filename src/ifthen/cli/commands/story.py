"""`ifthen story`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

import ifthen
from ifthen.cli import file_runs, options
from ifthen.cli.output import print_json, printable, progress, say
from ifthen.errors import InputError

if TYPE_CHECKING:
    from ifthen.reasoning.story.results import Mind, Story

app = typer.Typer()


@app.command()
def story(
    file: Annotated[
        str, typer.Argument(help="A text file with a paragraph or a dialogue; - for stdin.")
    ],
    k: Annotated[int, typer.Option("-k", help="Motives, feelings and wants for each.")] = 3,
    people: Annotated[
        str | None,
        typer.Option(help="Correct who is in it: names to add, she=Ana to merge, Rain= to drop."),
    ] = None,
    unfiltered: options.Unfiltered = False,
    model: options.ModelName = None,
    prompt: options.Prompt = None,
    as_json: options.Json = False,
    encoding: file_runs.Encoding = None,
    threads: options.Threads = None,
) -> None:
    """Give each character's motives and feelings through a story, and link its events."""
    from ifthen.files.text import read_text
    from ifthen.reasoning.checks import MAX_STORY_LENGTH

    if " " in file and not os.path.lexists(file):
        raise InputError(f"There is no file {file[:60]!r}. Give a story as a file, or - for stdin.")
    text = read_text(file, limit=MAX_STORY_LENGTH, encoding=encoding)
    reasoner = ifthen.load(model, threads=threads, prompt=prompt)
    with progress("Reading") as report:
        told = reasoner.story(
            text, k=k, people=_corrections(people), unfiltered=unfiltered, report=report
        )
    for warning in told.warnings:
        say(f"warning: {warning}")
    if as_json:
        print_json(told.to_dict())
    else:
        _show(told)


def _corrections(people: str | None) -> dict[str, str | None] | None:
    """Read "Zed, she=Ana, Rain=". A name alone stands for itself."""
    if people is None:
        return None
    parts = (part.partition("=") for part in people.split(",") if part.strip())
    return {
        found.strip(): (right if sign else found).strip() or None for found, sign, right in parts
    }


def _show(told: "Story") -> None:
    typer.echo(printable(f"Characters: {', '.join(told.characters) or 'none'}"))
    for event in told.events:
        speaker = f"{event.speaker}: " if event.speaker else ""
        typer.secho("\n" + printable(f"{event.step}. {speaker}{event.text}"), bold=True)
        for link in told.links:
            if link.effect == event.step:
                typer.secho(f"   follows from {link.cause} ({link.score:.2f})", fg="cyan")
        width = max(map(len, event.characters), default=0)
        for name, mind in event.characters.items():
            _show_mind(name.ljust(width), mind)


def _show_mind(name: str, mind: "Mind") -> None:
    for label, tails in (
        ("motives", mind.motives),
        ("feels", mind.feelings),
        ("wants", mind.wants),
    ):
        if tails:
            listed = printable(", ".join(tail.text for tail in tails))
            typer.echo(f"   {printable(name)}  {typer.style(label.ljust(7), dim=True)}  {listed}")
            name = " " * len(name)
