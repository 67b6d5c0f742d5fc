"""The column names and layouts that every reader of triples or predictions takes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from ifthen.datasets.answers import BadCellError
from ifthen.datasets.atomic import RowReader, has_atomic_layout, is_list, parsed_list
from ifthen.datasets.comet import has_markers, split_prompt, without_markers
from ifthen.datasets.plain import find_fields
from ifthen.errors import InputError
from ifthen.files.header import fold
from ifthen.files.reading import read_table
from ifthen.files.streams import Source
from ifthen.files.table import Record, Table, cell_text, listed
from ifthen.knowledge import RELATIONS_BY_NAME

TRIPLE = ("event", "relation", "tail")
COLUMNS: dict[str, tuple[str, ...]] = {
    "event": ("head", "head_event", "events", "text", "sentence", "subject"),
    "relation": ("rel", "relations", "relation_type", "predicate", "dimension"),
    "tail": ("tail_event", "inference", "object"),
    **dict.fromkeys(("tails", "generations", *RELATIONS_BY_NAME), ()),
}
_PROMPTS = ("fact", "source", "input", "event")
_REFERENCES = ("tails", "references", "target")
_GENERATED = ("generations", "predictions", "template", "generation", "prediction")

# Where a file has several columns of tails, the one to take. COMET's have people's beside its own.
FACTS = ("tail", *_REFERENCES, *_GENERATED)
CANDIDATES = ("tail", *_GENERATED, *_REFERENCES)
PREDICTIONS = (*_GENERATED, "tail", *_REFERENCES)


class NotTriplesError(InputError):
    """A readable table in none of the layouts of triples."""


class Tails(NamedTuple):
    """What a row says of one event and relation. It `is_whole` if no other row goes on with it."""

    event: Any
    relation: Any
    tails: Sequence[Any]
    is_whole: bool


@contextmanager
def open_event_table(
    source: Source,
    *,
    columns: Mapping[str, Sequence[str]] | None = None,
    name: str | None = None,
    encoding: str | None = None,
) -> Iterator[Table]:
    """Open a table that has a header with an event column, or no header at all."""
    known = {**(columns or {}), **COLUMNS}
    with read_table(source, columns=known, headerless=True, name=name, encoding=encoding) as table:
        first = [] if table.header or not table.preview else table.preview[0].cells
        names = tuple(map(cell_text, first))
        own = tuple(n.casefold() if n.casefold() in COLUMNS else n for n in names)
        # `read_table` wants two known names, but with relations of one's own there is only one.
        is_header = own[:1] == ("event",) or not {"tails", "generations"}.isdisjoint(own)
        if is_header and len(set(own)) == len(own) and not find_fields(table):
            next(table.records)
            yield replace(table, columns=own, header=names, preview=table.preview[1:])
        else:
            yield table


class Layout:
    """How a table holds its triples. `order` ranks the columns that its tails may come from.

    Attributes:
        plain: The column of each of `TRIPLE`, if each row is one triple just as it stands.
        is_atomic: Whether there is a column for each relation.
    """

    def __init__(self, table: Table, order: Sequence[str]) -> None:
        self._table, self._order = table, order
        named = {fold(column): column for column in table.columns}
        tail = next((named[name] for name in order if name in named), None)
        fields = find_fields(table) or {}
        self._renamed = {table.columns[fields[name]]: name for name in TRIPLE if name in fields}
        tails = [r.cells[fields["tail"]] for r in table.preview if fields and not r.error]
        if tails and not table.header and all(map(is_list, tails)):
            self._renamed[table.columns[fields["tail"]]] = "tails"
        self.plain = None
        if fields and (not table.header or tail == "tail") and not self._needs_unpacking(fields):
            self.plain = tuple(self._renamed)
        self.is_atomic = tail not in ("tails", "generations") and has_atomic_layout(table)
        first = [self.row(record) for record in table.preview if not record.error]
        # The first rows from `infer` may all have failed, and then show no more than that.
        if not (fields or self.is_atomic or "error" in named or any(map(self._fits, first))):
            raise NotTriplesError(_why_not_triples(table))

    def row(self, record: Record) -> dict[str, Any]:
        cells = self._table.as_dict(record)
        return {self._renamed.get(column, column): cell for column, cell in cells.items()}

    def take(self, row: dict[str, Any]) -> list[Tails]:
        """Take the triples out of a row, which leaves its other columns."""
        if self.is_atomic:
            lists = self._atomic.take_lists(row)
            event = row.pop("event", None)
            return [Tails(event, relation, tails, True) for relation, tails in lists.items()]
        _unpack_prompt(row)
        event, relation = row.pop("event", None), row.pop("relation", None)
        if _is_own_table(row):  # its tail has the names of its text, which its event lacks
            if "template" in row:
                row["tail"] = row["template"]
            else:
                event = row.pop("text")
        if answers := _answers_of_infer(relation):
            return [
                Tails(event, name, _texts(answer, f"The tails of {name}"), True)
                for name, answer in answers.items()
            ]
        named = {fold(column): column for column in row}
        column = next((name for name in self._order if name in named), None)
        if column is None:
            raise BadCellError("The row needs a tail, or a list of 'tails' or 'generations'.")
        cell = row.pop(named[column])
        is_whole = column not in ("tail", "template") and is_list(cell)
        tails = _texts(cell, repr(column)) if is_whole else [cell]
        clean = [without_markers(t, event, relation) if isinstance(t, str) else t for t in tails]
        return [Tails(event, relation, clean, is_whole)]

    def flattened(self) -> Table:
        """Give the table again with one triple in each row, under the columns of `TRIPLE`."""
        table = self._table
        first = [record.document or {} for record in self._flat(iter(table.preview), ())]
        columns = tuple(dict.fromkeys([*TRIPLE, *(column for row in first for column in row)]))
        return table.with_records(
            self._flat(table.records, columns), columns=columns, header=columns
        )

    def _flat(self, records: Iterator[Record], columns: Sequence[str]) -> Iterator[Record]:
        for record in records:
            if record.error:
                yield record
                continue
            row = self.row(record)
            try:
                found = self.take(row)
            except BadCellError as error:
                yield Record(record.line, [], cell_text(row.get("error")) or str(error))
                continue
            for event, relation, tails, is_whole in found:
                for tail in filter(None, tails) if is_whole else tails:
                    flat = row | {"event": event, "relation": relation, "tail": tail}
                    yield Record(record.line, list(map(flat.get, columns)), None, flat)

    @cached_property
    def _atomic(self) -> RowReader:
        return RowReader(self._table)

    def _needs_unpacking(self, fields: Mapping[str, int]) -> bool:
        if "tails" in self._renamed.values() or _is_own_table(self._table.columns):
            return True
        rows = [record.cells for record in self._table.preview if not record.error]
        return any(has_markers(row[fields[name]]) for row in rows for name in ("event", "tail"))

    def _fits(self, row: dict[str, Any]) -> bool:
        _unpack_prompt(row)
        has_tails = not set(self._order).isdisjoint(map(fold, row))
        return {"event", "relation"} <= row.keys() and (
            has_tails or bool(_answers_of_infer(row["relation"]))
        )


def _is_own_table(columns: Collection[str]) -> bool:
    """Tell whether `infer` or `score` wrote these columns."""
    return all(name in columns for name in ("text", "tail", "log_prob"))


def _unpack_prompt(row: dict[str, Any]) -> None:
    """Find the event and relation in COMET's `fact` object, or in the text that prompted it."""
    if "relation" in row and "event" in row and not has_markers(row["event"]):
        return
    for column in (column for name in _PROMPTS for column in list(row) if fold(column) == name):
        cell = row[column]
        if isinstance(cell, dict) and {"head", "relation"} <= cell.keys():
            inner = {"event" if key == "head" else key: value for key, value in cell.items()}
            del row[column]
            row.update(inner | row)
            return
        if isinstance(cell, str) and (parts := split_prompt(cell)):
            del row[column]
            row["event"], row["relation"] = parts
            return


