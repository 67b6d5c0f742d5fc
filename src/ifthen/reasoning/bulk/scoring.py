"""Scores for every triple in a file."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from ifthen.datasets.atomic import is_list
from ifthen.datasets.comet import has_markers, without_markers
from ifthen.datasets.layouts import CANDIDATES, TRIPLE, Layout, open_event_table
from ifthen.files.table import Table, cell_text
from ifthen.files.writing import Destination
from ifthen.knowledge import Triple
from ifthen.reasoning.bulk.job import Document, FileSummary, Row, Run, TableJob
from ifthen.reasoning.bulk.view_columns import FileViews
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.views import Context

logger = logging.getLogger(__name__)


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
    scores = reasoner.score_many(map(_triple, items), **views.of_items(items))
    return [score.to_dict() for score in scores]


def _triple(item: Document) -> Triple:
    text, relation, tail = item["text"], item["relation"], item["tail"]
    tail = without_markers(tail, text, relation) if has_markers(tail) else tail
    return Triple(text, relation, tail)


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
            if {"tail", "generations"} <= set(table.columns):
                logger.warning("Scoring 'tail'. Remove that column to score 'generations'.")
            if not table.preview or self._is_bare(table) or _is_from_infer(table):
                yield table
            else:
                layout = Layout(table, CANDIDATES)
                yield table if layout.plain else layout.flattened()

    def write(self, output: Destination, finished: Iterator[tuple[Row, Any]]) -> None:
        super().write(output, ((row, _noting_another_view(row, score)) for row, score in finished))

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        super().write_documents(output, filter(self._keeps, documents))

    def _keeps(self, document: Document) -> bool:
        """Filter while writing, so that a run may resume with another threshold."""
        is_low = self._least is not None and document.get("plausibility", 1) < self._least
        self.dropped += is_low
        return not is_low

    def locate(self, table: Table) -> Sequence[str]:
        if _is_from_infer(table):
            return self.inputs  # its tails have the names of its text
        if self._is_bare(table):
            return table.columns[:3]
        return TRIPLE if table.header else Layout(table, CANDIDATES).plain or TRIPLE

    def _is_bare(self, table: Table) -> bool:
        """With no header, a model's own relations in the second column give a table away."""
        cells = () if table.header else table.preview[0].cells
        has_tail = len(cells) >= 3 and not is_list(cells[2])
        return has_tail and cell_text(cells[1]).casefold() in self._relations


def _is_from_infer(table: Table) -> bool:
    return {"text", "template", *TRIPLE} <= set(table.columns)


def _noting_another_view(row: Row, score: Document | None) -> Document | None:
    inferred = row.fields.get("event") if "template" in row.fields else None
    if not score or not inferred or inferred == score.get("event", inferred):
        return score
    warning = f"It was inferred as {inferred!r}. Give the same `about=` and `context=` to score it."
    return score | {"warnings": [*score.get("warnings", ()), warning]}
