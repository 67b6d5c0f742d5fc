"""What `story` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ifthen.knowledge import Tail
from ifthen.reasoning.documents import HIDDEN, OPTIONAL, Result
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True, kw_only=True)
class Mind(Result):
    """One character at one event. Only those who act have motives."""

    motives: tuple[Tail, ...]
    feelings: tuple[Tail, ...]
    wants: tuple[Tail, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoryEvent(Result):
    """A clause of a story. `step` and `sentence` count from 1."""

    step: int
    sentence: int
    speaker: str | None
    text: str
    event: str
    people: Mapping[str, str]
    characters: Mapping[str, Mind]
    binding: Binding | None = field(default=None, repr=False, compare=False, metadata=HIDDEN)


@dataclass(frozen=True, slots=True, kw_only=True)
class Link(Result):
    """The step `cause` leads to the later step `effect`, which `tail` says as its effect."""

    cause: int
    effect: int
    relation: str
    tail: str
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Story(Result):
    """A story's events in order, everyone in it, and the links between its events."""

    model: str
    characters: tuple[str, ...]
    events: tuple[StoryEvent, ...]
    links: tuple[Link, ...]
    warnings: tuple[str, ...] = field(default=(), metadata=OPTIONAL)
