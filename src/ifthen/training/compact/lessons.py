"""What a compact network is taught about one reading, and the epochs that are made of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from ifthen.errors import InputError
from ifthen.knowledge import NONE, Triple
from ifthen.text.tails import clean_tail
from ifthen.training.compact.examples import TailNormalizer, restore_none_counts
from ifthen.training.data import TrainingSet
from ifthen.training.verdicts import Verdict

Answer = tuple[str, str]
"""A relation and a tail."""

_APPROVED_WEIGHT = 0.5  # of a tail that was marked right, beside one that was written
_LONGEST_APPROVED = 6  # words. Longer ones are a test's choices, and no pattern for an answer.


@dataclass(frozen=True)
class Lesson:
    """A reading, with what was said about it.

    Attributes:
        tails: Answers for the decoder to write, with their weights.
        verdicts: Answers that a judge marked right or wrong.
        genuine: Whether each answer was written for this question, or made up to be wrong.
        criticized: The few of all those that the critic reads, since each costs as much as a text.
    """

    reading: str
    tails: Mapping[Answer, float]
    verdicts: Mapping[Answer, bool] = field(default_factory=dict)
    genuine: Mapping[Answer, bool] = field(default_factory=dict)
    criticized: Mapping[Answer, bool] = field(default_factory=dict)


def prepare_lessons(data: TrainingSet) -> tuple[list[Lesson], list[Lesson], Callable[[str], bool]]:
    """Return the train and dev lessons, and the test of which words a model may write."""
    sources = [restore_none_counts(source) for source in data.sources]
    normalizer = TailNormalizer(chain.from_iterable(sources))
    train = [lesson for source in sources for lesson in _written(source, normalizer)]
    if not train:
        raise InputError("Every tail in the training data is empty.")
    judged = _judged(data.verdicts, normalizer)
    return train + judged, _written(data.dev, normalizer), normalizer.is_word


def _written(triples: Iterable[Triple], normalizer: TailNormalizer) -> list[Lesson]:
    """Group tails by reading, in an order that does not depend on the file's."""
    tails: defaultdict[str, Counter[Answer]] = defaultdict(Counter)
    for triple in triples:
        if tail := normalizer.normalize(triple.tail, triple.relation):
            tails[triple.event][triple.relation, tail] += triple.count
    return [Lesson(reading, dict(sorted(tails[reading].items()))) for reading in sorted(tails)]


def _judged(verdicts: Sequence[Verdict], normalizer: TailNormalizer) -> list[Lesson]:
    marks: defaultdict[str, dict[Answer, bool]] = defaultdict(dict)
    for reading, relation, tail, right in verdicts:
        marks[reading][relation, clean_tail(tail, relation) or NONE] = right
    return [
        Lesson(
            reading,
            tails={
                (relation, plain): 1 if plain == NONE else _APPROVED_WEIGHT
                for (relation, tail), right in marked.items()
                if right and (plain := normalizer.normalize(tail, relation))
                if len(plain.split()) <= _LONGEST_APPROVED
            },
            verdicts={answer: right for answer, right in marked.items() if answer[1] != NONE},
        )
        for reading, marked in sorted(marks.items())
    ]
