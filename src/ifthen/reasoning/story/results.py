"""What `story` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ifthen.documents import Document
from ifthen.knowledge import Tail
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True, kw_only=True)
class Mind(Document):
    """One character at one event. Only those who act have motives."""

    motives: tuple[Tail, ...]
    feelings: tuple[Tail, ...]
    wants: tuple[Tail, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class StoryEvent(Document):
    """A clause of a story. `step` and `sentence` count from 1."""

    step: int
    sentence: int
    speaker: str | None
    text: str
    event: str
    people: Mapping[str, str]
    characters: Mapping[str, Mind]
    binding: Binding | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Link(Document):
    """The step `cause` leads to the step `effect`, which `tail` says as its effect.

    A link that the text states, with "because" or "so", scores 1. Only such a one can run from a
    later step to an earlier.
    """

    cause: int
    effect: int
    relation: str
    tail: str
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Story(Document):
    """A story's events in order, everyone in it, and the links between its events."""

    model: str
    characters: tuple[str, ...]
    events: tuple[StoryEvent, ...]
    links: tuple[Link, ...]
    warnings: tuple[str, ...] = ()
