"""What the probes of one audit share: its options, progress, and the cache of answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from ifthen.audit.cache import Cache
from ifthen.errors import InputError
from ifthen.progress import Progress, Report, no_progress

Question = TypeVar("Question")
Result = dict[str, Any]  # a JSON object, as docs/audit.md describes

_LEAST = {
    "seed": 0,
    "sample": 1,
    "free_outcomes": 0,
    "train_size": 1,
    "train_window": 1,
    "epochs": 1,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """All that changes an audit's figures, apart from its models and data.

    Attributes:
        sample: Use at most this many items, test sentences, objects and events.
        templates: For `actions`, in place of the paper's four. Each has one `_`.
        events: For free outcomes, in place of `free_outcomes` of COPA's premises.
        train_size: Fine-tune on at most this many sentences.
        train_window: Fine-tune on this many tokens each side of the colour, not whole sentences.
    """

    as_published: bool = False
    seed: int = 0
    sample: int | None = None
    templates: Sequence[str] = ()
    events: Sequence[str] = ()
    free_outcomes: int = 3
    fine_tune: bool = False
    train_size: int = 5_000
    train_window: int | None = None
    epochs: int = 1

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"{name} must be at least {least}, not {value}.")


@dataclass(frozen=True, slots=True)
class Session:
    """One run of the audit."""

    options: Options
    cache: Cache
    progress: Progress = no_progress

    def answers(
        self,
        task: Mapping[str, object],
        questions: Sequence[Question],
        answer: Callable[[Sequence[Question]], Sequence[Any]],
        *,
        step: int,
        description: str,
    ) -> list[Any]:
        """Return each question's answer as JSON, computing only those that are not in the cache.

        `task` holds all else that an answer depends on. Answers are stored every `step` questions,
        so an interruption loses little. They are asked shortest first, to save padding.
        """
        pending = self.cache.missing(task, questions)
        pending.sort(key=lambda question: len(repr(question)))
        if pending:
            with self.progress(description) as report:
                report(0, len(pending))
                for start in range(0, len(pending), step):
                    asked = pending[start : start + step]
                    self.cache.store(task, asked, answer(asked))
                    report(start + len(asked), len(pending))
        return self.cache.fetch(task, questions)

    def remembered(
        self, task: Mapping[str, object], work: Callable[[Report], object], *, description: str
    ) -> Any:
        """Like `answers`, for work that is done in one piece and reports its own progress."""
        if self.cache.missing(task, [None]):
            with self.progress(description) as report:
                self.cache.store(task, [None], [work(report)])
        return self.cache.fetch(task, [None])[0]
