"""What the jobs over a file share: carrying columns through, bad rows, and the output."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from ifthen.batch.running import run_job
from ifthen.errors import InputError
from ifthen.files.header import fold
from ifthen.files.limits import check_width
from ifthen.files.table import Table, cell_text
from ifthen.files.writing import (
    JSON_FORMATS,
    Destination,
    output_format,
    write_documents,
    write_table,
)
from ifthen.progress import Report
from ifthen.reasoning.bulk.view_columns import FileViews
from ifthen.reasoning.bulk.workers import Work, executor_for
from ifthen.reasoning.reasoner import Reasoner

Document = dict[str, Any]


@dataclass(frozen=True, slots=True)
class FileSummary:
    """How a run went: of its `rows`, `failed` have an error and `warned` a warning.

    `dropped` were left out for their low plausibility.
    """

    rows: int = 0
    failed: int = 0
    warned: int = 0
    first_error: str | None = None
    first_warning: str | None = None
    dropped: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """How to go through a file. The results are the same however it is done.

    Attributes:
        encoding: The input's, if it is neither UTF-8 nor marked as UTF-16 or UTF-32.
        as_list: Write one JSON list to standard output, in place of JSON Lines.
        resume: Go on with an unfinished run, and refuse if its input, model or options differ.
        workers: How many processes to start on this machine.
        scheduler: The address of a Dask scheduler to use instead.
        threads: For each worker's model. By default the workers share the cores out.
        report: Is told the rows done so far and, where it is known, their total.
    """

    encoding: str | None = None
    as_list: bool = False
    resume: bool = False
    workers: int | None = None
    scheduler: str | None = None
    threads: int | None = None
    report: Report | None = None


class Row(NamedTuple):
    """An input row: the cells that a job works on, and the `fields` that it carries through."""

    place: str
    inputs: dict[str, str]
    fields: Document
    error: str | None


class TableJob(ABC):
    """A `batch.running.Job` from a table of a user's to one document for each of its rows."""

    inputs: tuple[str, ...]
    """The names that the documents give to the cells that are worked on."""
    outputs: tuple[str, ...]
    """The columns that `table_rows` fills."""

    def __init__(self, views: FileViews | None = None) -> None:
        self.views = views or FileViews()
        self._run = Run()
        self._summary = FileSummary()
        self._fields: dict[str, None] = {}

    def run(
        self,
        reasoner: Reasoner,
        work: Work,
        source: Destination,
        output: Destination,
        options: Mapping[str, object],
        run: Run,
    ) -> FileSummary:
        self._run = run
        recipe = {
            "the command": type(self).__name__,
            "the model": reasoner.name,
            "encoding": run.encoding,
            **options,
            **self.views.recipe,
        }
        executor = executor_for(
            reasoner, work, workers=run.workers, scheduler=run.scheduler, threads=run.threads
        )
        run_job(
            self,
            source,
            output,
            recipe=recipe,
            executor=executor,
            resume=run.resume,
            report=run.report,
            check_output=self.check_output,
        )
        return self._summary

    @abstractmethod
    def open(
        self, source: Destination, name: str, encoding: str | None
    ) -> AbstractContextManager[Table]: ...

    @abstractmethod
    def locate(self, table: Table) -> Sequence[str]:
        """Return the table's column for each of `inputs`."""

    def check_output(self, output: Destination) -> None:
        """Raise, before any work, what writing would."""
        output_format(output)

    def table_rows(self, document: Document) -> Iterator[Document]:
        """Lay one result out as rows of a table."""
        yield document

    @contextmanager
    def read(self, source: Destination, name: str) -> Iterator[Iterator[tuple[Row, Any]]]:
        with self.open(source, name, self._run.encoding) as table:
            if not table.preview:
                raise InputError(f"{table.name} has no rows.")
            table.require(*self.views.columns)
            yield self._rows(table, self.locate(table))

    def write(self, output: Destination, finished: Iterator[tuple[Row, Any]]) -> None:
        documents = (self._document(number, *pair) for number, pair in enumerate(finished, 1))
        self.write_documents(output, documents)

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        kind = output_format(output)
        if kind in JSON_FORMATS:
            as_list = kind == "json" or (self._run.as_list and output == "-")
            write_documents(output, documents, as_list=as_list)
            return
        first = list(islice(documents, 1))  # by now, a stream too has shown its columns
        fields = list(self._fields)
        check_width("The output", len(fields))
        columns = ["row", *self._carried(fields), *self.inputs, *self.outputs, "error"]
        own = columns[1 + len(fields) :]
        rows = (
            [document["row"], *map(document.get("fields", {}).get, fields), *map(row.get, own)]
            for document in map(_with_flat_warnings, chain(first, documents))
            for row in ([document] if "error" in document else self.table_rows(document))
        )
        write_table(output, columns, rows)

    def _rows(self, table: Table, columns: Sequence[str]) -> Iterator[tuple[Row, Any]]:
        for record in table:
            if record.error:
                inputs = dict.fromkeys(self.inputs, "")
                inputs[self.inputs[0]] = cell_text(record.cells[0]) if record.cells else ""
                yield Row(table.place(record.line), inputs, {}, record.error), None
                continue
            fields = dict(table.as_dict(record))
            try:
                view, error = self.views.of_row(fields), None
            except InputError as refusal:
                view, error = {}, str(refusal)
            cells = [fields.pop(column, None) for column in columns]
            inputs = dict(zip(self.inputs, map(cell_text, cells), strict=True))
            error = next(filter(None, map(_unusable, columns, cells)), error)
            self._fields.update(dict.fromkeys(fields))
            item = None if error else inputs | view
            yield Row(table.place(record.line), inputs, fields, error), item

    def _document(self, number: int, row: Row, result: Document | None) -> Document:
        document = {"row": number, **row.inputs, **(result or {"error": row.error})}
        document["row"] = number
        if row.fields:
            document["fields"] = row.fields
        error = warning = None
        if "error" in document:
            error = document["error"] = f"{row.place.capitalize()}: {document['error']}"
        if document.get("warnings"):
            warning = f"{row.place.capitalize()}: {document['warnings'][0]}"
        so_far = self._summary
        self._summary = FileSummary(
            rows=number,
            failed=so_far.failed + bool(error),
            warned=so_far.warned + bool(warning),
            first_error=so_far.first_error or error,
            first_warning=so_far.first_warning or warning,
        )
        return document

    def _carried(self, fields: Sequence[str]) -> Iterator[str]:
        """Name the carried columns, putting "input_" before any that has a result's name."""
        own = set(map(fold, ("row", *self.inputs, *self.outputs, "error")))
        taken = own | set(map(fold, fields))
        for name in fields:
            if fold(name) in own:
                while fold(name) in taken:
                    name = f"input_{name}"
                taken.add(fold(name))
            yield name


def _with_flat_warnings(document: Document) -> Document:
    return {**document, "warnings": " ".join(document.get("warnings", ())) or None}


def _unusable(column: str, cell: object) -> str | None:
    if isinstance(cell, dict | list | bool | bytes):
        return f"{column!r} holds a {type(cell).__name__}, where text is needed."
    return None if cell_text(cell) else f"There is no text under {column!r}."
