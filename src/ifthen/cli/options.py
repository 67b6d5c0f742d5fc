"""Options that several commands share, so that each is spelt and explained once."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
ModelName = Annotated[
    str | None,
    typer.Option("--model", help="A model folder or hub name. Default: the bundled model."),
]
Prompt = Annotated[
    str | None,
    typer.Option(
        metavar="TEMPLATE",
        help="For a COMET checkpoint or seq2seq model, its prompt, such as ' {event}{relation}'.",
    ),
]
Relations = Annotated[
    list[str] | None,
    typer.Option(
        "--relations",
        "-r",
        help="Relations or groups, such as xIntent,effects or all; see `ifthen relations`.",
    ),
]
About = Annotated[
    str | None,
    typer.Option(
        metavar="WHO", help="Whose view to take: a person's, the speaker or the listener."
    ),
]
Context = Annotated[
    list[str] | None,
    typer.Option(metavar="TEXT", help="What came before, oldest first. May be repeated."),
]
People = Annotated[
    str | None, typer.Option(help="PersonX, PersonY and PersonZ, such as Alex,Taylor.")
]
Unfiltered = Annotated[
    bool, typer.Option("--unfiltered", help="Keep sexual, self-harm and profane tails.")
]
Threads = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=1024,
        help="CPU threads to use. Default: the usable cores, and for answering at most 4.",
    ),
]
Device = Annotated[
    str, typer.Option(help="Where torch runs: auto, cpu, cuda, cuda:1, mps and so on.")
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of all random choices.")]
