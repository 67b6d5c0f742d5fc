"""The human evaluation of Sap et al. (2019), from sampling to its Table 4."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from sqlite3 import Connection
from statistics import fmean
from typing import Any

from ifthen.annotation.judging import add_judging, validity
from ifthen.annotation.ledger import read_answers, read_tasks
from ifthen.annotation.options import options_from
from ifthen.annotation.tasks import EVALUATION
from ifthen.errors import InputError
from ifthen.evaluation import bootstrap
from ifthen.evaluation.gold import Gold, Pair, select_gold
from ifthen.evaluation.predictions import TAILS_SCORED, Predictions
from ifthen.graph.words import fold
from ifthen.knowledge import Triple, in_relation_order, is_none, select_relations
from ifthen.models.folder import event_digest

logger = logging.getLogger(__name__)

GOLD = "gold"
# With fewer, all of them favour one system by chance too often for the bootstrap to mean much.
MIN_EVENTS = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """A percentage, with its 95% interval if it rests on at least `MIN_EVENTS` events."""

    value: float
    interval: tuple[float, float] | None
    events: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Gap(Estimate):
    """A paired difference. Where it has an interval, it has a two-sided `p_value` too."""

    p_value: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Precision:
    """A row of the table. `tails` is the mean number of judged tails in one of its lists."""

    name: str
    average: Estimate
    by_relation: Mapping[str, Estimate]
    tails: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """The precision of `first` minus that of `second`, on the pairs that both answer."""

    first: str
    second: str
    average: Gap
    by_relation: Mapping[str, Gap]


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    """Precision@10 by system and relation. It is final when `missing_answers` is 0."""

    systems: tuple[Precision, ...]
    differences: tuple[Difference, ...]
    judges: int
    missing_answers: int

    @property
    def relations(self) -> tuple[str, ...]:
        return in_relation_order(name for system in self.systems for name in system.by_relation)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def draw_sample(
    triples: Iterable[Triple],
    *,
    events: int = 100,
    relations: str | Iterable[str] | None = None,
    seed: int = 0,
) -> Gold:
    """Draw events, and keep every relation of each, even where people answered "none"."""
    triples = list(triples)
    gold = select_gold((t for t in triples if not is_none(t.tail)), sample=events, seed=seed)
    names = select_relations(relations, in_relation_order(t.relation for t in triples))
    pairs = (Pair(event, name) for event in gold.events for name in names)
    references = {pair: gold.references.get(pair, {}) for pair in pairs}
    return replace(gold, references=references, relations=names)


def add_comparison(db: Connection, gold: Gold, systems: Sequence[Predictions], judges: int) -> int:
    """Make this the project's comparison, and return how many new tasks it takes.

    All systems' tails are pooled, so one that several gave is judged once, for all of them.
    """
    lists: dict[str, Mapping[Pair, Iterable[str]]] = {}
    for system in systems:
        if system.name in (*lists, GOLD):
            raise InputError(f"Two of the systems to compare are called {system.name!r}.")
        if not any(system.tails.values()):
            raise InputError(f"{system.name} has no tails for the {len(gold.events)} events drawn.")
        _warn_of_leaks(system, gold)
        lists[system.name] = {pair: tails[:TAILS_SCORED] for pair, tails in system.tails.items()}
    lists[GOLD] = gold.references

    db.execute("DELETE FROM lists")
    pools: dict[Pair, set[str]] = {pair: set() for pair in gold.references}
    for name, by_pair in lists.items():
        for pair, tails in by_pair.items():
            options = options_from(tail for tail in tails if not is_none(tail))
            pools[pair].update(options)
            db.execute("INSERT INTO lists VALUES (?, ?, ?, ?)", (name, *pair, json.dumps(options)))
    for task in read_tasks(db, "kind = ?", EVALUATION):
        pool = set(map(fold, pools.get(Pair(task.event, task.relation), ())))
        wanted = not pool.isdisjoint(map(fold, task.options))
        db.execute("UPDATE tasks SET wanted = ? WHERE key = ?", (wanted, task.key))
    return add_judging(db, EVALUATION, pools, judges=judges, seed=gold.seed)


def _warn_of_leaks(system: Predictions, gold: Gold) -> None:
    known = system.training_events or ()
    if leaked := [event for event in gold.events if event_digest(event) in known]:
        logger.warning(
            "%s was trained on %d of the %d events drawn, such as %r, which may flatter it.",
            *(system.name, len(leaked), len(gold.events), leaked[0]),
        )


def read_results(db: Connection) -> Results:
    """Score each list by the share of its tails that a judge found valid, averaged over judges."""
    answers = read_answers(db, "kind = ? AND counted AND wanted", EVALUATION)
    valid = validity(answers, EVALUATION)
    shares: defaultdict[str, dict[Pair, list[float]]] = defaultdict(dict)
    for name, event, relation, tails in db.execute("SELECT * FROM lists ORDER BY rowid"):
        pair = Pair(event, relation)
        options = map(fold, json.loads(tails))
        if judged := [valid[pair, option] for option in options if (pair, option) in valid]:
            shares[name][pair] = judged
    scores = {
        name: {pair: 100 * fmean(judged) for pair, judged in lists.items()}
        for name, lists in shares.items()
    }
    query = "SELECT coalesce(sum(missing), 0) FROM tasks WHERE kind = ? AND wanted"
    return Results(
        systems=tuple(
            Precision(
                name=name,
                average=_estimate(by_pair),
                by_relation={r: _estimate(part) for r, part in _by_relation(by_pair).items()},
                tails=fmean(map(len, shares[name].values())),
            )
            for name, by_pair in scores.items()
        ),
        differences=tuple(_differences(scores)),
        judges=len({answer.worker for answer in answers}),
        missing_answers=db.execute(query, (EVALUATION,)).fetchone()[0],
    )


def _differences(scores: Mapping[str, Mapping[Pair, float]]) -> Iterable[Difference]:
    for (first, ours), (second, theirs) in combinations(scores.items(), 2):
        if gaps := {pair: ours[pair] - theirs[pair] for pair in ours if pair in theirs}:
            by_relation = {name: _gap(part) for name, part in _by_relation(gaps).items()}
            yield Difference(
                first=first, second=second, average=_gap(gaps), by_relation=by_relation
            )


def _gap(gaps: Mapping[Pair, float]) -> Gap:
    found = _estimate(gaps)
    p_value = bootstrap.p_value(bootstrap.resample(gaps, seed=0)) if found.interval else None
    return Gap(value=found.value, interval=found.interval, events=found.events, p_value=p_value)


def _estimate(scores: Mapping[Pair, float]) -> Estimate:
    events = len({pair.event for pair in scores})
    enough = events >= MIN_EVENTS
    return Estimate(
        value=fmean(fmean(part.values()) for part in _by_relation(scores).values()),
        interval=bootstrap.interval(bootstrap.resample(scores, seed=0)) if enough else None,
        events=events,
    )


def _by_relation(scores: Mapping[Pair, float]) -> dict[str, dict[Pair, float]]:
    return {
        relation: {pair: score for pair, score in scores.items() if pair.relation == relation}
        for relation in in_relation_order(pair.relation for pair in scores)
    }
