"""Handing tasks out: a lease holds one of a task's places for one worker, for a while."""

import json
from itertools import chain
from sqlite3 import Connection

from ifthen.annotation.database import read_settings
from ifthen.annotation.ledger import TASK_COLUMNS, as_shown, find_task, record, to_task
from ifthen.annotation.tasks import Reply, Task
from ifthen.errors import InputError


class TaskTakenError(InputError):
    """A reply that came after others had filled its task."""

    code = "task_taken"


# A task has room for a worker who holds one of its places, or if others do not hold them all.
_HAS_ROOM = """missing AND (
    EXISTS (SELECT 1 FROM leases WHERE task = key AND worker = :worker AND expires > :now)
    OR missing > (SELECT count(*) FROM leases WHERE task = key AND expires > :now)
)"""
_AVAILABLE = f"""
    SELECT {TASK_COLUMNS} FROM tasks
    WHERE wanted AND missing AND {{which}}
    AND NOT EXISTS (SELECT 1 FROM answers WHERE task = key AND worker = :worker)
    AND NOT EXISTS (
        SELECT 1 FROM leases WHERE task = key AND worker = :worker AND declined NOT NULL
    )
    AND {_HAS_ROOM}
    ORDER BY {{order}}
"""
_BEGUN = _AVAILABLE.format(
    which="key IN (SELECT task FROM leases WHERE worker = :worker)",
    order="(SELECT expires FROM leases WHERE task = key AND worker = :worker) DESC",
)
_OLDEST = _AVAILABLE.format(which="TRUE", order="id")
# So that they are not searched again, and `status` knows that they need someone else.
_NOTE_OWN = "REPLACE INTO leases VALUES (?, ?, NULL, 0, 'own')"
_SKIPPED = f"""
    SELECT {TASK_COLUMNS} FROM tasks JOIN leases AS own ON own.task = key
    WHERE own.worker = :worker AND own.declined = 'skipped' AND wanted AND {_HAS_ROOM}
    AND NOT (SELECT excluded FROM workers WHERE name = :worker)
    ORDER BY own.rowid DESC
"""


def lease(db: Connection, worker: str, now: float) -> Task | None:
    """Return the task that the worker has begun, or else the oldest one that they can do."""
    if db.execute("SELECT excluded FROM workers WHERE name = ?", (worker,)).fetchone()[0]:
        return None
    values = {"worker": worker, "now": now, "expires": now + read_settings(db).lease_seconds}
    rows = chain.from_iterable(db.execute(query, values) for query in (_BEGUN, _OLDEST))
    task, own = None, []
    for candidate in map(to_task, rows):
        if task := as_shown(db, candidate, worker):
            break
        own.append((candidate.key, worker))
    db.executemany(_NOTE_OWN, own)
    if task:
        db.execute(
            """INSERT INTO leases (task, worker, opened, expires)
            VALUES (:key, :worker, :now, :expires)
            ON CONFLICT DO UPDATE SET opened = iif(expires > :now, opened, NULL), expires = :expires
            """,
            {**values, "key": task.key},
        )
    return task


def given_task(db: Connection, worker: str, key: str) -> Task:
    """Return a task as the worker was shown it. One that they were never given stays unknown."""
    given = db.execute(
        """SELECT 1 FROM leases WHERE task = :key AND worker = :worker
        UNION SELECT 1 FROM answers WHERE task = :key AND worker = :worker""",
        {"key": key, "worker": worker},
    )
    if given.fetchone() and (task := as_shown(db, find_task(db, key), worker)):
        return task
    raise InputError(f"{worker} was not given this task.")


def submit(db: Connection, worker: str, key: str, reply: Reply, now: float) -> bool:
    """Store a reply, even a late one if its task still has room. False if it was there already."""
    task = given_task(db, worker, key)
    held = db.execute(
        f"""SELECT iif(expires > :now, :now - opened, NULL), {_HAS_ROOM}
        FROM tasks JOIN leases ON task = key WHERE key = :key AND worker = :worker""",
        {"key": key, "worker": worker, "now": now},
    ).fetchone()
    seconds, has_room = held or (None, True)  # An answer has taken the place of its lease.
    if not has_room:
        raise TaskTakenError(
            "This task went to other people while it was open, so your answer was not stored. "
            "Skip it to go on."
        )
    return record(db, task, worker, reply, seconds)


def skip(db: Connection, worker: str, key: str) -> None:
    """Give a task back to the others. It comes to this worker again only by `resume`."""
    change = "UPDATE leases SET declined = 'skipped', expires = 0 WHERE task = ? AND worker = ?"
    db.execute(change, (key, worker))


def skipped(db: Connection, worker: str, now: float) -> list[Task]:
    """Return the tasks that a worker has skipped and that still have room, the newest first."""
    return [to_task(row) for row in db.execute(_SKIPPED, {"worker": worker, "now": now})]


def resume(db: Connection, worker: str, key: str, now: float) -> None:
    """Undo `skip`, so that the task is the worker's next one."""
    task = given_task(db, worker, key)
    values = {"worker": worker, "key": key, "expires": now + read_settings(db).lease_seconds}
    own = "task = :key AND worker = :worker AND declined = 'skipped'"
    if task.key in (other.key for other in skipped(db, worker, now)):
        change = "UPDATE leases SET declined = NULL, opened = NULL, expires = :expires"
        db.execute(f"{change} WHERE {own}", values)
    elif db.execute(f"SELECT 1 FROM leases WHERE {own}", values).fetchone():
        raise TaskTakenError("That task has gone to other people since you skipped it.")


def note_own_tasks(db: Connection, kind: str) -> None:
    """Keep the open tasks of a kind from those who wrote all that they judge."""
    writers = db.execute(
        f"""SELECT {TASK_COLUMNS}, (
            SELECT json_group_array(DISTINCT worker) FROM tasks AS written
            JOIN answers ON task = written.key
            WHERE written.folded = tasks.folded AND tails != '{{}}'
        ) FROM tasks WHERE kind = ? AND wanted AND missing""",
        (kind,),
    ).fetchall()
    for *row, names in writers:
        task = to_task(row)
        own = [name for name in json.loads(names) if not as_shown(db, task, name)]
        db.executemany(_NOTE_OWN, [(task.key, name) for name in own])
