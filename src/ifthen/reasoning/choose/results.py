"""What `choose` returns."""

from dataclasses import dataclass, field

from ifthen.documents import Document
from ifthen.reasoning.causality import Reason
from ifthen.reasoning.rows import Failure
from ifthen.text.people import Binding


@dataclass(frozen=True, slots=True)
class Option(Document):
    """A choice, and its share of the belief: the scores of a question's options add up to 1."""

    text: str
    score: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision(Document):
    """The answer to one question.

    Attributes:
        asks_for: A relation, "cause" or "effect". None if the question fits none.
        person: Whom it asks about. None for "others", or someone who is not in the context.
        choice: The position of the best option, from 0.
    """

    json_optional = ("id", "warnings")
    json_properties = ("answer", "correct")

    row: int
    id: str | None
    context: str
    question: str
    asks_for: str | None
    person: str | None
    options: tuple[Option, ...]
    choice: int
    label: int | None
    warnings: tuple[str, ...] = ()
    binding: Binding | None = field(default=None, repr=False, compare=False)

    @property
    def answer(self) -> str:
        return self.options[self.choice].text

    @property
    def correct(self) -> bool | None:
        return None if self.label is None else self.choice == self.label


@dataclass(frozen=True, slots=True)
class Decisions(Document):
    """One item for each row of a file, in order."""

    json_properties = ("accuracy",)

    model: str
    items: tuple[Decision | Failure, ...]

    @property
    def answered(self) -> list[Decision]:
        return [item for item in self.items if isinstance(item, Decision)]

    @property
    def failed(self) -> list[Failure]:
        return [item for item in self.items if isinstance(item, Failure)]

    @property
    def accuracy(self) -> float | None:
        """The share of right answers among those with a label, or None if none has one."""
        marks = [item.correct for item in self.answered if item.correct is not None]
        return sum(marks) / len(marks) if marks else None
