"""ATOMIC's layout, which ANION shares: a row for an event, with a column for each relation."""

import ast
import json
import logging
import re
from collections.abc import Callable, Iterator
from typing import Any

from ifthen.datasets.answers import (
    Answers,
    BadCellError,
    checked_name,
    checked_relation,
    checked_split,
    checked_text,
)
from ifthen.files.header import fold
from ifthen.files.table import Record, Table, cell_text, listed
from ifthen.knowledge import QUESTIONS, RELATIONS_BY_NAME

logger = logging.getLogger(__name__)

PREFIX = "prefix"
OWN_COLUMNS = ("event", "split", "worker")

_LIST_START = re.compile(r"""\s*\[\s*(["']|\{\s*"|\]\s*$)""")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_ARRAY = re.compile(rf"\s*\[(?:\s*(?:{_QUOTED.pattern}))++\s*\]\s*")


def has_atomic_layout(table: Table) -> bool:
    if "event" not in table.columns or "relation" in table.columns:
        return False
    # Texts with a list beside them are any data set, unless that has a relation's name.
    is_texts = fold(table.header[table.columns.index("event")]) in ("text", "sentence")
    relations = _relation_columns(table)
    return bool(relations.intersection(QUESTIONS) if is_texts else relations)


def read_atomic_rows(table: Table, refuse: Callable[[int, str], None]) -> Iterator[Answers]:
    """Yield each row's answers, and tell `refuse` the line and fault of any that is bad."""
    reader = RowReader(table)
    for record in table:
        try:
            answers = reader.read(record)
        except BadCellError as error:
            refuse(record.line, str(error))
        else:
            yield answers


class RowReader:
    """Reads the rows of one table."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._relations = _relation_columns(table)
        # A spreadsheet in this shape has one tail in a cell, with no brackets or quotes.
        self._has_lists = any(_shows_lists(table, column) for column in self._relations)
        others = [name for name in table.columns if _may_be_relation(name)]
        others = [name for name in others if name not in self._relations]
        if others and not self._has_lists:
            logger.warning(
                "%s: %s not read as relations. For relations of your own, give one triple in a "
                "row, under the columns event, relation and tail.",
                table.name,
                listed(others),
            )

    def read(self, record: Record) -> Answers:
        if record.error:
            raise BadCellError(record.error)
        cells = dict(self._table.as_dict(record))
        lists = self.take_lists(cells)
        tails = [(relation, tail, 1) for relation in lists for tail in lists[relation]]
        extras = {
            column: json.dumps(cell) if isinstance(cell, list) else cell_text(cell)
            for column, cell in cells.items()
            if column not in OWN_COLUMNS and cell_text(cell)
        }
        return Answers(
            event=checked_text(cells.get("event"), "event").strip(),
            tails=tails,
            split=checked_split(cells.get("split")),
            grouped=True,
            worker=checked_name(cells.get("worker"), "worker"),
            extras=extras,
        )

    def take_lists(self, cells: dict[str, Any]) -> dict[str, list[str]]:
        """Take the tails of each relation that was asked out of a row."""
        if cells.get(PREFIX) == "" and any(cells.get(name) == "" for name in self._relations):
            raise BadCellError("The row is cut short. Write [] for a relation that was not asked.")
        lists: dict[str, list[str]] = {}
        for column, cell in list(cells.items()):
            if cell == "[]" and column != PREFIX:
                del cells[column]
            elif column in self._relations or (_may_be_relation(column) and is_list(cell)):
                relation = checked_relation(column)
                if tails := self._tails(cells.pop(column), relation):
                    lists.setdefault(relation, []).extend(tails)
        return lists

    def _tails(self, cell: object, relation: str) -> list[str]:
        if not cell_text(cell):
            return []
        if not self._has_lists and not is_list(cell):
            return [checked_text(cell, "tail")]
        tails = parsed_list(cell) if isinstance(cell, str) else cell
        if not isinstance(tails, list) or not all(isinstance(tail, str) for tail in tails):
            raise BadCellError(
                f'The {relation} cell is not a list of texts such as ["to rest"]: {str(cell)[:60]}'
            )
        return [checked_text(tail, "tail") for tail in tails if tail.strip()]


def parsed_list(cell: str) -> Any:
    """Read a list as JSON, or as Python or NumPy spells it, which is how pandas saves one."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        pass
    if _ARRAY.fullmatch(cell):
        cell = f"[{','.join(_QUOTED.findall(cell))}]"  # Python would join the texts into one
    try:
        return ast.literal_eval(cell.strip()) if "'" in cell else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _relation_columns(table: Table) -> frozenset[str]:
    return frozenset(
        column
        for column in table.columns
        if column in RELATIONS_BY_NAME or (_may_be_relation(column) and _shows_lists(table, column))
    )


def _may_be_relation(column: str) -> bool:
    return column != PREFIX and column not in OWN_COLUMNS


def _shows_lists(table: Table, column: str) -> bool:
    at = table.columns.index(column)
    return any(is_list(record.cells[at]) for record in table.preview if not record.error)


def is_list(cell: object) -> bool:
    return bool(_LIST_START.match(cell)) if isinstance(cell, str) else isinstance(cell, list)
