"""The project file: its tables, and transactions on it.

Unlike a graph, a project takes many small changes, so it is changed in place. The rollback journal
makes each one all or nothing, and it is on the disk before the worker is told so.
"""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ifthen.errors import InputError
from ifthen.files.atomic import atomic_path, sole_writer
from ifthen.files.database import DatabaseKind

_WAIT_SECONDS = 60
_PROJECT = DatabaseKind(
    noun="annotation project",
    application_id=int.from_bytes(b"IFTA"),
    version=1,
    remedy="Name the file that `ifthen annotate create` made.",
)
_SCHEMA = f"""
PRAGMA application_id = {_PROJECT.application_id};
PRAGMA user_version = {_PROJECT.version};

CREATE TABLE settings (
    identity TEXT NOT NULL,  -- tells projects of the same name apart in a graph
    quota INTEGER NOT NULL,
    lease_seconds REAL NOT NULL,
    pay REAL
);

CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    folded TEXT NOT NULL UNIQUE,
    link TEXT UNIQUE,  -- the SHA-256 of their token; null without a link
    excluded INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    event TEXT NOT NULL,
    folded TEXT NOT NULL,
    relation TEXT NOT NULL,
    options TEXT NOT NULL,  -- a JSON list
    quota INTEGER NOT NULL,
    missing INTEGER NOT NULL CHECK (missing BETWEEN 0 AND quota),
    vote TEXT REFERENCES tasks (key),  -- the coreference task that its event is a reading of
    wanted INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX open_tasks ON tasks (id) WHERE wanted AND missing;
CREATE INDEX tasks_by_event ON tasks (folded);
CREATE INDEX tasks_by_vote ON tasks (vote);

CREATE TABLE leases (
    task TEXT NOT NULL REFERENCES tasks (key),
    worker TEXT NOT NULL REFERENCES workers,
    opened REAL,  -- null once the worker has left and come back
    expires REAL NOT NULL,
    declined TEXT,  -- 'skipped' by the worker, or 'own' if they wrote all that it judges
    PRIMARY KEY (task, worker)
);
CREATE INDEX leases_by_worker ON leases (worker);

CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    task TEXT NOT NULL REFERENCES tasks (key),
    worker TEXT NOT NULL REFERENCES workers,
    tails TEXT NOT NULL,  -- a JSON object: relation to tails
    votes TEXT NOT NULL,  -- a JSON object: option to true or false
    seconds REAL,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    counted INTEGER NOT NULL DEFAULT 0,
    UNIQUE (task, worker)
);
CREATE INDEX answers_by_worker ON answers (worker);

-- Who said what in the human evaluation. Tasks know nothing of it, which keeps them blind.
CREATE TABLE lists (
    system TEXT NOT NULL,
    event TEXT NOT NULL,
    relation TEXT NOT NULL,
    tails TEXT NOT NULL  -- a JSON list
);
"""


@dataclass(frozen=True, slots=True)
class Settings:
    """What was chosen when the project was made."""

    identity: str
    quota: int
    lease_seconds: float
    pay: float | None


def read_settings(db: sqlite3.Connection) -> Settings:
    return Settings(*db.execute("SELECT * FROM settings").fetchone())


@contextmanager
def creating(
    path: Path, *, quota: int, lease_seconds: float, pay: float | None
) -> Iterator[sqlite3.Connection]:
    """Yield a new project, which appears at `path` if the block succeeds."""
    with (
        sole_writer(path),
        atomic_path(path) as draft,
        _PROJECT.explained(path),
        closing(sqlite3.connect(draft)) as db,
        db,
    ):
        if path.exists():
            raise InputError(
                f"{path} exists already. Add events to a project with `ifthen annotate add`, "
                "or choose another name."
            )
        db.executescript(f"BEGIN; {_SCHEMA}")
        settings = (secrets.token_hex(3), quota, lease_seconds, pay)
        db.execute("INSERT INTO settings VALUES (?, ?, ?, ?)", settings)
        yield db


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Yield the project as it is now. With `write`, nobody else can change it meanwhile."""
    if not path.is_file():
        raise InputError(f"There is no project at {path}. Make one with `ifthen annotate create`.")
    # Even a reader opens it for writing, to roll back what a killed server left unfinished.
    address = f"{path.resolve().as_uri()}?mode=rw"
    with (
        _PROJECT.explained(path),
        closing(sqlite3.connect(address, _WAIT_SECONDS, uri=True)) as db,
        db,
    ):
        if not _PROJECT.is_in(db, path):
            raise _PROJECT.mistaken(path)
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield db
