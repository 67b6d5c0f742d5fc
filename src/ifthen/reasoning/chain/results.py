"""What `chain` returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ifthen.documents import Document
from ifthen.reasoning.chain.graphviz import Arrow, as_dot
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True, kw_only=True)
class Step(Document):
    """An event in a chain, and the steps that lead further from the start.

    Attributes:
        event: The same as `text`, with its subject as PersonX.
        relation: How it was inferred from the step before, as `tail`.
        score: The tail's plausibility, times the chance that the relation applies.
        path_score: The product of the scores from the start to here.
    """

    text: str
    event: str
    people: Mapping[str, str]
    relation: str
    tail: str
    score: float
    path_score: float
    steps: tuple["Step", ...] = ()
    binding: Binding | None = field(default=None, repr=False, compare=False)

    def walk(self) -> Iterator["Step"]:
        """Yield this step and all beyond it, depth first."""
        yield self
        for step in self.steps:
            yield from step.walk()


@dataclass(frozen=True, slots=True, kw_only=True)
class Route(Document):
    """A path to a goal: `events[n]` leads to `events[n + 1]` by `relations[n]`.

    An xNeed, xIntent, xAttr or isAfter among them was inferred backward, from the later event.
    """

    events: tuple[str, ...]
    relations: tuple[str, ...]
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Chain(Document):
    """Trees of causes and effects, or with a goal (`to`) the paths to it. The best come first."""

    json_optional = ("causes", "effects", "to", "paths", "warnings")

    text: str
    event: str
    people: Mapping[str, str]
    model: str
    causes: tuple[Step, ...] = ()
    effects: tuple[Step, ...] = ()
    to: str | None = None
    paths: tuple[Route, ...] = ()
    warnings: tuple[str, ...] = ()
    binding: Binding | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        document = Document.to_dict(self)
        for searched in ("causes", "effects") if self.to is None else ("paths",):
            document.setdefault(searched, [])
        return document

    def to_dot(self) -> str:
        """Return a Graphviz graph whose arrows run forward in time."""
        causes = _outward(self.text, self.causes)
        arrows = [(late, early, label) for early, late, label in causes]
        arrows += _outward(self.text, self.effects)
        for path in self.paths:
            arrows += zip(path.events, path.events[1:], path.relations, strict=False)
        return as_dot([self.text] if self.to is None else [self.text, self.to], arrows)


def _outward(origin: str, steps: Sequence[Step]) -> Iterator[Arrow]:
    for step in steps:
        yield origin, step.text, f"{step.relation} {step.score:.2f}"
        yield from _outward(step.text, step.steps)
