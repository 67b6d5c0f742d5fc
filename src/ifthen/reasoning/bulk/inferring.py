"""Inferences for every row of a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ifthen.errors import InputError
from ifthen.files.writing import JSON_FORMATS, Destination, output_format
from ifthen.models.decoding import Beam, Decoding
from ifthen.reasoning.bulk.job import Document, FileSummary, Run
from ifthen.reasoning.bulk.text_column import TextJob
from ifthen.reasoning.bulk.view_columns import FileViews
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.rows import Failure
from ifthen.reasoning.tables import table_rows
from ifthen.reasoning.views import Context, People
from ifthen.text.people import parse_people

if TYPE_CHECKING:
    from ifthen.reasoning.evidence import MeaningSearch, SimilarEvent

_BEAM = Beam()


def infer_file(
    reasoner: Reasoner,
    source: Destination,
    output: Destination,
    *,
    column: str | None = None,
    relations: str | Iterable[str] | None = None,
    k: int = 5,
    about: str | None = None,
    context: Context = None,
    about_column: str | None = None,
    context_column: str | None = None,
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
    `about` and `context` hold for all rows, and their columns give each row its own.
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
    views = FileViews(about, context, about_column, context_column)
    views.check(reasoner.model, people)
    recipe = {name: repr(value) for name, value in {**options, "column": column}.items()}
    shared = {name: options[name] for name in ("relations", "k", "people", "unfiltered")}
    job = InferJob(column, views, partial(evidence.evidence, **shared) if evidence else None)
    return job.run(reasoner, partial(_infer, options, views), source, output, recipe, run or Run())


def check_holds_evidence(output: Destination) -> None:
    if output_format(output) not in JSON_FORMATS:
        raise InputError(f"A table such as {output} has no place for evidence. Write JSON Lines.")


def _infer(
    options: Mapping[str, Any], views: FileViews, reasoner: Reasoner, items: Sequence[Any]
) -> list[Document]:
    texts = [item["text"] for item in items]
    inferences = reasoner.infer_many(texts, errors="record", **options, **views.of_items(items))
    return [{"error": i.error} if isinstance(i, Failure) else i.to_dict() for i in inferences]


class InferJob(TextJob):
    """Infers from the text of each row. A table gets a row for each tail."""

    outputs = (
        *("event", "people", "relation", "applies", "rank", "tail", "template", "log_prob"),
        *("model", "warnings"),
    )

    def __init__(
        self,
        column: str | None = None,
        views: FileViews | None = None,
        nearest: Callable[[str], Sequence["SimilarEvent"]] | None = None,
    ) -> None:
        super().__init__(column, views)
        self._nearest = nearest

    def write_documents(self, output: Destination, documents: Iterator[Document]) -> None:
        super().write_documents(output, map(self._with_evidence, documents))

    def _with_evidence(self, document: Document) -> Document:
        """Look it up while writing: workers need no graph, and a resumed run sees only one."""
        if self._nearest is None or "error" in document:
            return document
        return {**document, "evidence": [e.to_dict() for e in self._nearest(document["text"])]}

    def table_rows(self, document: Document) -> Iterator[Document]:
        return iter(table_rows(document))
