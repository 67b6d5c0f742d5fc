"""The kinds of task, and what makes an answer to one acceptable.

A task asks either for tails of some relations, or for a vote on each of its options.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ifthen.datasets.answers import checked_text
from ifthen.errors import InputError
from ifthen.graph.words import fold
from ifthen.knowledge import NONE, RELATIONS_BY_NAME

MAX_TAILS = 4
MAX_TAIL_CHARACTERS = 300
_NOTHING = (NONE, "n/a")  # Not "nan", as in data files: from a person, that is a word.

WRITING = {
    "intent-reaction": ("xIntent", "xReact", "oReact"),
    "need-want": ("xNeed", "xWant", "oWant"),
    "effects": ("xEffect", "oEffect"),
    "attributes": ("xAttr",),
}
COREFERENCE, VALIDATION, EVALUATION = "coreference", "validation", "evaluation"
KINDS = (COREFERENCE, *WRITING, VALIDATION, EVALUATION)


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """One page of work.

    Attributes:
        key: Names it in forms and files. It is a digest, so adding a task twice adds it once.
        relation: The one whose tails are its `options`, in validation and evaluation.
    """

    key: str
    kind: str
    event: str
    relation: str = ""
    options: tuple[str, ...] = ()

    @property
    def relations(self) -> tuple[str, ...]:
        """The relations to write tails for."""
        return WRITING.get(self.kind, ())


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """What a worker sent, unchecked: tails by relation, or the options that they find valid."""

    tails: Mapping[str, Sequence[str]] = field(default_factory=dict)
    chosen: Collection[str] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """A checked reply.

    Attributes:
        votes: Valid or not, for each option but the worker's own tails.
        seconds: From opening the task to sending it; None if unknown, or if the worker left.
        counts: False when its worker is excluded, or its task was full or is no longer wanted.
    """

    task: Task
    worker: str
    tails: Mapping[str, Sequence[str]]
    votes: Mapping[str, bool]
    seconds: float | None
    counts: bool


def new_task(kind: str, event: str, *, relation: str = "", options: Sequence[str] = ()) -> Task:
    content = ascii([kind, fold(event), relation, *map(fold, options)])
    key = f"{kind}-{hashlib.sha256(content.encode()).hexdigest()[:14]}"
    return Task(key=key, kind=kind, event=event, relation=relation, options=tuple(options))


def checked_tails(task: Task, reply: Reply) -> dict[str, list[str]]:
    """Return one to four different tails, or "none" alone, for each of the task's relations."""
    return {name: checked_answers(name, reply.tails.get(name, ())) for name in task.relations}


def checked_answers(relation: str, typed: Iterable[str]) -> list[str]:
    asked = f'"{RELATIONS_BY_NAME[relation].question}"'
    distinct: dict[str, str] = {}
    for text in typed:
        if tail := " ".join(text.split()):
            checked_text(tail, f"answer to {asked}", MAX_TAIL_CHARACTERS)
            tail = NONE if fold(tail) in _NOTHING else tail
            distinct.setdefault(fold(tail), tail)
    if not distinct:
        raise InputError(f'{asked} has no answer. Write one, or "none" if nothing applies.')
    if NONE in distinct and len(distinct) > 1:
        raise InputError(f'{asked} has both "none" and another answer. Keep one of the two.')
    if len(distinct) > MAX_TAILS:
        raise InputError(f"{asked} has {len(distinct)} answers, and the limit is {MAX_TAILS}.")
    return list(distinct.values())
