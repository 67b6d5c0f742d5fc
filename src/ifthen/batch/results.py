"""The finished results of a run, on disk. They serve both repeated rows and resuming."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ifthen.errors import StorageError

FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE recipe (content TEXT NOT NULL);
CREATE TABLE results (digest BLOB PRIMARY KEY, content BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def digest(item: object) -> bytes:
    """Identify an input by its JSON."""
    return hashlib.blake2b(json.dumps(item).encode(), digest_size=16).digest()


def pack(result: object) -> bytes:
    """Make a result compact for the network and the disk."""
    return zlib.compress(json.dumps(result).encode(), 1)


class Results:
    """Results by the `digest` of their input. Memory does not grow with their number."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def __contains__(self, key: bytes) -> bool:
        query = "SELECT 1 FROM results WHERE digest = ?"
        return self._connection.execute(query, (key,)).fetchone() is not None

    def __getitem__(self, key: bytes) -> Any:
        query = "SELECT content FROM results WHERE digest = ?"
        return json.loads(zlib.decompress(self._connection.execute(query, (key,)).fetchone()[0]))

    def add(self, packed: Iterable[tuple[bytes, bytes]]) -> None:
        """Keep all of these results or, if the process dies meanwhile, none."""
        with self._connection:
            self._connection.executemany("INSERT INTO results VALUES (?, ?)", packed)

    def is_empty(self) -> bool:
        return self._connection.execute("SELECT 1 FROM results LIMIT 1").fetchone() is None

    def recipe(self) -> dict[str, Any]:
        """Return what `restart` was told that the results depend on."""
        row = self._connection.execute("SELECT content FROM recipe").fetchone()
        return dict(json.loads(row[0])) if row else {}

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def restart(self, recipe: Mapping[str, object]) -> None:
        with self._connection:
            self._connection.execute("DELETE FROM results")
            self._connection.execute("DELETE FROM recipe")
            self._connection.execute("INSERT INTO recipe VALUES (?)", (json.dumps(recipe),))


@contextmanager
def open_results(path: Path | None) -> Iterator[Results]:
    """Open or create a store and lock it against other runs. None gives a temporary one."""
    try:
        with closing(sqlite3.connect(path or "", timeout=0)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise StorageError(
                    f"{path} has format version {version}, and this ifthen reads up to version "
                    f"{FORMAT_VERSION}. Upgrade ifthen, or delete its folder to start over."
                )
            if version == 0:
                connection.executescript(_SCHEMA)
            yield Results(connection)
    except (sqlite3.Error, zlib.error) as error:
        raise _explained(error, path) from error


def _explained(error: Exception, path: Path | None) -> StorageError:
    kind = getattr(error, "sqlite_errorname", "")
    where = path or "the temporary folder"
    if kind.startswith("SQLITE_BUSY"):
        return StorageError(f"Another run is using {where}. Wait for it, or name another output.")
    if kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return StorageError(f"Cannot write to {where}: {error}. The disk may be full.")
    return StorageError(f"{where} is damaged: {error}. Delete its folder to start over.")
