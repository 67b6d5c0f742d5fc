"""How well a tail of the user's own follows a text."""

from dataclasses import dataclass, field

from ifthen.reasoning.documents import HIDDEN, OPTIONAL, Result
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True, kw_only=True)
class Score(Result):
    """How well a tail follows an event. `plausibility` is None for an uncalibrated model."""

    row: int
    text: str = ""
    event: str
    relation: str
    tail: str
    log_prob: float
    plausibility: float | None
    warnings: tuple[str, ...] = field(default=(), metadata=OPTIONAL)
    binding: Binding | None = field(default=None, repr=False, compare=False, metadata=HIDDEN)
