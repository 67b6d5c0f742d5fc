"""`ifthen train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import ifthen
from ifthen.cli import options
from ifthen.cli.output import progress, say, saying_notes

app = typer.Typer()

_ARCH_HELP = (
    "A new model: compact, 9enc9dec, event2involuntary, event2personxy, event2prepost, "
    "nearest-neighbor, most-frequent or seq2seq."
)


@app.command()
def train(
    train_files: Annotated[
        list[Path],
        typer.Option("--train", help="Training triples: files, or a graph's train split."),
    ],
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    more_files: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    arch: Annotated[str | None, typer.Option(help=_ARCH_HELP)] = None,
    origin: Annotated[
        str | None,
        typer.Option("--from", help="The model to adapt: ifthen-compact, a folder or a hub name."),
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(help="Triples for the dev loss, or a graph's dev split.")
    ] = None,
    hold_out: Annotated[
        float | None,
        typer.Option(
            min=0, max=0.5, help="Without --dev, the share of events for it. Default: 0.1."
        ),
    ] = None,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(help="Never train on this table's events, unless its split says train."),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            help="The pretrained model to build on: a folder or hub name. "
            "For a GRU system, ELMo's files or an encoder to keep frozen."
        ),
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(help="Word vectors for a GRU system, such as GloVe's file.")
    ] = None,
    prompt: options.Prompt = None,
    name: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    epochs: Annotated[
        float | None, typer.Option(min=0.001, max=10_000, help="Passes over the data, at most.")
    ] = None,
    patience: Annotated[
        int | None,
        typer.Option(min=0, help="Stop this many epochs after the best dev loss. 0 never stops."),
    ] = None,
    learning_rate: Annotated[float | None, typer.Option(help="The peak learning rate.")] = None,
    batch_size: Annotated[
        int | None, typer.Option(min=1, help="Events in a step; for seq2seq, triples.")
    ] = None,
    contrast: Annotated[
        float | None,
        typer.Option(
            min=0, max=100, help="For a compact model, the weight of telling like events apart."
        ),
    ] = None,
    verdicts: Annotated[
        list[Path] | None,
        typer.Option(help="For a compact model, triples with a label: 1 for right, 0 for wrong."),
    ] = None,
    bits: Annotated[
        int | None,
        typer.Option(
            min=6,
            max=8,
            help="Bits for each weight of a compact model. Fewer than the default 8 run faster.",
        ),
    ] = None,
    precision: Annotated[
        Literal["fp32", "bf16"], typer.Option(help="bf16 is mixed precision, for recent GPUs.")
    ] = "fp32",
    seed: options.Seed = 0,
    device: options.Device = "auto",
    threads: options.Threads = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an unfinished run.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a model or an unfinished run.")
    ] = False,
) -> None:
    """Train a model on triples, or adapt one to them."""
    with saying_notes("ifthen.training"):
        ifthen.train(
            [*train_files, *(more_files or ())],  # `--train a b` leaves b as an argument
            output,
            arch=arch,
            origin=origin,
            dev=dev,
            hold_out=hold_out,
            exclude=exclude or (),
            base=base,
            vectors=vectors,
            prompt=prompt,
            name=name,
            epochs=epochs,
            patience=patience,
            learning_rate=learning_rate,
            batch_size=batch_size,
            contrast=contrast,
            verdicts=verdicts or (),
            bits=bits,
            precision=precision,
            seed=seed,
            device=device,
            threads=threads,
            resume=resume,
            force=force,
            progress=progress,
        )
    say(f"Wrote {output}. Use it with --model {output}")
