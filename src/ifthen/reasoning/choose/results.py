"""What `choose` returns."""

from dataclasses import dataclass, field

from ifthen.reasoning.causality import Reason
from ifthen.reasoning.documents import HIDDEN, OPTIONAL, Result, computed
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True)
class Option(Result):
    """A choice, and its share of the belief: the scores of a question's options add up to 1."""

    text: str
    score: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision(Result):
    """The answer to one question.

    Attributes:
        asks_for: A relation, "cause" or "effect". None if the question fits none.
        person: Whom it asks about. None for "others", or someone who is not in the context.
        choice: The position of the best option, from 0.
    """

    row: int
    id: str | None = field(metadata=OPTIONAL)
    context: str
    question: str
    asks_for: str | None
    person: str | None
    options: tuple[Option, ...]
    choice: int
    label: int | None
    warnings: tuple[str, ...] = field(default=(), metadata=OPTIONAL)
    binding: Binding | None = field(default=None, repr=False, compare=False, metadata=HIDDEN)

    @computed
    def answer(self) -> str:
        return self.options[self.choice].text

    @computed
    def correct(self) -> bool | None:
        return None if self.label is None else self.choice == self.label


@dataclass(frozen=True, slots=True)
class Failure(Result):
    """A row of a file that holds no usable question."""

    row: int
    error: str


@dataclass(frozen=True, slots=True)
class Decisions(Result):
    """One item for each row of a file, in order."""

    model: str
    items: tuple[Decision | Failure, ...]

    @property
    def answered(self) -> list[Decision]:
        return [item for item in self.items if isinstance(item, Decision)]

    @property
    def failed(self) -> list[Failure]:
        return [item for item in self.items if isinstance(item, Failure)]

    @computed
    def accuracy(self) -> float | None:
        """The share of right answers among those with a label, or None if none has one."""
        marks = [item.correct for item in self.answered if item.correct is not None]
        return sum(marks) / len(marks) if marks else None
