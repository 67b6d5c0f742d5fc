"""Adding sources to a graph, and taking them out again."""

import logging
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Literal

from ifthen.datasets.archives import FoundFile
from ifthen.datasets.layouts import NotTriplesError
from ifthen.datasets.triples import BadRow, open_triples
from ifthen.errors import InputError
from ifthen.graph.inserting import insert_answers
from ifthen.graph.schema import EVENT_WORDS, TAIL_WORDS
from ifthen.graph.selection import Source, list_sources
from ifthen.progress import Report

logger = logging.getLogger(__name__)

_BAD_ROWS_KEPT = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    """What became of one file.

    Attributes:
        status: "replaced" when the file has changed since it was imported, and "unchanged" when
            the graph has its content already, as `source`.
        shared_events: Its events that other sources have too, whose counts now add up.
        bad_rows: The first thousand of the `skipped` rows. All of them are logged.
    """

    file: str
    status: Literal["added", "replaced", "unchanged"]
    source: Source
    shared_events: int = 0
    skipped: int = 0
    bad_rows: tuple[BadRow, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    """See `Graph.import_files`."""

    name: str | None
    split: str | None
    skip_bad_rows: bool
    report: Report | None


def import_files(
    connection: Connection, files: Sequence[FoundFile], options: ImportOptions
) -> list[Imported]:
    results, passed_over = [], []
    for file in files:
        try:
            results.append(_import_file(connection, file, options))
        except NotTriplesError as error:
            if file.named:
                raise
            passed_over.append((file, error))
    if not results:
        raise passed_over[0][1]
    if options.name and len(results) > 1:
        raise InputError(f"A name fits one source, and there are {len(results)} files of triples.")
    for file, _ in passed_over:
        logger.warning("Passed over %s, which is not a table of triples.", file.name)
    return results


def remove_source(connection: Connection, source: int) -> None:
    """Delete a source with its triples, and the events and relations that no other one has."""
    unused = "id NOT IN (SELECT event FROM answers)"
    for statement in (
        "INSERT INTO tail_words (tail_words, rowid, tail, relation) "
        f"SELECT 'delete', * FROM ({TAIL_WORDS})",
        "DELETE FROM triples WHERE answers IN (SELECT id FROM answers WHERE source = :source)",
        "DELETE FROM answers WHERE source = :source",
        "DELETE FROM sources WHERE id = :source",
        "INSERT INTO event_words (event_words, rowid, text) "
        f"SELECT 'delete', * FROM ({EVENT_WORDS.format(which=unused)})",
        f"DELETE FROM events WHERE {unused}",
        "DELETE FROM relations WHERE id NOT IN (SELECT DISTINCT relation FROM triples)",
    ):
        connection.execute(statement, {"source": source})


def _import_file(connection: Connection, file: FoundFile, options: ImportOptions) -> Imported:
    digest, skipped = file.digest(), _Skipped()
    identity = f"name:{options.name}" if options.name else file.location and _plain(file.location)
    skip = skipped.add if options.skip_bad_rows else None
    with open_triples(file.path, name=file.name, skip=skip) as content:
        outdated = connection.execute(
            "SELECT id, name FROM sources WHERE identity = ? AND digest != ?", (identity, digest)
        ).fetchone()
        if outdated:
            remove_source(connection, outdated[0])
        if same := connection.execute(
            "SELECT id FROM sources WHERE digest = ?", (digest,)
        ).fetchone():
            moved = options.split and _move_to_split(connection, same[0], options.split)
            status: Literal["replaced", "unchanged"] = (
                "replaced" if outdated or moved else "unchanged"
            )
            return Imported(file=file.name, status=status, source=list_sources(connection)[same[0]])
        name = outdated[1] if outdated else _unused_name(connection, options.name, file)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        (source,) = connection.execute(
            "INSERT INTO sources (name, identity, location, digest, layout, imported) "
            "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            (name, identity, file.location and _plain(file.location), digest, content.layout, now),
        ).fetchone()
        new_events = insert_answers(connection, source, content, options.split, options.report)
    stored = list_sources(connection)[source]
    if not stored.events:
        raise InputError(f"{file.name} holds no {'usable ' * bool(skipped.count)}triples.")
    return Imported(
        file=file.name,
        status="replaced" if outdated else "added",
        source=stored,
        shared_events=stored.events - new_events,
        skipped=skipped.count,
        bad_rows=tuple(skipped.first),
    )


def _move_to_split(connection: Connection, source: int, split: str) -> int:
    return connection.execute(
        "UPDATE answers SET split = :split WHERE source = :source AND split IS NOT :split",
        {"source": source, "split": split},
    ).rowcount


def _unused_name(connection: Connection, chosen: str | None, file: FoundFile) -> str:
    taken = {name for (name,) in connection.execute("SELECT name FROM sources")}
    if chosen in taken:
        raise InputError(f"The graph has a source called {chosen!r}. Remove it, or choose another.")
    name = chosen or _plain(Path(file.name).name)
    numbered = (f"{name}#{number}" for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name


def _plain(path: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, which SQLite would refuse."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


class _Skipped:
    def __init__(self) -> None:
        self.count = 0
        self.first: list[BadRow] = []

    def add(self, row: BadRow) -> None:
        logger.warning("Skipped %s, line %d: %s", row.file, row.line, row.reason)
        self.count += 1
        if len(self.first) < _BAD_ROWS_KEPT:
            self.first.append(row)
