"""JSON Lines, and JSON documents that hold a list of rows, both read as streams."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain, islice
from typing import Any

from ifthen.errors import InputError
from ifthen.files.delimited import plain_lines
from ifthen.files.header import Expected
from ifthen.files.limits import MAX_JSON_DEPTH, check_width, row_too_long
from ifthen.files.table import PREVIEW_ROWS, Record, Table
from ifthen.files.text import Text

SUFFIXES = (".json", ".jsonl", ".ndjson")

START = re.compile(r'\s*(\{\s*["}]|\[\s*(\{\s*["}]|\]\s*$|"([^"\\\n]|\\.)*"\s*(,|\]\s*$)))')
_SPREAD_OBJECT = re.compile(r"\s*\{[ \t]*[\r\n]")
_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|([\[\]{}])')  # but not inside a string
_SPACE = re.compile(r"\s*")
_TOO_DEEP = f"The JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels."
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for no value

_Value = tuple[int, Any, str | None]  # the line, the value or its raw text, and any error


def read_json(text: Text, suffix: str, expected: Expected) -> Table:
    is_document = text.head.lstrip().startswith("[") or bool(_SPREAD_OBJECT.match(text.head))
    if suffix == ".json" and text.head.strip() and text.head.lstrip()[0] not in '[{"':
        raise InputError(f"{text.name} is not JSON: it begins with {text.head.lstrip()[:30]!r}.")
    values = _Document(text).values() if is_document else _json_lines(text)
    first = list(islice(values, PREVIEW_ROWS))
    if len(first) == 1:
        first = _unwrapped(first[0], expected)
    rows = _Rows(expected, text.name)
    columns, header = rows.survey([value for _, value, error in first if not error])
    records = (rows.record(value, columns) for value in chain(first, values))
    if not columns and first and (error := rows.record(first[0], columns).error):
        raise InputError(f"{text.name}, line {first[0][0]}: {error}")
    kind = "json" if is_document else "jsonl"
    return Table(text.name, kind, columns, header, records, text.progress)


class _Rows:
    """Turns JSON values into records."""

    def __init__(self, expected: Expected, source: str) -> None:
        self._expected, self._source = expected, source
        self._rename = lru_cache(maxsize=16)(lambda keys: expected.rename(keys, source))

    def survey(self, values: list[Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the `columns` and `header` of a table that begins with these values."""
        spelling: dict[str, str] = {}
        for value in values:
            if isinstance(value, dict):
                for column, key in zip(self._rename(tuple(value)), value, strict=True):
                    spelling.setdefault(column, key or column)
        check_width(self._source, len(spelling))
        if not spelling and self._expected.lines and all(isinstance(v, str) for v in values[:1]):
            return (self._expected.lines,), ()
        return tuple(spelling), tuple(spelling.values())

    def record(self, parsed: _Value, columns: tuple[str, ...]) -> Record:
        line, value, error = parsed
        if error:
            return Record(line, [value], error)
        if isinstance(value, str) and columns == (self._expected.lines,):
            return Record(line, [value])
        if not isinstance(value, dict):
            return Record(line, [json.dumps(value)], "The row is not a JSON object.")
        try:
            document = dict(zip(self._rename(tuple(value)), value.values(), strict=True))
        except InputError as ambiguous:
            return Record(line, [json.dumps(value)], str(ambiguous))
        return Record(line, list(map(document.get, columns)), None, document)


def _unwrapped(only: _Value, expected: Expected) -> list[_Value]:
    """Find the rows of a document such as {"data": [...]}, or of one that lists columns."""
    line, value, _ = only
    if not isinstance(value, dict):
        return [only]
    lists = [item for item in value.values() if isinstance(item, list) and item]
    is_wrapper = len(lists) == 1 and (expected.lines or isinstance(lists[0][0], dict))
    rows = _transposed(value) if expected.matches(value) else lists[0] if is_wrapper else []
    return [(line, row, None) for row in rows] or [only]


