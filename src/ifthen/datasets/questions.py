"""Multiple-choice questions from a file: COPA, Social IQa, or a table of one's own."""

import json
import logging
import os
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ifthen.datasets import socialiqa
from ifthen.datasets.copa import CopaItem, is_xml, read_copa_xml
from ifthen.errors import InputError
from ifthen.files.header import fold
from ifthen.files.reading import read_table
from ifthen.files.streams import open_bytes
from ifthen.files.table import Table, cell_text, listed
from ifthen.files.text import Text

logger = logging.getLogger(__name__)

MAX_QUESTIONS = 200_000

_LETTERS = string.ascii_uppercase
_CHOICE_WORDS = ("choice", "option", "answer")
_CHOICE_COLUMNS = {
    f"choice{number}": tuple(
        f"{word}{mark}"
        for word in _CHOICE_WORDS
        for mark in (number, *_LETTERS[number - 1 : number])
        if mark != "S"  # "choiceS" is "choices"
    )
    for number in range(100)
}
_COLUMNS: dict[str, tuple[str, ...]] = {
    "context": ("premise", "text"),
    "question": ("asks-for", "relation"),
    "choices": ("options", "answers"),
    "label": ("correct", "answer", "correct answer", "answer key", "gold"),
    "id": ("idx",),
    **_CHOICE_COLUMNS,
}


@dataclass(frozen=True, slots=True)
class Question:
    """A question in words, or "cause", "effect" or a relation's name. `label` counts from 0."""

    context: str
    question: str
    choices: Sequence[str]
    label: int | None = None
    id: str | None = None


class BadRow(NamedTuple):
    """A row that holds no usable question."""

    error: str


def read_questions(
    source: str | os.PathLike[str],
    *,
    split: str | None = None,
    encoding: str | None = None,
    first_label: int | None = None,
) -> list[Question | BadRow]:
    """Read any layout, told apart by content. `split` picks from Social IQa's zip or folder."""
    if first_label not in (None, 0, 1):
        raise InputError(f"`first_label=` must be 0 or 1, not {first_label!r}.")
    with (
        socialiqa.locate(source, split) as found,
        open_bytes(found.questions, name=found.name) as content,
    ):
        if is_xml(content.head):
            items = read_copa_xml(Text(content, encoding))
            return _all(map(_from_copa, items), content.name)
        with read_table(
            content.stream, columns=_COLUMNS, name=content.name, encoding=encoding
        ) as table:
            return _all(_rows(table, found.labels, first_label), content.name, found.labels)


def _from_copa(item: CopaItem | InputError) -> Question | BadRow:
    if isinstance(item, InputError):
        return BadRow(str(item))
    return Question(item.premise, item.asks_for, item.choices, item.label, item.id)


def _all(
    rows: Iterator[Question | BadRow], name: str, labels: Sequence[str] | None = None
) -> list[Question | BadRow]:
    found = list(islice(rows, MAX_QUESTIONS + 1))
    if not found:
        raise InputError(f"{name} holds no questions.")
    if len(found) > MAX_QUESTIONS:
        raise InputError(f"{name} has more than the limit of {MAX_QUESTIONS:,} questions.")
    if labels is not None and len(labels) != len(found):
        raise InputError(
            f"{name} has {len(found):,} questions, but the list of labels beside it has "
            f"{len(labels):,}."
        )
    return found


def _rows(
    table: Table, labels: Sequence[str] | None, first_label: int | None
) -> Iterator[Question | BadRow]:
    table.require("context", "question")
    columns = [name for name in _CHOICE_COLUMNS if name in table.columns]
    if not (columns or "choices" in table.columns):
        raise InputError(
            f"{table.name} needs a column 'choices', or columns 'choice1', 'choice2' and so on. "
            f"Its columns are: {listed(table.columns)}."
        )
    records = list(islice(table, MAX_QUESTIONS + 1))
    rows = [{} if record.error else table.as_dict(record) for record in records]
    for fields, label in zip(rows, labels or (), strict=False):
        fields.setdefault("label", label)
    if first_label is None:
        first_label = _first_label(table, rows, columns)
    for record, fields in zip(records, rows, strict=True):
        try:
            if record.error:
                raise InputError(record.error)
            yield _question(fields, columns, first_label)
        except InputError as error:
            yield BadRow(str(table.problem(record.line, str(error))))


