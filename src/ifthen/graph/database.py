"""Opening a graph file: to read it, or to change it all at once.

A change is made to a copy that then takes the file's place. SQLite's rollback journal would lock
readers out of a large import, and its write-ahead log fails on read-only and network folders.
"""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ifthen.errors import InputError, StorageError
from ifthen.files.atomic import explain_write_errors, move_into_place
from ifthen.files.database import DatabaseKind
from ifthen.graph.schema import APPLICATION_ID, SCHEMA, VERSION

logger = logging.getLogger(__name__)

WAIT_SECONDS = 60.0
_CACHE_KIB = 16 * 1024  # also what a sort may hold before it spills to a temporary file
_GRAPH = DatabaseKind(
    noun="graph",
    application_id=APPLICATION_ID,
    version=VERSION,
    remedy="Name another file.",
)


class MissingGraphError(InputError):
    """A query on a graph that has not been made yet."""

    code = "missing_graph"


def is_database(path: str | os.PathLike[str]) -> bool:
    """Tell an SQLite file from a table, by its first bytes."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield the graph as it is now, whatever a writer does meanwhile. Nothing is created."""
    if not path.exists():
        raise _missing(path)
    with _GRAPH.explained(path), closing(_connect(path)) as connection:
        if not _GRAPH.is_in(connection, path):
            raise _missing(path)
        yield connection


@contextmanager
def writing(path: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Yield a draft of the graph, which replaces it if the block changes it and succeeds."""
    if not create or (path.exists() and (not path.is_file() or path.stat().st_size)):
        with reading(path):
            pass  # Whatever is not a graph is refused before it is so much as locked.
    target = path.resolve()
    draft = target.with_name(f".{target.name}.draft")
    with explain_write_errors(path), _GRAPH.explained(path), _locked(target) as lock:
        draft.unlink(missing_ok=True)  # left by a writer that was killed
        placed = False
        try:
            draft.touch(0o600)
            with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
                _start_draft(connection, target)
                before = connection.total_changes
                connection.execute("BEGIN")
                yield connection
                connection.execute("COMMIT")
                changed = connection.total_changes > before
            if changed:
                if os.name == "nt":
                    lock.close()  # Windows cannot replace an open file.
                move_into_place(draft, target)
                placed = True
        finally:
            if not placed:  # or the name may belong to the next writer already
                draft.unlink(missing_ok=True)


def _start_draft(draft: sqlite3.Connection, target: Path) -> None:
    # A draft that fails is thrown away, so it needs no journal, and one sync at its end.
    draft.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
    with closing(_connect(target)) as current:
        if _GRAPH.is_in(current, target):
            current.backup(draft)
        else:
            draft.executescript(SCHEMA)
    draft.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")


@contextmanager
def _locked(target: Path) -> Iterator[sqlite3.Connection]:
    """Hold SQLite's own write lock, which readers ignore. A new graph is an empty file so far."""
    deadline, warned = time.monotonic() + WAIT_SECONDS, False
    is_new = not target.exists()
    while not (lock := _try_lock(target)):
        if time.monotonic() > deadline:
            raise StorageError(
                f"Another program has been writing to {target} for {WAIT_SECONDS:g} seconds. "
                "Nothing was changed. Try again when it has finished."
            )
        if not warned:
            logger.warning("Waiting for another program to finish writing to %s.", target)
            warned = True
        time.sleep(0.1)
    with closing(lock):
        try:
            yield lock
        finally:
            if is_new and not target.stat().st_size:
                if os.name == "nt":
                    lock.close()
                target.unlink()


def _try_lock(target: Path) -> sqlite3.Connection | None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch()
    if not os.access(target, os.W_OK):
        raise StorageError(f"The graph {target} is read-only. Copy it, and change the copy.")
    opened = target.stat()
    lock = sqlite3.connect(target, timeout=0, isolation_level=None)
    try:
        lock.executescript("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE;")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            return None
        raise
    if target.exists() and os.path.samestat(opened, target.stat()):
        return lock
    lock.close()  # The last writer replaced the file, so this lock guards nothing.
    return None


def _connect(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name a graph, such as {path / 'graph.db'}.")
    # Results are read lazily, and not always by the thread that asked for them.
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)


def _missing(path: Path) -> MissingGraphError:
    return MissingGraphError(
        f"There is no graph at {path}. Make one with `ifthen graph import FILE` or "
        "`ifthen graph fetch atomic`, or name another."
    )
