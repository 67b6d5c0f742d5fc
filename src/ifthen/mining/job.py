"""One run from corpora to a table of events."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from ifthen.batch.mapping import Executor, InProcess
from ifthen.batch.running import as_file, run_job
from ifthen.errors import InputError, ModelError, closest_match
from ifthen.files.writing import Destination, write_table
from ifthen.mining.counts import Event, open_counts
from ifthen.mining.idioms import idiom_wordings
from ifthen.mining.ngrams import ngram_tree
from ifthen.mining.phrase import Phrase
from ifthen.mining.predicates import find_phrases
from ifthen.mining.sources import LAYOUTS, Piece, list_files, read_pieces
from ifthen.mining.tree import Node, from_spacy
from ifthen.progress import Report
from ifthen.text.parsing import load_parser, parser_version
from ifthen.version import __version__

# The thresholds of Sap et al. 2019, as (min_count, top).
PRESETS = {"stories": (5, None), "blogs": (100, None), "ngrams": (None, 10_000)}

_parsing = threading.Lock()  # a Dask worker may run several chunks at once


@dataclass(frozen=True, slots=True)
class MiningSummary:
    """Of the `phrases` found, `events` were made, under the `min_count` given, if any."""

    phrases: int
    events: int
    min_count: int | None


def mine(
    sources: Destination | Iterable[Destination],
    output: Destination,
    *,
    min_count: int | None = None,
    top: int | None = None,
    preset: str | None = None,
    layout: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    report: Report | None = None,
) -> MiningSummary:
    """Write the events of some corpora as rows of `event`, `count` and `example`, commonest first.

    Args:
        sources: Files or folders, or "-" for standard input.
        output: A file, in the format of its extension, or "-" for standard output.
        min_count: Rarer arguments become blanks, and events that are still rarer are left out.
            By default a short event of common words need occur only once, and any other twice.
        top: Keep only this many events.
        preset: The paper's thresholds for "stories", "blogs" or "ngrams".
        layout: "text", "idioms" or "ngrams". By default each file's first lines decide.
        column: The column of a table that holds the text.
        encoding: The input's, if it is neither UTF-8 nor marked as UTF-16 or UTF-32.
        resume: Go on with an unfinished run, and refuse if its input differs.
        workers: How many processes to start on this machine.
        scheduler: The address of a Dask scheduler to use instead.
        report: Is told the paragraphs done so far and, where it is known, their total.
    """
    _check_choice("preset", preset, PRESETS)
    _check_choice("layout", layout, LAYOUTS)
    for option, value in {"min_count": min_count, "top": top}.items():
        if value is not None and not 1 <= value < 2**63:
            raise InputError(f"`{option}=` must be a count of 1 or more, not {value}.")
    usual_count, usual_top = PRESETS[preset] if preset else (None, None)
    files = list_files([sources] if isinstance(sources, str | os.PathLike) else sources, output)
    job = _Mining(min_count or usual_count, top or usual_top, layout, column, encoding)
    # The thresholds are applied after parsing, so a resumed run may change them.
    recipe = {
        "the command": "mine",
        "spaCy's model": parser_version(),
        "layout": layout,
        "column": column,
        "encoding": encoding,
    }
    executor = _executor(workers, scheduler)
    run_job(job, files, output, recipe=recipe, executor=executor, resume=resume, report=report)
    return job.summary


def _check_choice(kind: str, name: str | None, choices: Iterable[str]) -> None:
    if name is not None and name not in choices:
        raise InputError(
            f"Unknown {kind} {name!r}.{closest_match(name, choices)} "
            f"Choose from: {', '.join(choices)}."
        )


@dataclass
class _Mining:
    """The two ends of the run, as a `batch.running.Job`."""

    min_count: int | None
    top: int | None
    layout: str | None
    column: str | None
    encoding: str | None
    summary: MiningSummary = MiningSummary(0, 0, None)

    @contextmanager
    def read(self, source: Destination, name: str) -> Iterator[Iterator[tuple[Piece, Any]]]:
        with as_file(source) as path:
            pieces = read_pieces(
                path, name=name, layout=self.layout, column=self.column, encoding=self.encoding
            )
            yield ((piece, (piece.layout, piece.text)) for piece in pieces)

    def write(self, output: Destination, finished: Iterator[tuple[Piece, Any]]) -> None:
        with open_counts() as counts:
            piece = None
            for piece, found in finished:
                counts.add(found, times=piece.times, exempt=piece.layout == "idioms")
            if piece is None:
                raise InputError("The input holds no text to mine.")
            total, events = counts.events(min_count=self.min_count, top=self.top)
            write_table(output, Event._fields, events)
            self.summary = MiningSummary(counts.phrases, total, self.min_count)


def _executor(workers: int | None, scheduler: str | None) -> AbstractContextManager[Executor]:
    function = partial(_find, _versions())
    if workers is None and scheduler is None:
        return nullcontext(InProcess(function))

    from ifthen.batch.cluster import open_cluster

    return open_cluster(function, workers=workers, scheduler=scheduler)


def _versions() -> str:
    return f"ifthen {__version__} with {parser_version()}"


def _find(versions: str, items: Sequence[tuple[str, str]]) -> list[list[Phrase]]:
    """Find the phrases of each piece. This is what workers run."""
    with _parsing:
        if _versions() != versions:
            raise ModelError(
                f"A worker runs {_versions()}, and this machine {versions}. "
                "Install the same versions everywhere."
            )
        trees = iter(_parse([text for layout, text in items if layout == "text"]))
    found = []
    for layout, text in items:
        if layout == "idioms":
            wordings = idiom_wordings(text)
            found.append([Phrase(wordings, text)] if wordings else [])
        else:
            found.append(list(find_phrases(next(trees) if layout == "text" else ngram_tree(text))))
    return found


def _parse(texts: list[str]) -> list[list[Node]]:
    parser = load_parser()
    # The zone forgets new words afterwards, or the vocabulary would grow with the corpus.
    with parser.memory_zone():
        docs = parser.pipe(texts, disable=["attribute_ruler", "lemmatizer"])
        return [from_spacy(doc) for doc in docs]