def _first_label(table: Table, rows: Sequence[Mapping[str, object]], columns: Sequence[str]) -> int:
    """Tell from a 0, the layout or too large a label where numbers start. Warn if nothing does."""
    labels = [cell_text(fields.get("label")).removesuffix(".0") for fields in rows]
    if "0" in labels:
        return 0
    counts = (str(len(_choices(fields, columns))) for fields in rows)
    if "answera" in map(fold, table.header) or any(map(str.__eq__, labels, counts)):
        return 1
    if any(map(str.isdigit, labels)) and "choice0" not in columns:
        logger.warning(
            "The labels of %s may count from 0 or from 1, and are read from 0. "
            "Say which with `first_label=`.",
            table.name,
        )
    return 0


def _choices(fields: Mapping[str, object], columns: Sequence[str]) -> list[object]:
    cells = fields.get("choices") or [fields[name] for name in columns if name in fields]
    if isinstance(cells, dict):  # {"A": ..., "B": ...}, or {"label": [...], "text": [...]}
        cells = cells.get("text", list(cells.values()))
    if not isinstance(cells, list):
        cells = _listed_in_cell(cell_text(cells))
    choices = list(cells)
    while choices and not cell_text(choices[-1]):
        choices.pop()  # in a table, a question may have fewer choices than there are columns
    return choices


def _question(fields: Mapping[str, object], columns: Sequence[str], first_label: int) -> Question:
    choices = [_text(cell, "A choice") for cell in _choices(fields, columns)]
    return Question(
        _text(fields.get("context"), "The context"),
        _text(fields.get("question"), "The question"),
        tuple(choices),
        _label(cell_text(fields.get("label")), choices, first_label),
        cell_text(fields.get("id")) or None,
    )


def _listed_in_cell(cell: str) -> list[object]:
    """Read "a | b", a choice on each line, or a list as JSON and pandas write it into a cell."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return [*(cell.split("|") if "|" in cell else cell.splitlines())]
    with suppress(ValueError, RecursionError):
        return list(json.loads(cell))
    if not cell[1:].lstrip().startswith(("'", '"')):
        return [*cell[1:-1].split("|" if "|" in cell else ",")]
    quoted = re.findall(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""", cell)
    return [re.sub(r"""\\(["'\\])""", r"\1", double or single) for double, single in quoted]


def _text(cell: object, what: str) -> str:
    if isinstance(cell, list | dict):
        raise InputError(f"{what} must be text, not a list or an object.")
    return " ".join(cell_text(cell).split())


def _label(label: str, choices: Sequence[str], first: int) -> int | None:
    """Read a number, a choice's own words, or a letter. -1 hides the label of a test item."""
    if label in ("", "-1", "-1.0") or len(choices) < 2:
        return None
    folded = [choice.casefold().rstrip(".") for choice in choices]
    number = re.fullmatch(r"([0-9]{1,3})(?:\.0)?", label)
    if number and 0 <= int(number[1]) - first < len(choices):
        return int(number[1]) - first
    if (words := " ".join(label.casefold().split()).rstrip(".")) in folded:
        return folded.index(words)
    if len(letter := label.strip("().").upper()) == 1 and letter in _LETTERS[: len(choices)]:
        return _LETTERS.index(letter)
    raise InputError(
        f"The label {label[:40]!r} is not one of the choices. In this layout, give a number from "
        f"{first} to {first + len(choices) - 1}, a letter, or the choice's words."
    )
