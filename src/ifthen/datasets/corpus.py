"""Running text as paragraphs of numbered documents."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple

from ifthen.errors import InputError
from ifthen.files.header import fold, looks_like_names
from ifthen.files.limits import MAX_DOCUMENT_CHARACTERS, MAX_ROW_CHARACTERS
from ifthen.files.reading import read_table
from ifthen.files.streams import open_bytes
from ifthen.files.table import Table, cell_text, listed
from ifthen.files.text import Text, open_text
from ifthen.progress import Report

logger = logging.getLogger(__name__)

_TABLES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", ".xlsx")
_ALIASES = ("content", "context", "story", "body", "document", "paragraph", "sentence")
# ROCStories, and the Story Cloze Test, whose two candidate endings are left out.
_STORY = {f"sentence{number}": [f"InputSentence{number}"] for number in range(1, 6)}
_TEXT_NAMES = {"text", *_ALIASES, "sentence1", "inputsentence1"}
_LINES_IN_PARAGRAPH = 200
_WRAPPED_WIDTH = 40
_DOC_TAG = re.compile(r"\s*<(/?)doc\b")
_BLANK_LINE = re.compile(r"\S[ \t]*(?:\r\n|\r(?!\n)|\n)[ \t]*(?:\r\n?|\n)\s*\S")
# WikiExtractor's JSON files have no extension, and nor has standard input.
_TABLE_START = re.compile(rb'PAR1\W|PK\x03\x04|\s*(?:\[\s*)?\{\s*"')


class Paragraph(NamedTuple):
    """Text that no sentence runs out of. Documents are counted across all files."""

    document: int
    text: str


def read_corpus(files: Sequence[Path], report: Report) -> Iterator[Paragraph]:
    """Stream files, compressed or not, in any of four layouts, reporting the bytes read.

    A document is a `<doc>` element as WikiExtractor writes it; a table's row, in its `text`
    column; a block of lines between blank ones; or, where no line is blank, a line.
    """
    documents, done = count(), 0
    total = sum(path.stat().st_size for path in files)
    for path in files:
        paragraphs = _read(path, documents, str(path), "text", None, unwrap=True)
        for number, (paragraph, position) in enumerate(paragraphs):
            yield paragraph
            if number % 1_000 == 0:
                report(min(done + position, total), total)
        done += path.stat().st_size


def read_paragraphs(
    path: Path, *, name: str, column: str | None, encoding: str | None, unwrap: bool
) -> Iterator[str]:
    """Stream the text of one file, as `read_corpus` does. Without `unwrap`, lines stay apart."""
    return (paragraph.text for paragraph, _ in _read(path, count(), name, column, encoding, unwrap))


def _read(
    path: Path,
    documents: Iterator[int],
    name: str,
    column: str | None,
    encoding: str | None,
    unwrap: bool,
) -> Iterator[tuple[Paragraph, int]]:
    if not _is_table(path, name, column, encoding):
        with open_text(path, name=name, encoding=encoding) as text:
            for paragraph in _paragraphs(text, documents, unwrap):
                yield paragraph, text.progress()[0]
        return
    columns = {"text": _ALIASES, **_STORY} if column in (None, "text") else {column: ()}
    with read_table(
        path,
        columns=columns,
        lines="text",
        has_column_option=column != "text",
        name=name,
        encoding=encoding,
        max_row=MAX_DOCUMENT_CHARACTERS,
    ) as table:
        positions = _text_columns(table, column)
        for record, document in zip(table.checked(), documents, strict=False):
            cells = [record.cells[position] for position in positions]
            for line in " ".join(map(_cell_prose, cells)).splitlines():
                yield Paragraph(document, line), table.progress()[0]


def _is_table(path: Path, name: str, column: str | None, encoding: str | None) -> bool:
    with open_bytes(path, name=name) as content:
        if content.suffix in _TABLES or _TABLE_START.match(content.head):
            return True
        first_line = Text(content, encoding).head.lstrip().partition("\n")[0]
    cells = [cell.strip('"\r ') for cell in re.split("[,;\t]", first_line)]
    names_text = not {*_TEXT_NAMES, fold(column or "text")}.isdisjoint(map(fold, cells))
    return first_line.startswith('{"') or (
        len(cells) > 1 and names_text and looks_like_names(cells)
    )


def _text_columns(table: Table, column: str | None) -> tuple[int, ...]:
    story = [name for name in _STORY if name in table.columns]
    if column in (None, "text") and "text" not in table.columns and story:
        return table.require(*story)
    if column or "text" in table.columns or not table.columns:
        return table.require(column or "text")
    if len(table.columns) > 1:
        raise InputError(
            f"Cannot tell which column of {table.name} holds the text. "
            f"Choose one with `column=`: {listed(table.columns)}."
        )
    if table.header and table.format in ("csv", "tsv", "xlsx"):
        logger.warning(
            "The first row of %s, %r, is read as a header, which `column=` confirms. "
            "If it is a text itself, put a header above it.",
            *(table.name, table.header[0]),
        )
    return (0,)


def _cell_prose(cell: object) -> str:
    """JSON and Parquet may hold a document as a list of its sentences."""
    return " ".join(map(cell_text, cell)) if isinstance(cell, list) else cell_text(cell)


def _paragraphs(text: Text, documents: Iterator[int], unwrap: bool) -> Iterator[Paragraph]:
    lines = _whole_sentences(text)
    if _DOC_TAG.match(text.head):
        document = 0
        for line in lines:
            if tag := _DOC_TAG.match(line):
                document = document if tag[1] else next(documents)
            elif not line.isspace():
                yield Paragraph(document, line)
    elif unwrap and _BLANK_LINE.search(text.head):
        for is_blank, block in groupby(lines, str.isspace):
            if not is_blank:
                document = next(documents)
                yield from (Paragraph(document, joined) for joined in _unwrapped(block))
    else:
        yield from (Paragraph(next(documents), line) for line in lines)


def _whole_sentences(lines: Iterable[str]) -> Iterator[str]:
    """An overlong line comes in pieces. Move each cut back to the end of a sentence."""
    rest = ""
    for piece in lines:
        line, rest = rest + piece, ""
        if len(piece) > MAX_ROW_CHARACTERS and not piece.endswith(("\n", "\r")):
            cut = line.rfind(". ", len(line) // 2) + 1 or len(line)
            line, rest = line[:cut], line[cut:]
        yield line
    if rest:
        yield rest


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Join a block's lines, but for a heading or an item of a list: short, and before a capital."""
    held: list[str] = []
    for line in map(str.strip, lines):
        is_wrapped = held and (_WRAPPED_WIDTH <= len(held[-1]) < 1_000 or line[:1].islower())
        if held and (not is_wrapped or len(held) == _LINES_IN_PARAGRAPH):
            yield " ".join(held)
            held = []
        held.append(line)
    yield " ".join(held)
