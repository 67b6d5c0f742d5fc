"""Inferences for every row of a file."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Any

from ifthen.errors import InputError
from ifthen.files.header import looks_like_names
from ifthen.files.reading import read_table
from ifthen.files.table import Table, listed
from ifthen.files.writing import JSON_FORMATS, Destination, output_format
from ifthen.models.decoding import Beam, Decoding
from ifthen.reasoning.bulk.job import Document, FileSummary, Run, TableJob
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.rows import Failure
from ifthen.reasoning.views import People
from ifthen.text.people import parse_people

if TYPE_CHECKING:
    from ifthen.reasoning.evidence import MeaningSearch, SimilarEvent

logger = logging.getLogger(__name__)

_BEAM = Beam()
_TEXT_COLUMNS = {"text": ("sentence", "event")}


def infer_file(
    reasoner: Reasoner,
    source: Destination,
    output: Destination,
    *,
    column: str | None = None,
    relations: str | Iterable[str] | None = None,
    k: int = 5,
    people: People | None = None,
    decoding: Decoding = _BEAM,
    raw: bool = False,
    unfiltered: bool = False,
    evidence: "MeaningSearch | None" = None,
    run: Run | None = None,
) -> FileSummary:
    """Write `Reasoner.infer` of each row's text, in order. A bad row gets an `error`.

    The text is in `column`; by default, in the one called text, sentence or event, or else in the
    only one that holds sentences. `source` and `output` may be "-" for the standard streams.
    `evidence` adds the nearest events of its graph to each row of a JSON output.
    """
    if evidence:
        check_holds_evidence(output)
    options: dict[str, Any] = {
        "relations": reasoner.select(relations),
        "k": k,
        "people": parse_people(people) if isinstance(people, str) else people,
        "decoding": decoding,
        "raw": raw,
        "unfiltered": unfiltered,
    }
    reasoner.infer_many([], **options)  # a wrong option is no fault of each row's
    recipe = {
        "-k" if name == "k" else f"--{name}": repr(value)
        for name, value in {**options, "column": column}.items()
    }
    shared = {name: options[name] for name in ("relations", "k", "people")}
    job = InferJob(column, partial(evidence.evidence, **shared) if evidence else None)
    return job.run(reasoner, partial(_infer, options), source, output, recipe, run or Run())


def check_holds_evidence(output: Destination) -> None:
    if output_format(output) not in JSON_FORMATS:
        raise InputError(f"A table such as {output} has no place for evidence. Write JSON Lines.")


def _infer(options: Mapping[str, Any], reasoner: Reasoner, items: Sequence[Any]) -> list[Document]:
    inferences = reasoner.infer_many([item["text"] for item in items], errors="record", **options)
    return [{"error": i.error} if isinstance(i, Failure) else i.to_dict() for i in inferences]


class InferJob(TableJob):
    """Reads one text from each row. A table gets a row for each tail."""

    inputs = ("text",)
    outputs = (
        *("event", "people", "relation", "applies", "rank", "tail", "template", "log_prob"),
        *("model", "warnings"),
    )

    def __init__(
        self,
        column: str | None = None,
        nearest: Callable[[str], Sequence["SimilarEvent"]] | None = None,
    ) -> None:
        super().__init__()
        self._column, self._nearest = column, nearest

    def open(
        self, source: Destination, name: str, encoding: str | None
    ) -> AbstractContextManager[Table]:
        columns = {self._column: ()} if self._column else _TEXT_COLUMNS
        return read_table(source, columns=columns, lines="text", name=name, encoding=encoding)

    def locate(self, table: Table) -> Sequence[str]:
        if self._column or "text" in table.columns:
            table.require(self._column or "text")
            return [self._column or "text"]
        candidates = [name for at, name in enumerate(table.columns) if _holds_sentences(table, at)]
        if len(candidates) == 1 and looks_like_names(candidates):
            logger.warning(
                "Taking the text from the column %r. --column names another.", candidates[0]
            )
            return candidates
        advice = "" if looks_like_names(candidates) else ", or add a header row if it has none"
        raise InputError(
            f"Cannot tell which column of {table.name} holds the text. The candidates are: "
            f"{listed(candidates or table.columns)}. Name one with --column{advice}."
        )

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        super().write_documents(output, map(self._with_evidence, documents))

    def _with_evidence(self, document: Document) -> Document:
        """Look it up while writing: workers need no graph, and a resumed run sees only one."""
        if self._nearest is None or "error" in document:
            return document
        return {**document, "evidence": [e.to_dict() for e in self._nearest(document["text"])]}

    def table_rows(self, document: Document) -> Iterator[Document]:
        rows = [
            {**document, **tail, "text": document["text"], "tail": tail["text"]}
            | {"relation": relation, "applies": answer["applies"], "rank": rank}
            for relation, answer in document["relations"].items()
            for rank, tail in enumerate(answer["tails"], 1)
        ]
        return iter(rows or [document])


def _holds_sentences(table: Table, position: int) -> bool:
    cells = [record.cells[position] for record in table.preview if not record.error]
    texts = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    sentences = sum(sum(word[0].isalpha() for word in text.split()[:9]) > 1 for text in texts)
    return sentences > len(texts) / 2
