"""Taking in a returned file, whatever its layout: all of it, or none."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from ifthen.annotation.ledger import record
from ifthen.annotation.tasks import Reply, Task
from ifthen.annotation.workers import enrol
from ifthen.errors import InputError
from ifthen.files.table import Table, cell_text

NO_WORKER = "The answer names no worker. Fill that in, or pass `worker=`."

Refuse = Callable[[int, str], None]
"""Told the line of a fault, and what it is."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Returned:
    """One worker's reply to one task, and the line on which it starts."""

    line: int
    task: Task
    worker: str
    reply: Reply
    seconds: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    """What a file brought.

    Attributes:
        known: Answers that the project had already, such as from an earlier export.
        set_aside: Those of the `added` that do not count: see `Answer.counts`.
    """

    added: int
    known: int
    set_aside: int
    new_workers: tuple[str, ...]


class ReturnedFileError(InputError):
    """A file of which nothing was stored. `problems` has a message for each bad line."""

    def __init__(self, name: str, problems: Sequence[str]) -> None:
        more = f" It has {len(problems) - 1:,} more faults." if len(problems) > 1 else ""
        super().__init__(f"{problems[0]}{more} Nothing was imported from {name}.")
        self.problems = tuple(problems)


def store_returned(
    db: Connection, table: Table, read: Callable[[Refuse], Iterable[Returned]]
) -> Imported:
    """Store what `read` finds in a table. Raising undoes the caller's transaction."""
    faults: list[tuple[int, str]] = []
    first_line: dict[tuple[str, str], int] = {}
    added = 0
    last_answer, last_worker = db.execute(
        "SELECT (SELECT max(id) FROM answers), (SELECT max(rowid) FROM workers)"
    ).fetchone()
    for returned in read(lambda line, message: faults.append((line, message))):
        try:
            worker = enrol(db, returned.worker)
            if earlier := first_line.get((returned.task.key, worker)):
                raise InputError(f"{worker} answers this task on {table.place(earlier)} already.")
            first_line[returned.task.key, worker] = returned.line
            added += record(db, returned.task, worker, returned.reply, returned.seconds)
        except InputError as error:
            faults.append((returned.line, str(error)))
    if faults:
        raise ReturnedFileError(table.name, [str(table.problem(*f)) for f in sorted(faults)])
    if not first_line:
        raise InputError(f"{table.name} holds no answers.")
    (set_aside,) = db.execute(
        """SELECT count(*) FROM answers JOIN tasks ON task = key
        WHERE answers.id > ? AND NOT (counted AND wanted)""",
        (last_answer or 0,),
    ).fetchone()
    workers = db.execute("SELECT name FROM workers WHERE rowid > ?", (last_worker or 0,))
    return Imported(
        added=added,
        known=len(first_line) - added,
        set_aside=set_aside,
        new_workers=tuple(name for (name,) in workers),
    )


def checked_seconds(cell: object) -> float | None:
    if not (text := cell_text(cell)):
        return None
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"The time {text!r} could be {text.replace(',', '')} or {text.replace(',', '.')} "
            "seconds. Write it as one of those."
        )
    try:
        seconds = float(text.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise InputError(f"The time {text[:40]!r} is not a number of seconds.")
    return seconds
