"""What a training run reports as it goes."""

from collections.abc import Callable
from dataclasses import dataclass

from ifthen.progress import Report, no_report


@dataclass(frozen=True)
class EpochResult:
    """Mean losses for each token, and the seconds of training so far."""

    epoch: int
    train_loss: float
    dev_loss: float | None
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Observer:
    """A `Report` for each of the two long stages, and listeners for what they find."""

    on_features: Report = no_report
    on_step: Report = no_report
    on_note: Callable[[str], None] = lambda note: None
    on_epoch: Callable[[EpochResult], None] = lambda result: None