def _transposed(columns: dict[str, Any]) -> list[dict[str, Any]]:
    """Read {"text": [...]}, or {"text": {"0": ...}} as pandas saves it. Else give no rows."""
    cells = [dict(enumerate(one)) if isinstance(one, list) else one for one in columns.values()]
    if not all(isinstance(one, dict) and one.keys() == cells[0].keys() for one in cells):
        return []
    labels = cells[0] if all(str(label).isdigit() for label in cells[0]) else ()
    return [dict(zip(columns, (one[label] for one in cells), strict=True)) for label in labels]


def _json_lines(text: Text) -> Iterator[_Value]:
    for number, (line,), error, _ in plain_lines(text.numbered_lines(), text.max_row):
        try:
            if error or _is_too_deep(line):
                yield number, line[:100], error or _TOO_DEEP
            else:
                yield number, _DECODER.decode(line), None
        except ValueError as invalid:
            yield number, line, _invalid(invalid)


class _Document:
    """A list of values, or values one after another, decoded one at a time from a window.

    ijson would refuse the NaN that Python writes, and cannot tell the line of a row.
    """

    def __init__(self, text: Text) -> None:
        self._text, self._window, self._at, self._line = text, "", 0, 1

    def values(self) -> Iterator[_Value]:
        has_bare_values = False
        while opening := self._peek():
            if opening != "[":
                yield self._value()
                continue
            if has_bare_values:  # so each list is a row, and its cells have no names
                raise self._broken('The rows are lists. Write each as an object: {"name": ...}.')
            self._advance(self._at + 1)
            while self._peek() != "]":
                has_bare_values = self._peek() != "{"
                yield self._value()
                if self._peek() == ",":
                    self._advance(self._at + 1)
                elif self._peek() != "]":
                    raise self._broken("This is not valid JSON: a comma or ] is missing.")
            self._advance(self._at + 1)

    def _peek(self) -> str:
        """Skip white space, top the window up to hold any row, and return the next character."""
        while True:
            space = _SPACE.match(self._window, self._at)
            self._advance(space.end() if space else self._at)
            is_full = len(self._window) - self._at > self._text.max_row
            if is_full or not (more := self._text.read_lines(self._text.max_row)):
                return self._window[self._at : self._at + 1]
            self._window, self._at = self._window[self._at :] + more, 0

    def _advance(self, to: int) -> None:
        self._line += self._window.count("\n", self._at, to)
        self._at = to

    def _value(self) -> _Value:
        line, start = self._line, self._at
        try:
            value, end = _DECODER.raw_decode(self._window, start)
        except RecursionError:
            raise self._broken(_TOO_DEEP) from None
        except ValueError as invalid:
            position, cut_off = getattr(invalid, "pos", start), "Unterminated" in str(invalid)
            if (len(self._window) if cut_off else position) - start > self._text.max_row:
                too_long = row_too_long(self._text.max_row)
                raise self._broken(f"{too_long} Save the rows as JSON Lines.") from None
            self._advance(position)
            raise self._broken(_invalid(invalid)) from None
        raw = self._window[start:end]
        self._advance(end)
        if len(raw) > self._text.max_row:
            return line, raw[:100], row_too_long(self._text.max_row)
        return (line, raw[:100], _TOO_DEEP) if _is_too_deep(raw) else (line, value, None)

    def _broken(self, message: str) -> InputError:
        """After a fault in a document, nothing tells where its next row begins."""
        return InputError(f"{self._text.name}, line {self._line}: {message}")


def _is_too_deep(raw: str) -> bool:
    if raw.count("[") + raw.count("{") <= MAX_JSON_DEPTH:
        return False
    steps = (1 if mark in "[{" else -1 for mark in _BRACKET.findall(raw) if mark)
    return max(accumulate(steps), default=0) > MAX_JSON_DEPTH


def _invalid(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"This is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
    return "This is not valid JSON: a number has too many digits."
