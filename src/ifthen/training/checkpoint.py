"""A training run's state on disk: one safetensors file, from which it resumes exactly."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ifthen.errors import InputError, StorageError
from ifthen.files.atomic import atomic_path
from ifthen.training.observer import EpochResult

FORMAT_VERSION = 1


@dataclass
class RunState:
    """How far a run has come: its finished epochs, and the sums of the current one.

    `best` holds the trained weights of `best_epoch`, where the run may have to return to them.
    """

    history: list[EpochResult] = field(default_factory=list)
    batch: int = 0
    loss: float = 0.0
    tokens: float = 0.0
    seconds: float = 0.0
    best: dict[str, Tensor] = field(default_factory=dict)

    @property
    def best_epoch(self) -> int:
        """The first epoch with the lowest dev loss, or the latest if there is no dev set."""
        judged = [(r.dev_loss, r.epoch) for r in self.history if r.dev_loss is not None]
        return min(judged)[1] if judged else len(self.history)

    def record_batch(self, loss: float, tokens: float, started: float) -> None:
        self.batch += 1
        self.loss += loss
        self.tokens += tokens
        self.seconds += time.monotonic() - started

    def record_epoch(self, dev_loss: float | None) -> EpochResult:
        result = EpochResult(len(self.history) + 1, self.loss / self.tokens, dev_loss, self.seconds)
        self.history.append(result)
        self.batch, self.loss, self.tokens = 0, 0.0, 0.0
        return result


@dataclass(frozen=True)
class Checkpoint:
    """The file that holds one run. `recipe` is whatever must be the same to resume it."""

    path: Path
    recipe: Mapping[str, object]

    def save(self, network: nn.Module, optimizer: torch.optim.Optimizer, state: RunState) -> None:
        tensors = {f"network.{name}": weight for name, weight in _weights(network).items()}
        for index, moments in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{index}.{name}": value for name, value in moments.items()}
        tensors |= {f"best.{name}": weight for name, weight in state.best.items()}
        counters = {k: v for k, v in asdict(replace(state, best={})).items() if k != "best"}
        header = {"format_version": FORMAT_VERSION, "recipe": self.recipe, "state": counters}
        with saving_tensors(self.path), atomic_path(self.path) as draft:
            save_file(tensors, draft, metadata={"ifthen": json.dumps(header)})

    @torch.no_grad()
    def restore(self, network: nn.Module, optimizer: torch.optim.Optimizer) -> RunState:
        """Load the saved run into `network` and `optimizer`. Without one, start afresh."""
        if not self.path.exists():
            return RunState()
        try:
            with safe_open(self.path, "pt") as file:
                state = self._read_state(json.loads(file.metadata()["ifthen"]))
                shapes = {key: file.get_slice(key).get_shape() for key in file.keys()}  # noqa: SIM118
                for name, weight in _weights(network).items():
                    if shapes.get(f"network.{name}") != list(weight.shape):
                        raise StorageError(
                            f"{self.path} holds another network than this ifthen builds, and was "
                            "left as it is. Finish it with the release that began it, whose model "
                            "this one can use, or start again with `force=`."
                        )
                    weight.copy_(file.get_tensor(f"network.{name}"))
                moments: dict[int, dict[str, Tensor]] = {}
                for key in shapes:
                    if key.startswith("optimizer."):
                        _, index, name = key.split(".")
                        moments.setdefault(int(index), {})[name] = file.get_tensor(key).clone()
                    elif key.startswith("best."):
                        state.best[key.removeprefix("best.")] = file.get_tensor(key).clone()
        except (SafetensorError, KeyError, TypeError, json.JSONDecodeError) as error:
            raise StorageError(
                f"The checkpoint {self.path} is damaged ({error}). Start again with `force=`."
            ) from error
        optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
        return state

    def _read_state(self, header: dict[str, Any]) -> RunState:
        if header["format_version"] > FORMAT_VERSION:
            raise StorageError(f"{self.path} was written by a newer ifthen. Upgrade to resume it.")
        if changed := [key for key in self.recipe if header["recipe"].get(key) != self.recipe[key]]:
            raise InputError(
                f"Cannot resume from {self.path}, because these differ: {', '.join(changed)}. "
                "Repeat the first run as it was, in the same release of ifthen if it adapts the "
                "bundled model, or start again with `force=`."
            )
        history = [EpochResult(**result) for result in header["state"]["history"]]
        return RunState(**{**header["state"], "history": history})


def read_recipe(path: Path) -> dict[str, Any]:
    """Return the recipe of a saved run, or nothing if there is none that can be read."""
    try:
        with safe_open(path, "pt") as file:
            return dict(json.loads(file.metadata()["ifthen"])["recipe"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        return {}


@contextmanager
def saving_tensors(path: Path) -> Iterator[None]:
    """Explain a full disk, which safetensors reports with an error of its own."""
    try:
        yield
    except SafetensorError as error:
        raise StorageError(f"Cannot write {path}: {error}") from error


def _weights(network: nn.Module) -> dict[str, Tensor]:
    """Name each parameter and buffer once, even where weights are tied."""
    return dict(network.named_parameters()) | dict(network.named_buffers())
