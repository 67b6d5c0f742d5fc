"""Scores for every triple in a file."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.table import Table, cell_text, listed
from ifthen.files.writing import Destination
from ifthen.knowledge import Triple
from ifthen.reasoning.bulk.job import Document, FileSummary, Run, TableJob
from ifthen.reasoning.reasoner import Reasoner

_COLUMNS = {"event": ("text", "sentence", "head"), "relation": ("rel",), "tail": ()}


def score_file(
    reasoner: Reasoner, source: Destination, output: Destination, *, run: Run | None = None
) -> FileSummary:
    """Write `Reasoner.score` of each row's event, relation and tail. A bad row gets an `error`."""
    job = ScoreJob(reasoner.all_relations)
    return job.run(reasoner, _score, source, output, {}, run or Run())


def _score(reasoner: Reasoner, items: Sequence[Any]) -> list[Document]:
    triples = [Triple(item["text"], item["relation"], item["tail"]) for item in items]
    return [score.to_dict() for score in reasoner.score_many(triples)]


class ScoreJob(TableJob):
    """Reads a triple from each row."""

    inputs = ("text", "relation", "tail")
    outputs = ("event", "log_prob", "plausibility", "warnings")

    def __init__(self, relations: Sequence[str] = ()) -> None:
        super().__init__()
        self._relations = {name.casefold() for name in relations}

    def open(
        self, source: Destination, name: str, encoding: str | None
    ) -> AbstractContextManager[Table]:
        return read_table(source, columns=_COLUMNS, headerless=True, name=name, encoding=encoding)

    def locate(self, table: Table) -> Sequence[str]:
        if {"text", "template", *_COLUMNS} <= set(table.columns):
            return self.inputs  # a table from `infer`, whose tails have the names of its text
        if table.header:
            table.require(*_COLUMNS)
            return list(_COLUMNS)
        rows = [list(map(cell_text, row.cells)) for row in table.preview if not row.error]
        # ATOMIC-2020's files have no header, and give themselves away by their second column.
        if len(table.columns) >= 3 and rows and rows[0][1].casefold() in self._relations:
            return table.columns[:3]
        raise InputError(
            f"{table.name} needs a header with the columns event, relation and tail. "
            f"Its first row is: {listed(rows[0] if rows else [])}. "
            "`ifthen graph import` and `graph export` turn ATOMIC's layout into such a table."
        )
