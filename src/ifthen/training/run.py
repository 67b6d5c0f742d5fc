"""One training run, from its request to a complete model folder."""

import math

from ifthen.errors import InputError, needs_extra
from ifthen.files.atomic import sole_writer
from ifthen.models import calibration
from ifthen.models.folder import COMPACT
from ifthen.models.loading import Stored, open_model
from ifthen.training.architectures import ADAPTATIONS, Architecture, find_architecture
from ifthen.training.baselines import build_baseline
from ifthen.training.data import load_training_set
from ifthen.training.observer import Observer
from ifthen.training.output import check_output, check_writable, replacing_model
from ifthen.training.request import Request


def train(request: Request, observer: Observer) -> None:
    """Check the request, then train and write `request.output`."""
    architecture, origin = _choose(request)
    _check_options(request, architecture)
    check_writable(request.output)
    with sole_writer(request.output):
        check_output(request)
        if architecture.learner is None:
            data = load_training_set(request, origin, needs_dev=False)
            kind = origin.manifest.kind if origin else str(request.arch)
            with replacing_model(request.output) as folder:
                build_baseline(kind, data.train, folder, name=request.model_name, origin=origin)
        else:
            with needs_extra("train", "Training"):
                from ifthen.training.neural import train_network

                train_network(request, architecture, origin, observer)
    if origin and calibration.FILE in origin.manifest.files:
        has_critic = origin.manifest.kind == COMPACT
        lost = "`applies` is the model's own estimate" if has_critic else "plausibility is null"
        observer.on_note(
            f"The calibration of {origin.manifest.name} does not fit the new weights, so "
            f"{lost} until you run `ifthen calibrate` on the new model."
        )


def _choose(request: Request) -> tuple[Architecture, Stored | None]:
    if (request.arch is None) == (request.origin is None):
        raise InputError("Pass either `arch=`, for a new model, or `origin=`, to adapt one.")
    if request.arch is not None:
        return find_architecture(request.arch), None
    origin = open_model(request.origin, request.prompt)
    return ADAPTATIONS[origin.manifest.kind], origin


def _check_options(request: Request, architecture: Architecture) -> None:
    chosen = f"`arch=` {request.arch}" if request.arch else "`origin=`"
    for option in ("base", "vectors", "prompt", "contrast", "verdicts", "bits"):
        if getattr(request, option) not in (None, ()) and option not in architecture.takes:
            raise InputError(f"{chosen} has no use for `{option}=`.")
    if request.dev and request.hold_out:
        raise InputError("Pass either `dev=` or `hold_out=`.")
    if request.learning_rate is not None and not 0 < request.learning_rate < math.inf:
        raise InputError(f"The learning rate must be above 0, not {request.learning_rate}.")
