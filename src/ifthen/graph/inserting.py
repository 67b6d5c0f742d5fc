"""The inner loop of an import: from a file's answers to rows and word indexes, in fixed memory."""

import json
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from ifthen.datasets.answers import Answers, split_in_file_name
from ifthen.datasets.triples import TripleFile
from ifthen.errors import InputError
from ifthen.graph.schema import EVENT_WORDS, TAIL_WORDS
from ifthen.graph.words import fold
from ifthen.progress import Report

MAX_RELATIONS = 10_000


_EVENTS_REMEMBERED = 50_000
_ROWS_IN_A_BATCH = 2000
_ROWS_IN_A_STATEMENT = 200
_VALUES_IN_A_ROW = 4


def insert_answers(
    connection: Connection, source: int, file: TripleFile, split: str | None, report: Report | None
) -> int:
    """Store and index a file's answers, and return how many of its events are new."""
    if not split and "split" not in file.table.columns:
        split = split_in_file_name(file.table.name)
    last_event = _last_id(connection, "events")
    writer = _Writer(connection, source, split)
    for answers in file.answers:
        writer.add(answers)
        if writer.is_full():
            writer.flush()
            if report:
                report(*file.table.progress())
    writer.flush()
    for statement in (
        f"INSERT INTO tail_words (rowid, tail, relation) {TAIL_WORDS}",
        f"INSERT INTO event_words (rowid, text) {EVENT_WORDS.format(which='id > :last')}",
        "UPDATE sources SET triples = :triples, events = "
        "(SELECT count(DISTINCT event) FROM answers WHERE source = :source) WHERE id = :source",
    ):
        connection.execute(
            statement, {"source": source, "last": last_event, "triples": writer.triples}
        )
    return _last_id(connection, "events") - last_event


class _Writer:
    def __init__(self, connection: Connection, source: int, split: str | None) -> None:
        self.triples = 0
        self._connection, self._source, self._split = connection, source, split
        self._last_answers = _last_id(connection, "answers")
        self._relations = _RelationIds(connection)
        self._event_id = lru_cache(_EVENTS_REMEMBERED)(self._find_event)
        self._answers: list[tuple[Any, ...]] = []
        self._values: list[Any] = []  # of the triples, one row after another

    def add(self, answers: Answers) -> None:
        self._last_answers = number = self._last_answers + 1
        self._answers.append(
            (
                number,
                self._source,
                self._event_id(answers.event),
                self._split or answers.split or "",
                int(answers.grouped),
                answers.worker or "",
                json.dumps(answers.extras) if answers.extras else "",
            )
        )
        values, relations = self._values, self._relations
        for relation, tail, count in answers.tails:
            values += (number, relations[relation], tail, count)

    def is_full(self) -> bool:
        return max(len(self._answers), len(self._values) // _VALUES_IN_A_ROW) >= _ROWS_IN_A_BATCH

    def flush(self) -> None:
        # The sqlite3 module binds None and bool several times slower than "" and int.
        self._connection.executemany(
            "INSERT INTO answers VALUES (?, ?, ?, nullif(?, ''), ?, nullif(?, ''), nullif(?, ''))",
            self._answers,
        )
        # One statement for many rows costs half as much as `executemany`.
        values, size = self._values, _ROWS_IN_A_STATEMENT * _VALUES_IN_A_ROW
        whole = len(values) - len(values) % size
        for start, stop, step in ((0, whole, size), (whole, len(values), _VALUES_IN_A_ROW)):
            rows = ", ".join(["(?, ?, ?, ?)"] * (step // _VALUES_IN_A_ROW))
            self._connection.executemany(
                f"INSERT INTO triples (answers, relation, tail, count) VALUES {rows}",
                (values[at : at + step] for at in range(start, stop, step)),
            )
        self.triples += sum(values[3::_VALUES_IN_A_ROW])
        self._answers, self._values = [], []

    def _find_event(self, text: str) -> int | None:
        row = (text, fold(text))
        execute = self._connection.execute
        if found := execute("SELECT id FROM events WHERE text = ? AND folded = ?", row).fetchone():
            return int(found[0])
        return execute("INSERT INTO events (text, folded) VALUES (?, ?)", row).lastrowid


class _RelationIds(dict[str, int]):
    """Numbers each relation when it is first met."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection.execute("SELECT name, id FROM relations"))
        self._connection = connection

    def __missing__(self, name: str) -> int:
        if len(self) >= MAX_RELATIONS:
            raise InputError(
                f"The graph would have more than the limit of {MAX_RELATIONS:,} relations, such "
                f"as {name!r}. Check that the columns are in the right order."
            )
        self._connection.execute("INSERT INTO relations (name) VALUES (?)", (name,))
        self[name] = _last_id(self._connection, "relations")
        return self[name]


def _last_id(connection: Connection, table: str) -> int:
    return int(connection.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0])
