"""Scores for every triple in a file."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.table import Table, cell_text, listed
from ifthen.files.writing import Destination
from ifthen.knowledge import Triple
from ifthen.reasoning.bulk.job import Document, FileSummary, Run, TableJob
from ifthen.reasoning.bulk.view_columns import FileViews
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.views import Context

_COLUMNS = {"event": ("text", "sentence", "head"), "relation": ("rel",), "tail": ()}


def score_file(
    reasoner: Reasoner,
    source: Destination,
    output: Destination,
    *,
    about: str | None = None,
    context: Context = None,
    about_column: str | None = None,
    context_column: str | None = None,
    min_plausibility: float | None = None,
    run: Run | None = None,
) -> FileSummary:
    """Write `Reasoner.score` of each row's event, relation and tail. A bad row gets an `error`.

    With `min_plausibility`, a row that does not reach it is left out. The rest is as `infer_file`.
    """
    views = FileViews(about, context, about_column, context_column)
    views.check(reasoner.model)
    reasoner.score_many([], min_plausibility=min_plausibility)  # refuses one that cannot be held
    job = ScoreJob(reasoner.all_relations, views, min_plausibility)
    summary = job.run(reasoner, partial(_score, views), source, output, {}, run or Run())
    return replace(summary, dropped=job.dropped)


def _score(views: FileViews, reasoner: Reasoner, items: Sequence[Any]) -> list[Document]:
    triples = [Triple(item["text"], item["relation"], item["tail"]) for item in items]
    return [score.to_dict() for score in reasoner.score_many(triples, **views.of_items(items))]


class ScoreJob(TableJob):
    """Reads a triple from each row."""

    inputs = ("text", "relation", "tail")
    outputs = ("event", "log_prob", "plausibility", "warnings")

    def __init__(
        self,
        relations: Sequence[str] = (),
        views: FileViews | None = None,
        least: float | None = None,
    ) -> None:
        super().__init__(views)
        self._least, self.dropped = least, 0
        self._relations = {name.casefold() for name in relations}

    def open(
        self, source: Destination, name: str, encoding: str | None
    ) -> AbstractContextManager[Table]:
        columns = {**self.views.columns, **_COLUMNS}
        return read_table(source, columns=columns, headerless=True, name=name, encoding=encoding)

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        super().write_documents(output, filter(self._keeps, documents))

    def _keeps(self, document: Document) -> bool:
        """Filter while writing, so that a run may resume with another threshold."""
        is_low = self._least is not None and document.get("plausibility", 1) < self._least
        self.dropped += is_low
        return not is_low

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
