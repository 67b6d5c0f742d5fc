"""The quality report: validity, agreement, time and pay, overall and for each worker."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, median
from typing import Any

from ifthen.annotation.agreement import Agreement, measure_agreement
from ifthen.annotation.flags import FLAGS, Flag, find_flags
from ifthen.annotation.judging import validity
from ifthen.annotation.options import judged_as
from ifthen.annotation.tasks import KINDS, VALIDATION, Answer
from ifthen.evaluation.gold import Pair
from ifthen.knowledge import NONE, RELATIONS_BY_NAME

RELEVANCE = "relevance"

_Item = tuple[str, str, str]  # what is asked, the task, and its option or relation


@dataclass(frozen=True, slots=True, kw_only=True)
class Pace:
    """Time on a task, and `hourly_pay`: what the timed answers earn, over the hours they took."""

    answers: int
    median_seconds: float | None
    hourly_pay: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkerQuality:
    """One worker's record, whether or not they are excluded. Shares run from 0 to 1.

    Attributes:
        valid: Of their tails that were validated.
        agreement: With others' votes and answers to the relevance question.
        none_rate: Of the relations that they were asked about.
    """

    name: str
    pace: Pace
    valid: float | None
    agreement: float | None
    none_rate: float | None
    flags: Mapping[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Quality:
    """The report. `valid`, `agreement` and `pace` cover the answers that count."""

    valid: float | None
    validated_tails: int
    agreement: Mapping[str, Agreement]
    pace: Mapping[str, Pace]
    workers: tuple[WorkerQuality, ...]
    flags: tuple[Flag, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def assess(answers: Sequence[Answer], pay: float | None) -> Quality:
    """Report on all of a project's answers. `pay` is for one answer to one task."""
    counted = [answer for answer in answers if answer.counts]
    verdicts, flags = validity(counted, VALIDATION), tuple(find_flags(answers))
    ratings: defaultdict[_Item, dict[str, bool]] = defaultdict(dict)
    by_kind, by_worker = defaultdict(list), defaultdict(list)
    for answer in answers:
        by_worker[answer.worker].append(answer)
        if answer.counts:
            by_kind[answer.task.kind].append(answer)
            for item, value in _ratings(answer):
                ratings[item][answer.worker] = value
    flagged = Counter((flag.worker, flag.flag) for flag in flags)
    validated = list(_validated(counted, verdicts))
    return Quality(
        valid=_mean(validated),
        validated_tails=len(validated),
        agreement=_agreement(ratings),
        pace={kind: _pace(by_kind[kind], pay) for kind in KINDS if kind in by_kind},
        workers=tuple(
            WorkerQuality(
                name=name,
                pace=_pace(own, pay),
                valid=_mean(_validated(own, verdicts)),
                agreement=_mean(_matches(own, ratings)),
                none_rate=_mean(NONE in tails for a in own for tails in a.tails.values()),
                flags={flag: flagged[name, flag] for flag in FLAGS},
            )
            for name, own in sorted(by_worker.items())
        ),
        flags=flags,
    )


def _ratings(answer: Answer) -> Iterator[tuple[_Item, bool]]:
    """Yield an answer's yes-or-no parts. Free text has no agreement but through validation."""
    for option, valid in answer.votes.items():
        yield (answer.task.kind, answer.task.key, option), valid
    for relation, tails in answer.tails.items():
        if RELATIONS_BY_NAME[relation].optional:
            yield (RELEVANCE, answer.task.key, relation), NONE not in tails


def _agreement(ratings: Mapping[_Item, Mapping[str, bool]]) -> dict[str, Agreement]:
    items = defaultdict(list)
    for (asked, _, _), by_worker in ratings.items():
        items[asked].append(list(by_worker.values()))
    return {asked: found for asked in items if (found := measure_agreement(items[asked]))}


def _matches(own: Iterable[Answer], ratings: Mapping[_Item, Mapping[str, bool]]) -> Iterator[bool]:
    for answer in own:
        for item, value in _ratings(answer):
            others = ratings.get(item, {}).items()
            yield from (value == theirs for worker, theirs in others if worker != answer.worker)


def _validated(
    answers: Iterable[Answer], verdicts: Mapping[tuple[Pair, str], float]
) -> Iterator[float]:
    judged = {pair for pair, _ in verdicts}
    for answer in answers:
        for relation, tails in answer.tails.items():
            if (pair := Pair(answer.task.event, relation)) in judged:
                for tail in tails:
                    options = [o for o in judged_as(tail, relation) if (pair, o) in verdicts]
                    yield from (verdicts[pair, option] for option in options[:1])


def _pace(answers: Sequence[Answer], pay: float | None) -> Pace:
    times = [answer.seconds for answer in answers if answer.seconds]
    return Pace(
        answers=len(answers),
        median_seconds=median(times) if times else None,
        hourly_pay=3600 * pay / fmean(times) if times and pay is not None else None,
    )


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
