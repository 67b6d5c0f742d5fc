"""`Graph`, the Python face of a graph file."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ifthen.datasets.answers import checked_name, checked_split
from ifthen.datasets.archives import find_files
from ifthen.datasets.conceptnet import read_conceptnet, read_labels
from ifthen.datasets.home import home
from ifthen.errors import InputError
from ifthen.files.atomic import refuse_overwrite
from ifthen.graph import exporting, importing, lookup, splitting, statistics
from ifthen.graph.database import is_database, reading, writing
from ifthen.graph.overlap import (
    DEFAULT_GROUPS,
    Overlap,
    overlap_with_labels,
    overlap_with_triples,
    read_groups,
)
from ifthen.graph.search import (
    Matches,
    Nearest,
    Within,
    check_page,
    list_events,
    search,
    suggest_events,
)
from ifthen.graph.selection import (
    Names,
    Source,
    distinct_triples,
    find_sources,
    list_sources,
    relation_names,
    select,
)
from ifthen.knowledge import Triple
from ifthen.progress import Report

FilePath = str | os.PathLike[str]


class Graph:
    """Stored triples, with who wrote them and their split.

    Nothing is opened or created until a method needs it, and nothing stays open, so one `Graph`
    can serve many threads. A change is all or nothing, and readers carry on while it is made.

    Args:
        path: The SQLite file. Default: `graph.db` under `IFTHEN_HOME`.
    """

    def __init__(self, path: FilePath | None = None) -> None:
        self.path = home() / "graph.db" if path is None else Path(path).expanduser()

    def __repr__(self) -> str:
        return f"Graph({str(self.path)!r})"

    def import_files(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        name: str | None = None,
        split: str | None = None,
        skip_bad_rows: bool = False,
        report: Report | None = None,
    ) -> list[importing.Imported]:
        """Add files, folders or archives of triples, making the graph if there is none.

        Content that is already there is left alone, and a file that has changed replaces its
        earlier import.

        Args:
            paths: Their layouts and formats are recognised by content. "-" is standard input.
            name: What to call the source. Default: its file's name.
            split: The split of every row. Default: the split column, or else the file's name.
            skip_bad_rows: Log and leave out a bad row, where it would stop the import.
            report: Told the bytes read of the current file, and their total.
        """
        options = importing.ImportOptions(
            name=checked_name(name, "name"),
            split=checked_split(split),
            skip_bad_rows=skip_bad_rows,
            report=report,
        )
        with find_files([paths] if isinstance(paths, str | os.PathLike) else paths) as files:
            if not files:
                raise InputError("No file was named to import.")
            with writing(self.path, create=True) as connection:
                return importing.import_files(connection, files, options)

    def sources(self) -> list[Source]:
        with reading(self.path) as connection:
            return list(list_sources(connection).values())

    def remove(self, sources: str | Iterable[str]) -> list[Source]:
        """Delete sources, by name or by the path of their file, folder or archive."""
        with writing(self.path) as connection:
            found = find_sources(connection, sources)
            for number in found:
                importing.remove_source(connection, number)
        return list(found.values())

    def relations(self) -> tuple[str, ...]:
        with reading(self.path) as connection:
            return tuple(relation_names(connection).values())

    def events(
        self, *, relations: Names = None, limit: int | None = None, offset: int = 0
    ) -> list[str]:
        """Return the events, or a page of those with some relations, in the order of arrival."""
        check_page(1 if limit is None else limit, offset)
        with reading(self.path) as connection:
            return list_events(connection, relations, limit or -1, offset)

    def triples(
        self, *, split: Names = None, relations: Names = None, source: Names = None
    ) -> Iterator[Triple]:
        """Yield each triple once, as it is spelt, with how many people gave it."""
        with reading(self.path) as connection:
            chosen = select(connection, split=split, relations=relations, source=source)
            yield from distinct_triples(chosen)

    def show(self, text: str, *, relations: Names = None) -> lookup.Lookup:
        """Return what people wrote for an event, which may be told with names or in the past."""
        text = lookup.checked_query(text)
        with reading(self.path) as connection:
            chosen = relation_names(connection, relations)
            if event := lookup.find_event(connection, text):
                tails = lookup.stored_tails(connection, event, chosen)
                return lookup.Lookup(text=text, event=event, relations=tails)
            others = suggest_events(connection, text)
            return lookup.Lookup(text=text, event=None, relations={}, suggestions=others)

    def search(
        self,
        query: str,
        *,
        within: Within = "both",
        relations: Names = None,
        limit: int = 20,
        offset: int = 0,
        nearest: Nearest | None = None,
    ) -> Matches:
        """Find the events and tails that have all of a query's words, with any ending.

        A question, such as "what leaves people embarrassed?" or "why do people cry?", finds the
        triples that answer it. If no event has its words, `nearest` is asked for some that mean it.
        """
        check_page(limit, offset)
        query = lookup.checked_query(query)
        with reading(self.path) as connection:
            return search(
                connection,
                query,
                within=within,
                relations=relations,
                limit=limit,
                offset=offset,
                nearest=nearest,
            )

    def stats(
        self, *, split: Names = None, relations: Names = None, source: Names = None
    ) -> statistics.Statistics:
        with reading(self.path) as connection:
            chosen = select(connection, split=split, relations=relations, source=source)
            return statistics.measure(chosen)

    def export(
        self,
        path: FilePath,
        *,
        format: str | None = None,
        split: Names = None,
        relations: Names = None,
        source: Names = None,
        provenance: bool = False,
    ) -> int:
        """Write triples in the `format` named, or that of the extension, and return the rows.

        `provenance` adds the columns split, source and worker to plain triples.
        """
        refuse_overwrite(path, self.path)
        if is_database(path):
            raise InputError(f"{path} is a database, and was left as it is. Choose another name.")
        with reading(self.path) as connection:
            chosen = select(connection, split=split, relations=relations, source=source)
            return exporting.export(chosen, path, format=format, provenance=provenance)

    def split(self, *, seed: int = 0, overwrite: bool = False) -> splitting.SplitReport:
        """Split the events that have no split 80/10/10, or all of them with `overwrite`.

        Events that share their first two content words stay together.
        """
        with writing(self.path) as connection:
            splitting.assign_splits(connection, seed=seed, overwrite=overwrite)
            return splitting.check_split(splitting.placed_in_graph(connection))

    def check_split(self) -> splitting.SplitReport:
        """Report the events that share their first two content words across splits."""
        with reading(self.path) as connection:
            return splitting.check_split(splitting.placed_in_graph(connection))

    def overlap(
        self,
        conceptnet: FilePath,
        *,
        mapping: FilePath | None = None,
        split: Names = None,
        source: Names = None,
        report: Report | None = None,
    ) -> Overlap:
        """Compare with ConceptNet's assertions or plain triples. `mapping` pairs the relations."""
        with reading(self.path) as connection:
            chosen = select(connection, split=split, source=source)
            groups = DEFAULT_GROUPS
            if mapping is not None:
                groups = read_groups(mapping, list(chosen.relations.values()))
            return overlap_with_triples(chosen, read_conceptnet(conceptnet, report), groups)

    def coverage(self, labels: FilePath, *, split: Names = None, source: Names = None) -> Overlap:
        """Count the events that a list of concept labels has too."""
        with reading(self.path) as connection:
            chosen = select(connection, split=split, source=source)
            return overlap_with_labels(chosen, read_labels(labels))
