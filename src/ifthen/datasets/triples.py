"""Read triples in any layout, recognised by its content."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ifthen.datasets.answers import Answers, split_name
from ifthen.datasets.atomic import PREFIX, read_atomic_rows
from ifthen.datasets.graphml import is_graphml, read_graphml
from ifthen.datasets.layouts import COLUMNS, FACTS, Layout, open_event_table
from ifthen.datasets.plain import read_plain_rows
from ifthen.errors import InputError
from ifthen.files.header import fold
from ifthen.files.streams import Source, open_bytes
from ifthen.files.table import Table, listed
from ifthen.knowledge import RELATIONS_BY_NAME, Triple

logger = logging.getLogger(__name__)

_SPREADSHEET_ERRORS = frozenset("#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #ERROR!".split())
_COLUMNS = {"count": ("counts",), "split": (), "worker": ("worker_id", "annotator"), PREFIX: ()}

RESERVED_NAMES = frozenset(
    fold(alias)
    for column, aliases in (COLUMNS | _COLUMNS).items()
    for alias in (column, *(() if column == "event" else aliases))
    if column not in RELATIONS_BY_NAME
)
"""What the column of a relation cannot be called, folded."""


class BadRowError(InputError):
    """A row that cannot be used, named by its file and line."""


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that was left out."""

    file: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class TripleFile:
    """An open file: `layout` is "atomic" or "triples", and `answers` can be iterated once."""

    table: Table
    layout: str
    answers: Iterator[Answers]


def read_triples(path: Source, *, split: str | None = None) -> Iterator[Triple]:
    """Yield a file's triples as they are spelt, with "none" and repeats kept.

    A repeat comes as another triple or in `count`, as the file has it. With `split`, a file that
    has a split column gives only the rows of that split.
    """
    for answers in read_answers(path, split=split):
        yield from answers.triples()


def read_answers(
    path: Source, *, split: str | None = None, name: str | None = None
) -> Iterator[Answers]:
    """Like `read_triples`, but keeping together what each worker wrote."""
    with open_triples(path, name=name) as file:
        wanted = split_name(split) if split and "split" in file.table.columns else None
        present: set[str | None] = set()
        for answers in file.answers:
            present.add(answers.split)
            if wanted in (None, answers.split):
                yield answers
        if not present:
            raise InputError(f"{file.table.name} holds no triples.")
        if wanted and wanted not in present:
            others = listed(sorted(filter(None, present))) or "none"
            raise InputError(f"{file.table.name} has no split {split!r}. Its splits: {others}.")


@contextmanager
def open_triples(
    source: Source, *, name: str | None = None, skip: Callable[[BadRow], None] | None = None
) -> Iterator[TripleFile]:
    """Open a table of triples. A bad row is handed to `skip`, or else raises `BadRowError`."""
    if isinstance(source, str | Path) and source != "-" and Path(source).is_file():
        with open_bytes(source, name=name) as content:
            if is_graphml(content):
                yield _recognise(read_graphml(content), skip)
                return
    with open_event_table(source, columns=_COLUMNS, name=name) as table:
        yield _recognise(table, skip)


def _recognise(table: Table, skip: Callable[[BadRow], None] | None) -> TripleFile:
    def refuse(line: int, reason: str) -> None:
        if skip is None:
            raise BadRowError(str(table.problem(line, reason)))
        skip(BadRow(table.name, line, reason))

    layout = Layout(table, FACTS)
    if layout.is_atomic:
        return TripleFile(table, "atomic", _noting_errors(read_atomic_rows(table, refuse), table))
    table = table if layout.plain else layout.flattened()
    return TripleFile(table, "triples", _noting_errors(read_plain_rows(table, refuse), table))


def _noting_errors(rows: Iterator[Answers], table: Table) -> Iterator[Answers]:
    """Saved as CSV, a workbook's error is text like any other, so it can only be pointed out."""
    for answers in rows:
        yield answers
        texts = [answers.event, *[tail for _, tail, _ in answers.tails]]
        if errors := _SPREADSHEET_ERRORS.intersection(texts):
            logger.warning(
                "%s has %s, which looks like a spreadsheet's error, in a row of %r. It is read as "
                "text: remove such rows if it is not meant.",
                *(table.name, min(errors), answers.event[:60]),
            )
            yield from rows