def _answers_of_infer(cell: object) -> dict[str, Any]:
    """Return the tails under each relation, if the cell is the `relations` that `infer` writes."""
    if isinstance(cell, str) and re.match(r"\s*\{", cell):
        cell = parsed_list(cell)
    if not isinstance(cell, dict):
        return {}
    return {name: one.get("tails") if isinstance(one, dict) else one for name, one in cell.items()}


def _texts(cell: object, what: str) -> list[str]:
    tails = parsed_list(cell) if isinstance(cell, str) else cell
    if isinstance(tails, list):
        texts = [tail.get("template") if isinstance(tail, dict) else tail for tail in tails]
        if all(isinstance(text, str) for text in texts):
            return [str(text).strip() for text in texts]
    raise BadCellError(f"{what} must be a list of texts, or of objects with a 'template'.")


def _why_not_triples(table: Table) -> str:
    if not table.preview and (not table.header or set(TRIPLE[:2]) <= set(table.columns)):
        return f"{table.name} is empty."
    if table.header:
        missing = [name for name in TRIPLE if name not in table.columns]
        found = f"It has no column {missing[0]!r} among {listed(table.header)}"
    else:
        found = f"Its first row is {listed([str(cell) for cell in table.preview[0].cells])}"
    return (
        f"{table.name} is not a table of triples. {found}. Name the columns event, relation and "
        "tail, or event and one column for each relation."
    )
