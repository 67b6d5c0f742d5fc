"""Tasks in which people judge tails: their colleagues' in validation, models' in evaluation."""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection

from ifthen.annotation.leasing import note_own_tasks
from ifthen.annotation.ledger import add_task, read_answers, read_tasks, set_quota
from ifthen.annotation.options import options_from
from ifthen.annotation.tasks import VALIDATION, Answer, new_task
from ifthen.errors import InputError
from ifthen.evaluation.gold import Pair, draw_events
from ifthen.graph.words import fold

OPTIONS_PER_TASK = 10


def add_judging(
    db: Connection, kind: str, pools: Mapping[Pair, Collection[str]], *, judges: int, seed: int
) -> int:
    """Deal each pair's tails into shuffled tasks, and return their number.

    An option that a task of this kind has already is not asked about again, but that task now takes
    this many judges.
    """
    asked: defaultdict[Pair, set[str]] = defaultdict(set)
    for task in read_tasks(db, "kind = ?", kind):
        if (pair := Pair(task.event, task.relation)) in pools:
            asked[pair].update(map(fold, task.options))
            set_quota(db, task, judges)
    added = 0
    for pair, pool in pools.items():
        options = [o for o in options_from(sorted(pool)) if fold(o) not in asked[pair]]
        random.Random(f"{seed} {pair!a}").shuffle(options)
        hands = math.ceil(len(options) / OPTIONS_PER_TASK)
        for hand in range(hands):
            task = new_task(kind, pair.event, relation=pair.relation, options=options[hand::hands])
            added += add_task(db, task, judges)
    note_own_tasks(db, kind)
    return added


def add_validation(db: Connection, *, sample: int | None, judges: int, seed: int) -> int:
    """Have the tails of finished tasks judged. While a task is open, nobody gets to see them."""
    answers = [a for a in read_answers(db, "counted AND wanted AND NOT missing") if a.tails]
    if not answers:
        raise InputError("No writing task has all its answers yet, so none can be validated.")
    events = {answer.task.event for answer in answers}
    events = draw_events(events, sample or len(events), seed)
    pools: defaultdict[Pair, set[str]] = defaultdict(set)
    for answer in answers:
        if answer.task.event in events:
            for relation, tails in answer.tails.items():
                pools[Pair(answer.task.event, relation)].update(tails)
    return add_judging(db, VALIDATION, pools, judges=judges, seed=seed)


def validity(answers: Iterable[Answer], kind: str) -> dict[tuple[Pair, str], float]:
    """Return, for each judged option as folded, the share of its judges who found it valid."""
    votes = defaultdict(list)
    for answer in answers:
        if answer.counts and answer.task.kind == kind:
            for option, valid in answer.votes.items():
                votes[Pair(answer.task.event, answer.task.relation), fold(option)].append(valid)
    return {option: sum(cast) / len(cast) for option, cast in votes.items()}
