"""What `infer` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ifthen.documents import Document
from ifthen.knowledge import Tail
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True)
class Answer(Document):
    """One relation's tails, best first.

    `applies` is one minus the probability of "none", calibrated if the model is. It is None for a
    model that never says "none".
    """

    applies: float | None
    tails: tuple[Tail, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Inference(Document):
    """Everything inferred from one text. `row` counts the texts of a call from 1."""

    row: int
    text: str
    event: str
    people: Mapping[str, str]
    model: str
    relations: Mapping[str, Answer]
    warnings: tuple[str, ...] = ()
    binding: Binding | None = field(default=None, repr=False, compare=False)
