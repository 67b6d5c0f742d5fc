"""`ifthen.train` and `ifthen.calibrate`: what the two commands do, from Python."""

import logging
import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Literal

from ifthen.errors import InputError
from ifthen.files.atomic import sole_writer
from ifthen.graph.database import is_database
from ifthen.graph.sources import load_answers
from ifthen.models.calibration import Calibration, write_calibration
from ifthen.models.folder import MANIFEST
from ifthen.models.loading import load_model
from ifthen.progress import Progress, Report, no_progress
from ifthen.reasoning import calibrating
from ifthen.training.observer import EpochResult, Observer
from ifthen.training.request import Request

logger = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]


def train(
    train: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    arch: str | None = None,
    origin: FilePath | None = None,
    dev: FilePath | None = None,
    hold_out: float | None = None,
    exclude: FilePath | Iterable[FilePath] = (),
    base: FilePath | None = None,
    vectors: FilePath | None = None,
    prompt: str | None = None,
    name: str | None = None,
    epochs: float | None = None,
    patience: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    contrast: float | None = None,
    verdicts: FilePath | Iterable[FilePath] = (),
    bits: int | None = None,
    precision: Literal["fp32", "bf16"] = "fp32",
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    resume: bool = False,
    force: bool = False,
    progress: Progress = no_progress,
) -> Path:
    """Train a new `arch` on files of triples, or adapt the model `origin`. Return its folder.

    The options are those of the command, where `origin` is called "from". None stands for the
    architecture's own default. `progress` opens a `report(done, total)` for each long stage, given
    its description. Losses and notes are logged at the level INFO.
    """
    from ifthen.training import run

    _check_range("epochs", epochs, 0.001, 10_000)
    _check_range("hold_out", hold_out, 0, 0.5)
    _check_range("contrast", contrast, 0, 100)
    _check_range("bits", bits, 6, 8)
    _check_range("patience", patience, 0)
    _check_range("batch_size", batch_size, 1)
    _check_range("threads", threads, 1)
    _check_range("seed", seed, 0, 2**32 - 1)
    if precision not in ("fp32", "bf16"):
        raise InputError(f'`precision=` must be "fp32" or "bf16", not {precision!r}.')
    request = Request(
        arch=arch,
        origin=None if origin is None else os.fspath(origin),
        train=_paths(train),
        output=Path(output),
        dev=None if dev is None else Path(dev),
        hold_out=hold_out,
        exclude=_paths(exclude),
        base=None if base is None else os.fspath(base),
        vectors=None if vectors is None else Path(vectors),
        prompt=prompt,
        name=name,
        epochs=epochs,
        patience=patience,
        learning_rate=learning_rate,
        batch_size=batch_size,
        contrast=contrast,
        verdicts=_paths(verdicts),
        bits=bits,
        precision=precision,
        seed=seed,
        device=device,
        threads=threads,
        resume=resume,
        force=force,
    )
    with ExitStack() as stages:
        observer = Observer(
            on_features=_stage(progress, "Events with frozen features", stages),
            on_step=_stage(progress, "Training steps", stages),
            on_note=logger.info,
            on_epoch=_log_epoch,
        )
        run.train(request, observer)
    return request.output


def calibrate(
    model: FilePath,
    dev: FilePath,
    *,
    split: str | None = None,
    pairs: int = calibrating.PAIRS,
    seed: int = 0,
    threads: int | None = None,
    report: Report | None = None,
) -> Calibration:
    """Fit a model's plausibility and `applies`, and save them in its folder.

    Args:
        model: The folder, which is changed in place.
        dev: Triples that the model was not trained on.
        split: Read only this split. Default: dev of a graph, and all of a file.
        pairs: How many tails to fit on. As many others give the result's `report`.
        seed: Decides the two samples.
        threads: For the model.
        report: Is told the triples scored and their total.
    """
    _check_range("pairs", pairs, 100, 1_000_000)
    if not Path(model).is_dir():
        raise InputError(f"{model} is not a folder. To calibrate a named model, copy it to one.")
    with sole_writer(model):
        if not (Path(model) / MANIFEST).exists():
            raise InputError(
                f"{model} has no {MANIFEST}, so it has no place for a calibration. "
                "Adapt a COMET checkpoint first, and calibrate the result."
            )
        loaded = load_model(Path(model), threads=threads)
        answers = load_answers(dev, split=split or ("dev" if is_database(dev) else None))
        calibration = calibrating.calibrate(loaded, answers, pairs=pairs, seed=seed, report=report)
        write_calibration(loaded.folder, loaded.manifest, calibration)
    return calibration


def _stage(progress: Progress, description: str, stages: ExitStack) -> Report:
    """Return a `report` that opens at its first call, and ends the stage before."""

    @cache
    def begin() -> Report:
        stages.close()
        return stages.enter_context(progress(description))

    return lambda done, total: begin()(done, total)


def _log_epoch(result: EpochResult) -> None:
    dev = "" if result.dev_loss is None else f", dev loss {result.dev_loss:.3f}"
    losses = f"train loss {result.train_loss:.3f}{dev}"
    logger.info("Epoch %s: %s, %.1f min", result.epoch, losses, result.seconds / 60)


def _paths(given: FilePath | Iterable[FilePath]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))


def _check_range(name: str, value: float | None, least: float, most: float | None = None) -> None:
    if value is not None and not least <= value <= (value if most is None else most):
        limits = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"`{name}=` must be a number {limits}, not {value!r}.")
