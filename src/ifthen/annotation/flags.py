"""Signs of copied, junk or rushed work. They point the owner at answers, and decide nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ifthen.annotation.tasks import Answer
from ifthen.annotation.wording import EXAMPLE_EVENT, EXAMPLE_TAILS
from ifthen.graph.words import fold
from ifthen.knowledge import NONE
from ifthen.text.words.lexicon import look_up

FLAGS = ("copied", "junk", "rushed")

_SECONDS_TO_READ = 1.5
_SECONDS_PER_OPTION = 0.4
_CHARACTERS_PER_SECOND = 15  # 180 words a minute
_WORDS_BEYOND_CHANCE = 8
_REPEATS_BEYOND_CHANCE = 5

_WORD = re.compile(r"[^\W\d_]+")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEY_RUNS = [row[at : at + 4] for row in _KEY_ROWS for at in range(len(row) - 3)]
_MASHED = re.compile(
    "|".join([*_KEY_RUNS, r"^(.{1,3})\1{2,}", "[b-df-hj-np-tv-xz]{5}", "^[^aeiouy]+$"])
)
_EVASIONS = frozenset({"idk", "dunno", "i don't know", "no idea", "test", "same", "see above"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Flag:
    """One of `FLAGS` on one answer."""

    flag: str
    worker: str
    task: str
    event: str
    reason: str


def find_flags(answers: Sequence[Answer]) -> Iterator[Flag]:
    """Flag answers, which must be in the order in which each task received them."""
    copies = _Copies(answers)
    for answer in answers:
        reasons = (copies.reason(answer), _junk(answer), _rushed(answer))
        for flag, reason in zip(FLAGS, reasons, strict=True):
            if reason:
                task = answer.task
                yield Flag(
                    flag=flag, worker=answer.worker, task=task.key, event=task.event, reason=reason
                )


def is_junk(tail: str) -> bool:
    """Tell mashed keys and evasions from words, however badly those are spelt."""
    folded = fold(tail)
    return folded in _EVASIONS or all(
        len(word) == 1 or (word.isascii() and _MASHED.search(word) and not look_up(word).known)
        for word in _WORD.findall(folded)
    )


class _Copies:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._first_writer: dict[tuple[str, frozenset[str]], str] = {}
        self._habits: defaultdict[tuple[str, str], Counter[frozenset[str]]] = defaultdict(Counter)
        for answer in answers:
            self._first_writer.setdefault((answer.task.key, _written(answer)), answer.worker)
            self._habits[answer.worker, answer.task.kind][_written(answer)] += 1

    def reason(self, answer: Answer) -> str | None:
        event, written = fold(answer.task.event), _written(answer)
        if not written:
            return None
        if event in written:
            return "repeats the event"
        examples = {fold(tail) for name in answer.tails for tail in EXAMPLE_TAILS[name]}
        if len(written & examples) > 1 and written <= examples and event != fold(EXAMPLE_EVENT):
            return "repeats the example in the instructions"
        first = self._first_writer[answer.task.key, written]
        if first != answer.worker and len(" ".join(written).split()) >= _WORDS_BEYOND_CHANCE:
            return f"is word for word what {first} wrote"
        habits = self._habits[answer.worker, answer.task.kind]
        if habits[written] >= max(_REPEATS_BEYOND_CHANCE, habits.total() / 5):
            return f"is the same for {habits[written]} events: {'; '.join(sorted(written))}"
        return None


def _written(answer: Answer) -> frozenset[str]:
    return frozenset(fold(tail) for tails in answer.tails.values() for tail in tails) - {NONE}


def _junk(answer: Answer) -> str | None:
    junk = [tail for tails in answer.tails.values() for tail in tails if is_junk(tail)]
    return "; ".join(junk) or None


def _rushed(answer: Answer) -> str | None:
    typing = sum(map(len, _written(answer))) / _CHARACTERS_PER_SECOND
    least = _SECONDS_TO_READ + typing + _SECONDS_PER_OPTION * len(answer.votes)
    if answer.seconds is not None and answer.seconds < least:
        return f"took {answer.seconds:.1f} s, where reading and typing take {least:.1f} s"
    return None
