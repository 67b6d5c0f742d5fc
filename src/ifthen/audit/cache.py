"""Models' answers, kept one by one, so that a repeated or interrupted audit redoes nothing."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ifthen.errors import StorageError

Question = TypeVar("Question")

FORMAT_VERSION = 1
_ASKED_AS_IN = "0.1.0"  # a release that asks a model differently must not share older answers
_SECONDS_TO_WAIT_FOR_LOCK = 60


class Cache:
    """A table from a task and a question to JSON. With `fresh`, older answers are not used."""

    def __init__(self, connection: sqlite3.Connection, folder: Path, *, fresh: bool) -> None:
        self._connection = connection
        self._stored: set[bytes] = set()
        self.folder, self.fresh = folder, fresh

    def missing(self, task: Mapping[str, object], questions: Sequence[Question]) -> list[Question]:
        """Return the questions that have no answer yet, without repeats."""
        by_key = {key(task, question): question for question in questions}
        if self.fresh:
            return [question for k, question in by_key.items() if k not in self._stored]
        return [question for k, question in by_key.items() if self._row(k) is None]

    def store(
        self, task: Mapping[str, object], questions: Sequence[object], answers: Sequence[object]
    ) -> None:
        rows = {key(task, q): json.dumps(a) for q, a in zip(questions, answers, strict=True)}
        with self._connection:
            self._connection.executemany("REPLACE INTO answers VALUES (?, ?)", rows.items())
        if self.fresh:
            self._stored.update(rows)

    def fetch(self, task: Mapping[str, object], questions: Sequence[object]) -> list[Any]:
        return [json.loads(self._row(key(task, question))[0]) for question in questions]

    def _row(self, wanted: bytes) -> Any:
        query = "SELECT answer FROM answers WHERE key = ?"
        return self._connection.execute(query, (wanted,)).fetchone()


def key(task: Mapping[str, object], question: object) -> bytes:
    spelt = json.dumps([_ASKED_AS_IN, task, question], sort_keys=True)
    return hashlib.sha256(spelt.encode()).digest()


@contextmanager
def open_cache(folder: Path, *, fresh: bool = False) -> Iterator[Cache]:
    path = folder / "answers.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot make {folder}: {error.strerror}. Set IFTHEN_HOME to a writable folder."
        ) from error
    try:
        with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_LOCK)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise StorageError(f"{path} was written by a newer ifthen. Upgrade, or delete it.")
            if version == 0:
                connection.executescript(
                    "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, answer TEXT);"
                    f"PRAGMA user_version = {FORMAT_VERSION};"
                )
            yield Cache(connection, folder, fresh=fresh)
    except sqlite3.Error as error:
        raise StorageError(
            f"Cannot use the audit's cache {path}: {error}. Check that its disk has room, or "
            "delete it: it holds only what can be computed again."
        ) from error
