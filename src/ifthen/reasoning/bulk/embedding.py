"""Vectors for every row of a file, as one NumPy array."""

import logging
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from ifthen.files.npy import FLOAT32, check_npy, write_npy
from ifthen.files.table import Record, Table
from ifthen.files.writing import Destination
from ifthen.reasoning.bulk.job import Document, FileSummary, Run
from ifthen.reasoning.bulk.text_column import TextJob
from ifthen.reasoning.bulk.view_columns import FileViews
from ifthen.reasoning.embed import Vectors, blank_row, embed_rows
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.rows import Failure, with_views
from ifthen.reasoning.views import Context

logger = logging.getLogger(__name__)

_FAILURES_LOGGED = 100


def embed_file(
    reasoner: Reasoner,
    source: Destination,
    output: Destination,
    *,
    column: str | None = None,
    relations: str | Iterable[str] | None = None,
    about: str | None = None,
    context: Context = None,
    about_column: str | None = None,
    context_column: str | None = None,
    run: Run | None = None,
) -> FileSummary:
    """Write `Reasoner.embed` of each row's text to a .npy file. The options are `infer_file`'s.

    A bad row keeps its place as NaN, and the first hundred are logged.
    """
    selected = reasoner.select(relations)
    views = FileViews(about, context, about_column, context_column)
    job = EmbedJob(column, views, blank_row(reasoner.model, selected))
    views.check(reasoner.model)
    recipe = {"`relations=`": selected, "`column=`": column}
    return job.run(reasoner, partial(_embed, selected, views), source, output, recipe, run or Run())


def _embed(
    relations: Sequence[str], views: FileViews, reasoner: Reasoner, items: Sequence[Any]
) -> list[Document]:
    texts = [item["text"] for item in items]
    rows = with_views(texts, reasoner.model, people=None, context=None, **views.of_items(items))
    return [
        {"error": result.error}
        if isinstance(result, Failure)
        else {"vectors": b64encode(_bytes(result.vectors)).decode(), "warnings": result.warnings}
        for result in embed_rows(reasoner.model, relations, rows)
    ]


class EmbedJob(TextJob):
    """Embeds the text of each row. An array has no place for the other columns."""

    outputs = ()

    def __init__(self, column: str | None, views: FileViews, blank: Vectors) -> None:
        super().__init__(column, views)
        self._blank = blank

    def check_output(self, output: Destination) -> None:
        check_npy(output)

    @contextmanager
    def open(self, source: Destination, name: str, encoding: str | None) -> Iterator[Table]:
        with super().open(source, name, encoding) as table:
            yield table if table.format == "json" else replace(table, records=_noting_gaps(table))

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        write_npy(output, self._blank.shape, map(self._row, documents))

    def _row(self, document: Document) -> bytes:
        if "error" not in document:
            return b64decode(document["vectors"])
        if self._summary.failed <= _FAILURES_LOGGED:
            logger.warning("Row %d is left as NaN. %s", document["row"], document["error"])
        return _bytes(self._blank)


def _noting_gaps(table: Table) -> Iterator[Record]:
    """An array has no row numbers, so point out the first empty row that shifts the later ones."""
    expected = None
    for record in table:
        if expected and record.line > expected:
            logger.warning(
                "%s, %s: an empty row is skipped, and gets no vector. To keep its place, give "
                "every row an id.",
                *(table.name, table.place(expected)),
            )
            yield from chain([record], table)
            return
        yield record
        breaks = "".join(map(str, record.cells)).count("\n") * (table.format in ("csv", "tsv"))
        expected = None if record.error else record.line + 1 + breaks


def _bytes(vectors: Vectors) -> bytes:
    return vectors.astype(FLOAT32).tobytes()
