"""From a user's files and folders to pieces that are small enough to parse."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ifthen.batch.resuming import SUFFIX
from ifthen.datasets.corpus import read_paragraphs
from ifthen.errors import InputError
from ifthen.files.streams import format_suffix, open_bytes
from ifthen.files.text import Text, open_text
from ifthen.files.writing import Destination
from ifthen.mining.idioms import looks_like_idioms
from ifthen.mining.ngrams import is_ngram, read_ngrams
from ifthen.text.words.tokens import straighten

logger = logging.getLogger(__name__)

LAYOUTS = ("text", "idioms", "ngrams")
PIECE_CHARACTERS = 2_000

_READABLE = ("", ".txt", ".text", ".md", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")
_NGRAM_SHARD = re.compile(r"\.\d+-of-\d+")
_LINES_TO_RECOGNISE = 1_000
_UP_TO_SENTENCE_END = re.compile(r""".*(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!Mrs)[.!?]["')]* """)


class Piece(NamedTuple):
    """A paragraph or part of one, an idiom or an n-gram, and how many times it counts."""

    layout: str
    text: str
    times: int = 1


def list_files(sources: Iterable[Destination], output: Destination) -> list[Destination]:
    """Replace each folder with the text files and tables under it, in a fixed order."""
    files: list[Destination] = []
    for source in sources:
        if source != "-" and Path(source).is_dir():
            files += _files_under(Path(source), Path(output).resolve())
        else:
            files.append(source)
    return files


def _files_under(folder: Path, output: Path) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.resolve() != output
        and not any(p[0] == "." or p.endswith(SUFFIX) for p in path.relative_to(folder).parts)
    ]
    others = dict.fromkeys(path for path in files if not _is_readable(path))
    if len(others) == len(files):
        raise InputError(f"{folder} holds no text files or tables.")
    if others:
        logger.warning(
            "Skipping %d of the files in %s by their extension, such as %s. Name one to read it.",
            *(len(others), folder, next(iter(others)).name),
        )
    return [path for path in files if path not in others]


def _is_readable(path: Path) -> bool:
    suffix = format_suffix(path)
    return suffix in (*_READABLE, ".xlsx") or bool(_NGRAM_SHARD.fullmatch(suffix))


def read_pieces(
    path: Path, *, name: str, layout: str | None, column: str | None, encoding: str | None
) -> Iterator[Piece]:
    """Stream one file in the given layout, or else in the one that its first lines show."""
    if layout == "ngrams" or (layout is None and _holds_ngrams(path, name, encoding)):
        with open_text(path, name=name, encoding=encoding) as text:
            yield from (Piece("ngrams", *counted) for counted in read_ngrams(text))
        return

    def lines(*, unwrap: bool) -> Iterator[str]:
        read = read_paragraphs(path, name=name, column=column, encoding=encoding, unwrap=unwrap)
        return filter(None, map(_tidy, read))

    if layout is None:
        first = [line.strip('"') for line in islice(lines(unwrap=False), _LINES_TO_RECOGNISE)]
        layout = "idioms" if looks_like_idioms(first) else "text"
    if layout == "idioms":
        yield from (Piece(layout, line.strip('"')) for line in lines(unwrap=False))
    else:
        yield from (Piece(layout, piece) for line in lines(unwrap=True) for piece in split(line))


def _tidy(line: str) -> str:
    """Give single spaces and straight quotes, and none of the half emoji that JSON can hold."""
    return " ".join(straighten(line).encode(errors="ignore").decode().split())


def _holds_ngrams(path: Path, name: str, encoding: str | None) -> bool:
    with open_bytes(path, name=name) as content:
        is_binary_table = content.head.startswith((b"PAR1", b"PK"))
        return not is_binary_table and is_ngram(Text(content, encoding).head.lstrip()[:2_000])


def split(paragraph: str) -> Iterator[str]:
    """Cut a long paragraph between sentences or, failing that, between words.

    The parser's memory grows with what it is given at once, and it refuses a million characters.
    """
    start = 0
    while len(paragraph) - start > PIECE_CHARACTERS:
        window = paragraph[start : start + PIECE_CHARACTERS]
        sentences = _UP_TO_SENTENCE_END.match(window)
        length = sentences.end() if sentences else window.rfind(" ") + 1 or len(window)
        yield window[:length].rstrip()
        start += length
    yield paragraph[start:]
