"""Triples that a judge marked right or wrong, from which a model learns to check its answers."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ifthen.datasets.answers import checked_relation, checked_text
from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.table import cell_text
from ifthen.training.readings import Reader

_COLUMNS = {
    "event": ["text", "head", "head_event"],
    "relation": [],
    "tail": ["tail_event"],
    "label": ["right"],
    "about": [],
    "context": [],
}
_LABELS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Verdict(NamedTuple):
    """A triple as a model reads it, and whether it is right."""

    reading: str
    relation: str
    tail: str
    right: bool


def read_verdicts(path: Path) -> Iterator[Verdict]:
    reader = Reader()
    with read_table(path, columns=_COLUMNS) as table:
        table.require("event", "relation", "tail", "label")
        for record in table.checked():
            row = table.as_dict(record)
            try:
                text, tail = (
                    checked_text(row.get(name), name).strip() for name in ("event", "tail")
                )
                about, context = (cell_text(row.get(name)) for name in ("about", "context"))
                reading, template = reader.triple(text, about, context, tail)
                yield Verdict(reading, checked_relation(row.get("relation")), template, _label(row))
            except InputError as error:
                raise table.problem(record.line, str(error)) from error


def _label(row: dict[str, object]) -> bool:
    label = cell_text(row.get("label"))
    if label.lower() not in _LABELS:
        raise InputError(f"The label {label[:40]!r} is neither 1, for right, nor 0, for wrong.")
    return _LABELS[label.lower()]
