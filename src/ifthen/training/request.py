"""What a user asks of a training run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `ifthen train`. None stands for the architecture's own default.

    `origin` is adapted. `hold_out` is the share of events that stand in for a missing `dev`.
    """

    arch: str | None = None
    origin: str | None = None
    train: tuple[Path, ...]
    output: Path
    dev: Path | None = None
    hold_out: float | None = None
    exclude: tuple[Path, ...] = ()
    base: str | None = None
    vectors: Path | None = None
    prompt: str | None = None
    name: str | None = None
    epochs: float | None = None
    patience: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    contrast: float | None = None
    verdicts: tuple[Path, ...] = ()
    bits: int | None = None
    precision: Literal["fp32", "bf16"] = "fp32"
    seed: int = 0
    device: str = "auto"
    threads: int | None = None
    resume: bool = False
    force: bool = False

    @property
    def model_name(self) -> str:
        return self.name or self.output.resolve().name

    @property
    def checkpoint(self) -> Path:
        """Beside the output, which appears only when it is complete."""
        output = self.output.resolve()
        return output.with_name(f"{output.name}.checkpoint")
