"""Triples that a judge marked right or wrong, from which a model learns to check its answers."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ifthen.datasets.answers import checked_relation, checked_text
from ifthen.datasets.layouts import CANDIDATES, Layout, open_event_table
from ifthen.datasets.plain import find_fields, label_number
from ifthen.errors import InputError
from ifthen.files.table import cell_text
from ifthen.training.readings import Reader

_COLUMNS = {"label": ("right",), "about": (), "context": ()}


class Verdict(NamedTuple):
    """A triple as a model reads it, and whether it is right."""

    reading: str
    relation: str
    tail: str
    right: bool


def read_verdicts(path: Path, is_excluded: Callable[[str], bool]) -> Iterator[Verdict]:
    """Yield a file's verdicts, but for those whose text or reading `is_excluded`."""
    reader, is_empty = Reader(), True
    with open_event_table(path, columns=_COLUMNS) as table:
        layout = Layout(table, CANDIDATES)
        rows = table if layout.plain else layout.flattened()
        if "label" not in (fields := find_fields(rows) or {}):
            raise InputError(f"{table.name} needs a column 'label': 1 for right, 0 for wrong.")
        for record in rows.checked():
            is_empty = False
            row = rows.as_dict(record) | {name: record.cells[at] for name, at in fields.items()}
            try:
                text, tail = (checked_text(row[name], name).strip() for name in ("event", "tail"))
                relation, right = checked_relation(row["relation"]), _is_right(row["label"])
                about, context = (cell_text(row.get(name)) for name in ("about", "context"))
                reading, template = reader.triple(text, about, context, tail)
            except InputError as error:
                raise table.problem(record.line, str(error)) from error
            if not (is_excluded(text) or is_excluded(reading)):
                yield Verdict(reading, relation, template, right)
    if is_empty:
        raise InputError(f"{table.name} holds no verdicts.")


def _is_right(label: object) -> bool:
    if (number := label_number(label)) not in (0, 1):
        shown = cell_text(label)[:40]
        raise InputError(f"The label {shown!r} is neither 1, for right, nor 0, for wrong.")
    return number == 1
