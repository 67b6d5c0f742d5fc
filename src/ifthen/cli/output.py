"""Results to stdout; messages and progress to stderr. Users' text is never markup."""

import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ifthen.progress import Report

if TYPE_CHECKING:
    from rich.console import Console

_SECONDS_BETWEEN_LOG_LINES = 30
_KEYWORD = re.compile("`([a-z_]+)=`")
_FLAGS = {"origin": "--from", "language_models": "--lm", "events": "--event"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out control characters, so that text cannot drive the terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def with_flags(message: str) -> str:
    """The library names an option as `resume=`. Spell it as the command line does."""
    return _KEYWORD.sub(lambda key: _FLAGS.get(key[1], f"--{key[1].replace('_', '-')}"), message)


def say(message: str) -> None:
    """Write one line to stderr."""
    sys.stderr.write(printable(" ".join(with_flags(message).splitlines())) + "\n")
    sys.stderr.flush()


@contextmanager
def saying_notes(name: str) -> Iterator[None]:
    """Say what part of the library logs at the level INFO. Warnings are said in any case."""
    logger, handler = logging.getLogger(name), _NoteHandler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            say(record.getMessage())


def print_json(document: object) -> None:
    sys.stdout.write(json.dumps(document, indent=2, allow_nan=False) + "\n")


def console() -> "Console":
    """Return a console for results. Pass users' text through `printable` first."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, title: str | None = None
) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in header:
        table.add_column(printable(name), overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    if title:
        console().print(printable(title), style="bold")
    console().print(table)


@contextmanager
def progress(description: str) -> Iterator[Report]:
    """Yield `report(done, total)`: a bar on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _progress_lines(description)
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    stderr = Console(stderr=True)
    with Progress(*columns, console=stderr, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(printable(description)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_lines(description: str) -> Report:
    last = time.monotonic()

    def report(done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            say(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))

    return report
