"""Tasks as a plain table, with a row for each question and empty cells to fill in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from ifthen.annotation.exchange.returned import NO_WORKER, Refuse, Returned, checked_seconds
from ifthen.annotation.ledger import as_shown, find_task
from ifthen.annotation.tasks import MAX_TAILS, Reply, Task
from ifthen.annotation.wording import RELEVANCE, choice_question, question
from ifthen.annotation.workers import enrol
from ifthen.errors import InputError
from ifthen.files.atomic import set_aside
from ifthen.files.reading import read_table
from ifthen.files.table import Table, cell_text
from ifthen.files.writing import Destination, write_table
from ifthen.graph.words import fold

_ANSWERS = tuple(f"answer{number}" for number in range(1, MAX_TAILS + 1))
COLUMNS = ("task", "event", "question", "item", *_ANSWERS, "worker", "seconds")

_VERDICTS = {
    **dict.fromkeys(["yes", "y", "true", "1"], True),
    **dict.fromkeys(["no", "n", "false", "0"], False),
}


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    answers: list[str]
    seconds: float | None


def write_sheet(destination: Destination, tasks: Iterable[Task]) -> None:
    """Write the tasks. A row's `item` is the relation to write for, or the option to vote on."""
    blanks = [""] * (len(COLUMNS) - COLUMNS.index("answer1"))
    rows = (
        (task.key, task.event, _question(task, item), item, *blanks)
        for task in tasks
        for item in task.relations or task.options
    )
    if destination != "-" and _holds_answers(Path(destination)):
        set_aside(Path(destination))
    write_table(destination, COLUMNS, rows)


def _holds_answers(path: Path) -> bool:
    if path.is_file():
        with suppress(InputError), read_table(path, columns=COLUMNS) as table:
            places = [at for at, name in enumerate(table.columns) if name in _ANSWERS]
            return any(row.error or cell_text(row.cells[at]) for row in table for at in places)
    return False


def _question(task: Task, item: str) -> str:
    if task.options:
        return f"{choice_question(task)} Does the item make sense? Write yes or no."
    if item in RELEVANCE:
        return f'{RELEVANCE[item]} If not, write "none". If so: {question(item)}'
    return question(item)


def read_sheet(
    db: Connection, table: Table, worker: str | None, refuse: Refuse
) -> Iterator[Returned]:
    """Gather each worker's rows of each task, in any order. Unanswered rows are passed over."""
    table.require("task", "item", "answer1")
    task_of, worker_of = cache(partial(find_task, db)), cache(partial(enrol, db))
    replies: defaultdict[tuple[Task, str], dict[str, _Row]] = defaultdict(dict)
    faulty = set()
    for record in table:
        cells = {} if record.error else table.as_dict(record)
        key = cell_text(cells.get("task")).lower()
        try:
            if record.error:
                raise InputError(record.error)
            if not any(answers := [_answer(cells.get(name)) for name in _ANSWERS]):
                continue
            task = task_of(key)
            item = _item(task, cells)
            if not (name := cell_text(cells.get("worker")) or worker):
                raise InputError(NO_WORKER)
            if task.options and fold(" ".join(answers)) not in _VERDICTS:
                raise InputError(f"Write yes or no, and not {' '.join(answers).strip()[:40]!r}.")
            row = _Row(record.line, answers, checked_seconds(cells.get("seconds")))
            rows = replies[task, worker_of(name)]
            if item in rows:
                raise InputError(f"The row repeats {table.place(rows[item].line)}.")
            rows[item] = row
        except InputError as error:
            refuse(record.line, str(error))
            faulty.add(key)
    for (task, name), rows in replies.items():
        line = min(row.line for row in rows.values())
        asked = task.relations or (as_shown(db, task, name) or task).options
        if unanswered := [item for item in asked if item not in rows]:
            if task.key not in faulty:
                refuse(line, f"{name} began this task, but left {unanswered[0]!r} unanswered.")
            continue
        seconds = max((row.seconds for row in rows.values() if row.seconds), default=None)
        yield Returned(line=line, task=task, worker=name, reply=_reply(task, rows), seconds=seconds)


def _answer(cell: object) -> str:
    """A data frame writes "nan" or "NaN" for an empty cell. "Nan" is somebody's grandmother."""
    text = cell_text(cell)
    return "" if text in ("nan", "NaN") else text


def _item(task: Task, cells: Mapping[str, Any]) -> str:
    spelt, items = cell_text(cells.get("item")), task.relations or task.options
    if spelt in items:
        return spelt
    for item in items:
        if fold(item) == fold(spelt):
            return item
    raise InputError(f"The task {task.key} has no item {spelt[:60]!r}.")


def _reply(task: Task, rows: Mapping[str, _Row]) -> Reply:
    if task.relations:
        return Reply(tails={relation: row.answers for relation, row in rows.items()})
    return Reply(chosen=[item for item, r in rows.items() if _VERDICTS[fold(" ".join(r.answers))]])
