"""Storing tasks and answers, and keeping track of which answers count.

No answer is ever deleted. A task counts its first answers from workers in good standing, up to its
quota, and everything else follows from those. That is what makes an exclusion reversible.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from ifthen.annotation.coreference import kept_readings
from ifthen.annotation.options import judged_as
from ifthen.annotation.tasks import (
    COREFERENCE,
    WRITING,
    Answer,
    Reply,
    Task,
    checked_tails,
    new_task,
)
from ifthen.errors import InputError
from ifthen.graph.words import fold

TASK_COLUMNS = "key, kind, event, relation, options"


def to_task(row: Iterable[Any]) -> Task:
    key, kind, event, relation, options = row
    return Task(
        key=key, kind=kind, event=event, relation=relation, options=tuple(json.loads(options))
    )


def read_tasks(db: Connection, where: str, *values: object) -> list[Task]:
    query = f"SELECT {TASK_COLUMNS} FROM tasks WHERE {where} ORDER BY id"
    return [to_task(row) for row in db.execute(query, values)]


def read_answers(db: Connection, where: str = "TRUE", *values: object) -> list[Answer]:
    """Return answers by task, and within a task in the order in which they came."""
    rows = db.execute(
        f"""SELECT {TASK_COLUMNS}, worker, tails, votes, seconds, counted AND wanted
        FROM tasks JOIN answers ON task = key WHERE {where} ORDER BY tasks.id, answers.id""",
        values,
    )
    return [
        Answer(
            task=to_task(task),
            worker=worker,
            tails=json.loads(tails),
            votes=json.loads(votes),
            seconds=seconds,
            counts=bool(counts),
        )
        for *task, worker, tails, votes, seconds, counts in rows
    ]


def find_task(db: Connection, key: str) -> Task:
    found = read_tasks(db, "key = ?", key) if key.isascii() else []
    if not found:
        raise InputError(f"The project has no task {key[:60]!r}.")
    return found[0]


def add_task(db: Connection, task: Task, quota: int, *, vote: str | None = None) -> bool:
    """Return whether the task is new."""
    described = (task.key, task.kind, task.event, task.relation, json.dumps(task.options))
    added = db.execute(
        f"""INSERT INTO tasks ({TASK_COLUMNS}, folded, quota, missing, vote)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO NOTHING""",
        (*described, fold(task.event), quota, quota, vote),
    )
    return bool(added.rowcount)


def set_quota(db: Connection, task: Task, quota: int) -> None:
    """Change how many answers a task takes, but not to fewer than count already."""
    change = "UPDATE tasks SET quota = max(:quota, quota - missing), missing = 0"
    values = {"key": task.key, "quota": quota}
    if db.execute(f"{change} WHERE key = :key AND quota != :quota", values).rowcount:
        recount(db, task)


def as_shown(db: Connection, task: Task, worker: str) -> Task | None:
    """Take the worker's own tails out of a task's options. None if that leaves nothing to judge."""
    if not task.relation:
        return task
    # The plus keeps SQLite from searching all the worker's answers, in place of the event's.
    written = read_answers(db, "folded = ? AND +worker = ?", fold(task.event), worker)
    tails = (tail for answer in written for tail in answer.tails.get(task.relation, ()))
    own = {option for tail in tails for option in judged_as(tail, task.relation)}
    others = tuple(option for option in task.options if fold(option) not in own)
    return replace(task, options=others) if others else None


def record(db: Connection, task: Task, worker: str, reply: Reply, seconds: float | None) -> bool:
    """Check and store a reply. Return False if the very same one is there already."""
    if unknown := [option for option in reply.chosen if option not in task.options]:
        raise InputError(f"The task has no option {unknown[0][:60]!r}.")
    if not (shown := as_shown(db, task, worker)):
        raise InputError(f"{worker} wrote these tails, and so cannot judge them.")
    tails = checked_tails(task, reply)
    votes = {option: option in reply.chosen for option in shown.options}
    for earlier in read_answers(db, "key = ? AND worker = ?", task.key, worker):
        if earlier.tails != tails or not votes.items() <= earlier.votes.items():
            raise InputError(f"{worker} has already given another answer to this task.")
        return False
    db.execute(
        "INSERT INTO answers (task, worker, tails, votes, seconds) VALUES (?, ?, ?, ?, ?)",
        (task.key, worker, json.dumps(tails), json.dumps(votes), seconds),
    )
    db.execute("DELETE FROM leases WHERE task = ? AND worker = ?", (task.key, worker))
    recount(db, task)
    return True


def recount(db: Connection, task: Task) -> None:
    """Work out again which of a task's answers count, and which readings they keep."""
    (quota,) = db.execute("SELECT quota FROM tasks WHERE key = ?", (task.key,)).fetchone()
    for statement in (
        """UPDATE answers SET counted = id IN (
            SELECT id FROM answers JOIN workers ON name = worker
            WHERE task = :key AND NOT excluded ORDER BY id LIMIT :quota
        ) WHERE task = :key""",
        """UPDATE tasks SET missing = quota - (SELECT total(counted) FROM answers WHERE task = :key)
        WHERE key = :key""",
    ):
        db.execute(statement, {"key": task.key, "quota": quota})
    if task.kind == COREFERENCE:
        _settle(db, task, quota)


def _settle(db: Connection, vote: Task, quota: int) -> None:
    ballots = (answer.votes for answer in read_answers(db, "key = ? AND counted", vote.key))
    db.execute("UPDATE tasks SET wanted = FALSE WHERE vote = ?", (vote.key,))
    for reading in kept_readings(ballots, quota):
        for kind in WRITING:
            task = new_task(kind, reading)
            if not add_task(db, task, quota, vote=vote.key):
                db.execute("UPDATE tasks SET wanted = TRUE WHERE key = ?", (task.key,))
