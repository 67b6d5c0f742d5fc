"""Scores for every triple in a file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from ifthen.datasets.layouts import CANDIDATES, TRIPLE, Layout, open_event_table
from ifthen.files.table import Table, cell_text
from ifthen.files.writing import Destination
from ifthen.knowledge import Triple
from ifthen.reasoning.bulk.job import Document, FileSummary, Run, TableJob
from ifthen.reasoning.bulk.view_columns import FileViews
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.views import Context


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

    @contextmanager
    def open(self, source: Destination, name: str, encoding: str | None) -> Iterator[Table]:
        columns = self.views.columns
        with open_event_table(source, columns=columns, name=name, encoding=encoding) as table:
            is_plain = not table.preview or self._is_bare(table) or Layout(table, CANDIDATES).plain
            yield table if is_plain else Layout(table, CANDIDATES).flattened()

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        super().write_documents(output, filter(self._keeps, documents))

    def _keeps(self, document: Document) -> bool:
        """Filter while writing, so that a run may resume with another threshold."""
        is_low = self._least is not None and document.get("plausibility", 1) < self._least
        self.dropped += is_low
        return not is_low

    def locate(self, table: Table) -> Sequence[str]:
        if {"text", "template", *TRIPLE} <= set(table.columns):
            return self.inputs  # a table from `infer`, whose tails have the names of its text
        if self._is_bare(table):
            return table.columns[:3]
        return TRIPLE if table.header else Layout(table, CANDIDATES).plain or TRIPLE

    def _is_bare(self, table: Table) -> bool:
        """With no header, a model's own relations in the second column give a table away."""
        cells = () if table.header else table.preview[0].cells
        return len(cells) >= 3 and cell_text(cells[1]).casefold() in self._relations
