"""Writing a graph out, in the layout that the next tool wants."""

import json
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from ifthen.datasets.answers import Answers
from ifthen.datasets.atomic import PREFIX
from ifthen.datasets.triples import RESERVED_NAMES, read_triples
from ifthen.errors import InputError, closest_match
from ifthen.files.header import fold
from ifthen.files.streams import format_suffix
from ifthen.files.table import PREVIEW_ROWS
from ifthen.files.writing import open_output, output_format, write_table
from ifthen.graph.graphml import write_graphml
from ifthen.graph.selection import JOINED, Selection, distinct_triples, read_answers
from ifthen.graph.words import prefix
from ifthen.knowledge import RELATIONS_BY_NAME

logger = logging.getLogger(__name__)

TABLE_FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx")
FORMATS = ("triples", *TABLE_FORMATS, "atomic", "atomic-agg", "atomic2020", "graphml")

_TRIPLE_COLUMNS = ("event", "relation", "tail", "count")
_RELEASE_SPLITS = {"train": "trn", "test": "tst"}

_Rows = Iterable[Sequence[object]]


def export(
    selection: Selection, path: str | os.PathLike[str], *, format: str | None, provenance: bool
) -> int:
    """Write the selection, and return the number of rows or edges."""
    layout = (format or ("graphml" if format_suffix(path) == ".graphml" else "triples")).lower()
    if layout not in FORMATS:
        raise InputError(
            f"Unknown format {format!r}.{closest_match(layout, FORMATS)} "
            f"Available: {', '.join(FORMATS)}."
        )
    if provenance and layout not in ("triples", *TABLE_FORMATS):
        raise InputError(f"Only plain triples can have provenance columns, and not {layout}.")
    if layout == "graphml":
        events = selection.rows(
            f"""SELECT text FROM events
            WHERE id IN (SELECT event FROM {JOINED} WHERE {selection.triples})"""
        )
        with open_output(path) as file:
            return write_graphml(file, (text for (text,) in events), distinct_triples(selection))
    kind = _table_format(layout, path)
    columns, rows = _table(selection, layout, provenance)
    remaining, written = iter(rows), 0
    first = list(islice(remaining, PREVIEW_ROWS))

    def counted() -> Iterator[Sequence[object]]:
        nonlocal written
        for row in chain(first, remaining):
            written += 1
            yield row

    has_header = layout != "atomic2020" or not _reads_back_bare(first)
    if has_header and layout == "atomic2020":
        logger.warning("%s has a header, for its columns could not be told without one.", path)
    write_table(path, columns, counted(), format=kind, header=has_header)
    return written


def _reads_back_bare(rows: Sequence[Sequence[object]]) -> bool:
    with TemporaryDirectory(prefix="ifthen-") as folder:
        write_table(path := Path(folder, "rows.tsv"), _TRIPLE_COLUMNS[:3], rows, header=False)
        try:
            return not rows or rows == [(t.event, t.relation, t.tail) for t in read_triples(path)]
        except InputError:
            return False


def _table_format(layout: str, path: str | os.PathLike[str]) -> str:
    if layout in TABLE_FORMATS:
        return layout
    if layout == "atomic2020":
        return "tsv"
    has_extension = format_suffix(path) not in ("", ".txt")
    return output_format(path) if layout == "triples" or has_extension else "csv"


def _table(selection: Selection, layout: str, provenance: bool) -> tuple[Sequence[str], _Rows]:
    if layout == "atomic2020":
        triples = distinct_triples(selection)
        return _TRIPLE_COLUMNS[:3], (
            (triple.event, triple.relation, triple.tail)
            for triple in triples
            for _ in range(triple.count)
        )
    if layout in ("atomic", "atomic-agg"):
        return _atomic_table(selection, pooled=layout == "atomic-agg")
    if provenance:
        return (*_TRIPLE_COLUMNS, "split", "source", "worker"), _with_provenance(selection)
    return _TRIPLE_COLUMNS, map(attrgetter(*_TRIPLE_COLUMNS), distinct_triples(selection))


def _with_provenance(selection: Selection) -> _Rows:
    rows = selection.rows(
        f"""SELECT text, relation, tail, sum(count), coalesce(split, ''), name, coalesce(worker, '')
        FROM {JOINED} JOIN events ON events.id = event JOIN sources ON sources.id = source
        WHERE {selection.triples}
        GROUP BY source, event, split, worker, relation, tail ORDER BY min(triples.id)"""
    )
    return ((event, selection.relations[relation], *rest) for event, relation, *rest in rows)


def _atomic_table(selection: Selection, *, pooled: bool) -> tuple[Sequence[str], _Rows]:
    """Lay answers out as the release does. Other relations and columns follow its own."""
    relations = [*sorted(RELATIONS_BY_NAME)]
    relations += [name for name in selection.relations.values() if name not in RELATIONS_BY_NAME]
    if clashes := [name for name in relations if fold(name) in RESERVED_NAMES]:
        raise InputError(
            f"ATOMIC's layout has no room for a relation called {clashes[0]!r}. "
            "Export plain triples."
        )
    others: dict[str, None] = {}
    for has_worker, extras in selection.rows(
        f"SELECT DISTINCT worker NOT NULL, extras FROM answers WHERE {selection.answers}"
    ):
        others |= dict.fromkeys(
            [*["worker"] * (has_worker and not pooled), *json.loads(extras or "{}")]
        )
    further = [name for name in others if name != PREFIX and name not in relations]
    answers = _pooled(selection) if pooled else read_answers(selection)
    rows = (_atomic_row(one, relations, further) for one in answers)
    return ("event", *relations, PREFIX, "split", *further), rows


def _pooled(selection: Selection) -> Iterator[Answers]:
    ordered = read_answers(selection, by_event=True)
    for (event, split), same in groupby(ordered, attrgetter("event", "split")):
        group = list(same)
        tails = [tail for answers in group for tail in answers.tails]
        yield Answers(event=event, tails=tails, split=split, extras=group[0].extras)


def _atomic_row(answers: Answers, relations: Sequence[str], further: Sequence[str]) -> list[str]:
    tails: dict[str, list[str]] = {}
    for relation, tail, count in answers.tails:
        tails.setdefault(relation, []).extend([tail] * count)
    cells = {**answers.extras, "worker": answers.worker or ""}
    split = answers.split or ""
    return [
        answers.event,
        *(json.dumps(tails[name]) if name in tails else "[]" for name in relations),
        cells.get(PREFIX) or json.dumps(prefix(answers.event)),
        _RELEASE_SPLITS.get(split, split),
        *(cells.get(name, "") for name in further),
    ]
