"""One run from input files to an output file."""

import hashlib
import logging
import shutil
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ifthen.batch.mapping import Executor, map_rows
from ifthen.batch.results import open_results
from ifthen.batch.resuming import INPUT, RELEASE, resumable_output
from ifthen.errors import InputError
from ifthen.files.atomic import explain_write_errors, is_stream, refuse_overwrite
from ifthen.files.writing import Destination, output_format
from ifthen.progress import Report
from ifthen.version import __version__

Row = TypeVar("Row")


class Job(Protocol[Row]):
    """The two ends of a run: how a file becomes items, and how results become a file."""

    def read(
        self, source: Destination, name: str
    ) -> AbstractContextManager[Iterator[tuple[Row, Any]]]:
        """Open the input as rows, each with the item to compute for it, or None."""
        ...

    def write(self, output: Destination, finished: Iterator[tuple[Row, Any]]) -> None:
        """Write each row with its result."""
        ...


def run_job(
    job: Job[Row],
    source: Destination | list[Destination],
    output: Destination,
    *,
    recipe: Mapping[str, object],
    executor: AbstractContextManager[Executor],
    resume: bool = False,
    report: Report | None = None,
    check_output: Callable[[Destination], object] = output_format,
) -> None:
    """Run a job, entering `executor` only once the input and the output are known to be usable.

    A run into a file reads its input through first, which finds damage before any work is done
    and gives the number of rows. A run into a stream starts at once, and cannot be resumed.
    `recipe` is all that the results depend on besides the input, under names fit for a message.
    Several sources are read one after another, as one input.
    """
    sources = source if isinstance(source, list) else [source]
    refuse_overwrite(output, *sources)
    check_output(output)
    names = ["standard input" if source == "-" else str(source) for source in sources]
    total = None
    with ExitStack() as stack:
        if _is_stream(output):
            if resume:
                raise InputError("`resume=` needs `output=` to name a file.")
            results = stack.enter_context(open_results(None))
        else:
            sources = [stack.enter_context(as_file(source)) for source in sources]
            with _without_warnings():
                total = sum(1 for _ in _rows(job, sources, names))
            checksums = " ".join(_checksum(Path(source)) for source in sources)
            recipe = {INPUT: checksums, RELEASE: __version__, **recipe}
            unfinished = resumable_output(Path(output), recipe, resume=resume)
            output, results = stack.enter_context(unfinished)
        rows = stack.enter_context(closing(_rows(job, sources, names)))
        first = list(islice(rows, 1))  # an unusable input is refused before any worker starts
        finished = map_rows(chain(first, rows), stack.enter_context(executor), results)
        job.write(output, _reported(finished, total, report) if report else finished)


def _rows(
    job: Job[Row], sources: list[Destination], names: list[str]
) -> Generator[tuple[Row, Any], None, None]:
    for source, name in zip(sources, names, strict=True):
        with job.read(source, name) as rows:
            yield from rows


def _is_stream(path: Destination) -> bool:
    return path == "-" or is_stream(Path(path))


@contextmanager
def as_file(source: Destination) -> Iterator[Path]:
    """Copy a stream to a temporary file, so that it can be read twice."""
    if not _is_stream(source):
        yield Path(source)
        return
    with ExitStack() as stack:
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ifthen-"))) / "input"
        stream = sys.stdin.buffer if source == "-" else stack.enter_context(Path(source).open("rb"))
        with explain_write_errors(copy), copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


@contextmanager
def _without_warnings() -> Iterator[None]:
    """The second reading gives the same warnings."""
    logger = logging.getLogger("ifthen")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _reported(rows: Iterator[Row], total: int | None, report: Report) -> Iterator[Row]:
    report(0, total)
    for done, row in enumerate(rows, 1):
        yield row
        report(done, total)
