"""What an architecture is given to prepare a run, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch

from ifthen.models.loading import Stored
from ifthen.training.data import TrainingSet
from ifthen.training.loop import Learner
from ifthen.training.observer import Observer
from ifthen.training.request import Request


@dataclass(frozen=True, kw_only=True)
class Setup:
    """`origin` is the model that is adapted."""

    request: Request
    data: TrainingSet
    origin: Stored | None
    device: torch.device
    observer: Observer

    @property
    def relations(self) -> tuple[str, ...]:
        """Those of the origin, which keep their places, then any more that the data has."""
        inherited = self.origin.manifest.relations if self.origin else ()
        return tuple(dict.fromkeys([*inherited, *self.data.relations]))


class ModelLearner(Learner[Any], Protocol):
    """A learner whose network can be written as a model."""

    @property
    def kind(self) -> str: ...

    @property
    def relations(self) -> Sequence[str]: ...

    @property
    def base(self) -> str | None:
        """The pretrained model that it builds on."""
        ...

    def export(self, folder: Path) -> dict[str, Any]:
        """Write the model's files, and return the configuration for its manifest."""
        ...
