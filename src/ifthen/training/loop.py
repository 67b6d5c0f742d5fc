"""The one training loop: AdamW with warm-up and a final decay, early stopping, exact resuming."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol, TypeVar

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch import Tensor, nn

from ifthen.errors import InputError, ModelError
from ifthen.training.checkpoint import Checkpoint, RunState
from ifthen.training.observer import Observer

Batch = TypeVar("Batch")

_WARM_UP_STEPS = 150
_DECAY_SHARE = 0.4
_SECONDS_BETWEEN_CHECKPOINTS = 120
_REMEDY = "Check the starting weights, or try a lower `learning_rate=`."


class Learner(Protocol[Batch]):
    """What differs between architectures."""

    @property
    def network(self) -> nn.Module: ...

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Return the optimiser's groups, each with its peak learning rate."""
        ...

    def train_batches(self, rng: Random) -> Sequence[Batch]:
        """Return one epoch. Every random choice comes from `rng`, so that it can be replayed."""
        ...

    def dev_batches(self) -> Sequence[Batch]: ...

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        """Return the loss summed over the batch's tokens, and their number."""
        ...


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """With `patience`, a run ends that many epochs after its best, and keeps the best weights."""

    epochs: float
    patience: int
    seed: int

    def is_over(self, state: RunState) -> bool:
        finished = len(state.history)
        return finished >= self.epochs or 0 < self.patience <= finished - state.best_epoch


def new_accelerator(device: torch.device, precision: str) -> Accelerator:
    """Return what casts to `precision` on `device`."""
    # accelerate remembers the first run of a process, and has no public way to forget it.
    AcceleratorState._reset_state(reset_partial_state=True)
    try:
        accelerator = Accelerator(
            cpu=device.type == "cpu", mixed_precision="no" if precision == "fp32" else precision
        )
    except ValueError as error:
        raise InputError(f"Cannot train in {precision} on {device}: {error}") from error
    if accelerator.num_processes > 1:
        raise InputError("ifthen trains on one device. Run it without a launcher.")
    accelerator.state.device = device  # accelerate would take the first of several
    return accelerator


def fit(
    learner: Learner[Batch],
    schedule: Schedule,
    *,
    accelerator: Accelerator,
    checkpoint: Checkpoint,
    observer: Observer,
) -> RunState:
    """Train the learner's network in place, from the checkpoint if there is one."""
    network = learner.network.to(accelerator.device)
    optimizer = torch.optim.AdamW(
        learner.parameter_groups(), betas=(0.9, 0.98), weight_decay=0.01, fused=True
    )
    peaks = [group["lr"] for group in optimizer.param_groups]
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    state = checkpoint.restore(network, optimizer)
    saved_at = time.monotonic()

    while not schedule.is_over(state):
        epoch = len(state.history)
        batches = learner.train_batches(Random(f"{schedule.seed}:{epoch}"))
        steps = math.ceil(schedule.epochs * len(batches))
        network.train()
        while state.batch < min(len(batches), steps - epoch * len(batches)):
            started, step = time.monotonic(), epoch * len(batches) + state.batch
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * _rate(step, steps)
            torch.manual_seed(Random(f"{schedule.seed}:{epoch}:{state.batch}").getrandbits(32))
            loss, tokens = _learn(learner, batches[state.batch], optimizer, accelerator, step)
            state.record_batch(loss, tokens, started)
            observer.on_step(step + 1, steps)
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                checkpoint.save(network, optimizer, state)
                saved_at = time.monotonic()
        result = state.record_epoch(_dev_loss(learner, accelerator))
        if schedule.patience and result.dev_loss is not None and state.best_epoch == result.epoch:
            state.best = {name: w.detach().to("cpu", copy=True) for name, w in trained.items()}
        checkpoint.save(network, optimizer, state)
        observer.on_epoch(result)
    network.eval().cpu().load_state_dict(state.best, strict=False)
    return state


@torch.no_grad()
def _dev_loss(learner: Learner[Batch], accelerator: Accelerator) -> float | None:
    """Return the mean loss for each token of the dev set, or None without one."""
    learner.network.eval()
    with accelerator.autocast():
        losses = [learner.loss(batch) for batch in learner.dev_batches()]
    tokens = sum(count for _, count in losses)
    mean = sum(float(loss) for loss, _ in losses) / tokens if tokens else None
    if mean is not None and not math.isfinite(mean):
        raise ModelError(f"Training stopped: the dev loss is {mean}. {_REMEDY}")
    return mean


def _learn(
    learner: Learner[Batch],
    batch: Batch,
    optimizer: torch.optim.Optimizer,
    accelerator: Accelerator,
    step: int,
) -> tuple[float, float]:
    with accelerator.autocast():
        loss, tokens = learner.loss(batch)
    accelerator.backward(loss / tokens)
    norm = accelerator.clip_grad_norm_(learner.network.parameters(), 1.0)
    if not math.isfinite(loss.item() + norm.item()):
        raise ModelError(
            f"Training stopped at step {step + 1}: the loss is {loss.item() / tokens:.3g} and the "
            f"gradient's norm {norm.item():.3g}. {_REMEDY}"
        )
    optimizer.step()
    optimizer.zero_grad()
    return loss.item(), tokens


def _rate(step: int, steps: int) -> float:
    """Rise, hold, then fall to zero."""
    rising = (step + 1) / min(_WARM_UP_STEPS, steps / 10)
    return min(rising, 1.0, (steps - step) / (_DECAY_SHARE * steps))
