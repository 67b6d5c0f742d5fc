"""Trains any architecture that has a network, and records how in the model's folder."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from ifthen.errors import UnknownRelationError
from ifthen.models.devices import choose_device, use_threads
from ifthen.models.folder import (
    COMPACT,
    MODEL_CARD,
    event_digest,
    read_training_events,
    write_manifest,
    write_training_events,
)
from ifthen.models.loading import Stored
from ifthen.training.architectures import BANDED, Architecture
from ifthen.training.checkpoint import Checkpoint, read_recipe, saving_tensors
from ifthen.training.data import TrainingSet, load_training_set
from ifthen.training.loop import Schedule, fit, new_accelerator
from ifthen.training.observer import Observer
from ifthen.training.output import replacing_model
from ifthen.training.request import Request
from ifthen.training.setup import ModelLearner, Setup
from ifthen.version import __version__

logger = logging.getLogger(__name__)

_CARD = """\
# {name}

A model for ifthen. Give this folder to `ifthen.load`, or to a command as its model.

It was trained {how} for {epochs:g} epochs on {events:,} events from {files}.
The licences of that data and of any base model apply to it. `ifthen.json` has the full recipe.
"""


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Numbers that small are slow on a CPU, and mean nothing here. The switch affects all code."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train_network(
    request: Request, architecture: Architecture, origin: Stored | None, observer: Observer
) -> None:
    device = choose_device(request.device)
    accelerator = new_accelerator(device, request.precision)
    use_threads(request.threads)
    if request.arch == "compact" and request.resume and _is_banded(request.checkpoint):
        architecture = BANDED
    module, _, function = str(architecture.learner).partition(":")
    prepare = getattr(import_module(module), function)
    torch.manual_seed(request.seed)

    data = load_training_set(
        request, origin, needs_dev=True, as_readings=architecture.reads_context
    )
    setup = Setup(request=request, data=data, origin=origin, device=device, observer=observer)
    learner: ModelLearner = prepare(setup)
    _describe_dev(request, data, learner, observer)
    schedule = Schedule(
        epochs=request.epochs or architecture.epochs,
        patience=architecture.patience if request.patience is None else request.patience,
        seed=request.seed,
    )
    recipe = _recipe(setup, learner, schedule)
    if not request.resume:
        request.checkpoint.unlink(missing_ok=True)
    elif not request.checkpoint.exists():
        logger.warning("There is no %s to resume, so training starts afresh.", request.checkpoint)
    checkpoint = Checkpoint(request.checkpoint, recipe)
    state = fit(
        learner, schedule, accelerator=accelerator, checkpoint=checkpoint, observer=observer
    )

    kept = state.best_epoch if state.best else len(state.history)
    if kept < len(state.history):
        observer.on_note(f"Kept the weights of epoch {kept}, whose dev loss was the lowest.")
    history = [asdict(result) for result in state.history]
    _write(setup, learner, recipe | {"kept_epoch": kept, "history": history})
    request.checkpoint.unlink()


def _is_banded(checkpoint: Path) -> bool:
    recipe = read_recipe(checkpoint)
    return recipe.get("arch") == "compact" and recipe.get("kind") is None


def _describe_dev(
    request: Request, data: TrainingSet, learner: ModelLearner, observer: Observer
) -> None:
    if data.held_out:
        held, kept = len(data.dev_events), len(data.events)
        observer.on_note(
            f"Held out {held:,} of {held + kept:,} events for the dev loss, by their first two "
            "content words. `hold_out=` 0 trains on all of them."
        )
    elif not data.dev and request.hold_out != 0:
        observer.on_note("Too few events to hold any out, so there is no dev loss to stop by.")
    elif request.dev and not {t.relation for t in data.dev}.intersection(learner.relations):
        raise UnknownRelationError(
            f"{request.dev} has none of the model's relations: {', '.join(learner.relations)}."
        )


def _recipe(setup: Setup, learner: ModelLearner, schedule: Schedule) -> dict[str, Any]:
    """Return all that decides the weights, and so must be the same to resume. None is a default."""
    request = setup.request
    return {
        "arch": request.arch,
        "from": setup.origin and setup.origin.manifest.label,
        "base": learner.base,
        "vectors": request.vectors and request.vectors.name,
        "prompt": None if setup.origin else request.prompt,  # an origin's label covers it
        "data": setup.data.checksum(),
        "epochs": schedule.epochs,
        "patience": schedule.patience or None,
        "learning_rate": request.learning_rate,
        "batch_size": request.batch_size,
        "contrast": request.contrast,
        "kind": COMPACT if learner.kind == COMPACT else None,
        "precision": None if request.precision == "fp32" else request.precision,
        "seed": request.seed,
    }


def _write(setup: Setup, learner: ModelLearner, run: dict[str, Any]) -> None:
    request, events = setup.request, setup.data.events
    files = [path.name for path in (*request.train, *request.verdicts)]
    versions = {"ifthen": __version__, "torch": torch.__version__}
    training = {key: value for key, value in run.items() if value is not None}
    card = _CARD.format(
        name=request.model_name,
        how=f"as `{request.arch}`" if request.arch else f"from `{run['from']}`",
        epochs=min(run["epochs"], run["kept_epoch"]),
        events=len(events),
        files=", ".join(files),
    )
    inherited = read_training_events(setup.origin.folder) if setup.origin else ()
    with saving_tensors(request.output), replacing_model(request.output) as folder:
        config = learner.export(folder)
        write_training_events(folder, [*inherited, *map(event_digest, events)])
        (folder / MODEL_CARD).write_text(card, encoding="utf-8")
        write_manifest(
            folder,
            name=request.model_name,
            kind=learner.kind,
            relations=learner.relations,
            config=config,
            training=training | {"files": files, "events": len(events)} | versions,
        )
