"""`ifthen calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen.cli import options
from ifthen.cli.output import print_json, print_table, progress, say

app = typer.Typer()


@app.command()
def calibrate(
    model: Annotated[Path, typer.Argument(help="A model's folder, which is changed in place.")],
    dev: Annotated[
        str, typer.Option(metavar="FILE", help="Triples that the model was not trained on.")
    ],
    split: Annotated[
        str | None, typer.Option(help="Read only this split. Default: dev of a graph, else all.")
    ] = None,
    pairs: Annotated[
        int, typer.Option(min=100, max=1_000_000, help="Tails to sample from each half.")
    ] = 4_000,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Fit a model's plausibility and `applies`, and measure them on events left out of the fit."""
    from ifthen.models.folder import read_manifest

    with progress("Scoring") as report:
        calibration = ifthen.calibrate(
            model, dev, split=split, pairs=pairs, seed=seed, threads=threads, report=report
        )
    figures = {"model": read_manifest(model).label, **calibration.report}
    if as_json:
        print_json(figures)
    else:
        rows = [(name.replace("_", " "), value) for name, value in figures.items()]
        print_table(("calibration", ""), rows)
    say(f"Saved the calibration in {model}.")
