"""GraphML as a table of triples: an edge has the relation, and its two nodes have labels."""

from collections.abc import Iterator
from xml.parsers import expat

from ifthen.errors import InputError
from ifthen.files.limits import MAX_ROW_CHARACTERS
from ifthen.files.streams import Bytes
from ifthen.files.table import Record, Table

_COLUMNS = ("event", "relation", "tail", "count")


def is_graphml(content: Bytes) -> bool:
    return content.head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<" and b"<graphml" in content.head


def read_graphml(content: Bytes) -> Table:
    records = _Edges(content).read()
    table = Table(content.name, "graphml", _COLUMNS, _COLUMNS, records, content.progress)
    return table.with_records(records)


class _Edges:
    def __init__(self, content: Bytes) -> None:
        self._content = content
        self._parser = expat.ParserCreate()
        self._keys: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._element: dict[str, str] = {}  # the attributes and data of the open node or edge
        self._key: str | None = None
        self._found: list[Record] = []

    def read(self) -> Iterator[Record]:
        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._add, self._refuse_entity
        try:
            while chunk := self._content.stream.read(2**16):
                parser.Parse(chunk)
                yield from self._found
                self._found.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError) as error:
            raise InputError(f"{self._content.name} is not well-formed XML: {error}.") from error
        yield from self._found

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "key":
            self._keys[attributes.get("id", "")] = attributes.get("attr.name", "").casefold()
        elif tag in ("node", "edge"):
            self._element = {f"@{name}": value for name, value in attributes.items()}
        self._key = self._keys.get(attributes.get("key", "")) if tag == "data" else None

    def _add(self, text: str) -> None:
        if self._key and len(so_far := self._element.get(self._key, "")) < MAX_ROW_CHARACTERS:
            self._element[self._key] = so_far + text

    def _end(self, tag: str) -> None:
        self._key, get = None, self._element.get
        if tag == "node":
            self._labels[get("@id", "")] = get("label", get("@id", ""))
        elif tag == "edge":
            event, tail = (self._labels.get(get(end, "")) for end in ("@source", "@target"))
            cells = [event, get("relation", get("label")), tail, get("count")]
            error = "The edge comes before its nodes." if None in (event, tail) else None
            self._found.append(
                Record(self._parser.CurrentLineNumber, [] if error else cells, error)
            )

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise InputError(
            f"{self._content.name} defines the XML entity {name!r}, which is not read."
        )
