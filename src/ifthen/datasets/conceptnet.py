"""Streams of ConceptNet's triples, and of concept labels such as OpenCyc's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from xml.parsers import expat

from ifthen.datasets.triples import read_answers
from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.streams import Bytes, Source, open_bytes
from ifthen.files.table import cell_text
from ifthen.files.text import Text
from ifthen.progress import Report

MAX_ENTITY_CHARACTERS = 1000
_MAX_LABEL_CHARACTERS = 10_000
_LABEL_TAGS = frozenset({"label", "prefLabel", "altLabel", "prettyString"})
_LABEL_COLUMNS = {"label": ("labels", "concept", "concepts", "name", "event", "text")}
_ROWS_BETWEEN_REPORTS = 100_000


def read_conceptnet(
    path: str | os.PathLike[str], report: Report | None = None
) -> Iterator[tuple[str, str, str]]:
    """Yield head, relation and tail from the official assertions file, or from plain triples.

    A concept in another language than English comes as "".
    """
    with _previewed(path) as (content, again):
        if b"/a/[/r/" in content.head[:200]:
            yield from _assertions(Text(content), report)
            return
        for answers in read_answers(again, name=content.name):
            for relation, tail, _ in answers.tails:
                yield _concept(answers.event), relation.removeprefix("/r/"), _concept(tail)


def read_labels(path: str | os.PathLike[str]) -> Iterator[str]:
    """Yield labels: one to a line, in a table's `label` column, or in an RDF/XML or OWL file."""
    with _previewed(path) as (content, again):
        if content.head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"<?xml", b"<!DOC", b"<rdf:")):
            yield from _XmlLabels(content.name).read(content.stream)
            return
        with read_table(
            again, columns=_LABEL_COLUMNS, lines="label", has_column_option=False, name=content.name
        ) as table:
            alone = len(table.columns) == 1
            if alone and table.columns != ("label",):
                yield from table.header  # a first label that looked like a column's name
            (at,) = (0,) if alone else table.require("label")
            yield from (_concept(cell_text(record.cells[at])) for record in table.checked())


@contextmanager
def _previewed(path: str | os.PathLike[str]) -> Iterator[tuple[Bytes, Source]]:
    """Yield a file's content, and a way to read it from the start that suits a pipe as well."""
    with open_bytes(path) as content:
        yield content, path if path != "-" and Path(path).is_file() else content.stream


def _assertions(text: Text, report: Report | None) -> Iterator[tuple[str, str, str]]:
    # The file has over 30 million rows, never quoted, and most have no English in them.
    for number, line in enumerate(text, 1):
        if report and not number % _ROWS_BETWEEN_REPORTS:
            report(*text.progress())
        cells = line.split("\t", 4)
        if len(cells) < 4 or not cells[1].startswith("/r/"):
            if line.strip():
                raise InputError(f"{text.name}, line {number}: This is not a ConceptNet assertion.")
        elif "/c/en/" in cells[0]:
            yield _english(cells[2]), cells[1][3:], _english(cells[3].rstrip())


def _concept(text: str) -> str:
    return _english(text) if text.startswith("/c/") else text


def _english(uri: str) -> str:
    """Turn /c/en/bake_bread/v/wn into "bake bread"."""
    return uri.split("/")[3].replace("_", " ") if uri.startswith("/c/en/") else ""


class _XmlLabels:
    """Expat fetches nothing. OWL files abbreviate addresses by entities, so short ones may pass."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._found: list[str] = []
        self._text: str | None = None

    def read(self, stream: IO[bytes]) -> Iterator[str]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._add
        parser.EntityDeclHandler = self._check_entity
        try:
            while chunk := stream.read(2**16):
                parser.Parse(chunk)
                yield from self._found
                self._found.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError) as error:
            raise InputError(f"{self._name} is not well-formed XML: {error}.") from error
        yield from self._found

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        is_english = attributes.get("xml:lang", "en").startswith("en")
        self._text = "" if is_english and tag.rpartition(":")[2] in _LABEL_TAGS else None

    def _add(self, text: str) -> None:
        if self._text is not None and len(self._text) < _MAX_LABEL_CHARACTERS:
            self._text += text

    def _end(self, tag: str) -> None:
        if self._text:
            self._found.append(self._text)
        self._text = None

    def _check_entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter or value is None or "&" in value or len(value) > MAX_ENTITY_CHARACTERS:
            raise InputError(
                f"{self._name} defines the XML entity {name!r}, which is external, nested or "
                f"longer than {MAX_ENTITY_CHARACTERS:,} characters. Such entities are not read."
            )
