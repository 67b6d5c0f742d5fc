"""Lines of text, and tables with a separator between their cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from operator import itemgetter

from ifthen.files import header as headers
from ifthen.files.header import Expected, find_named_header, fit, take_header
from ifthen.files.limits import MAX_ROW_CHARACTERS, row_too_long
from ifthen.files.table import PREVIEW_ROWS, Record, Table
from ifthen.files.text import Text
from ifthen.files.values import may_be_guarded, unguard

_BLOCK_LINES = 64
_SEPARATORS = "\t,;|"  # on a tie the first wins: prose has commas, but seldom tabs
_NO_SEPARATOR = "\uffff"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_UNCLOSED = 'A double quote opens a cell and is never closed. Write a quote inside a cell as "".'

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True, slots=True)
class _Dialect:
    separator: str
    spaced: bool = False  # a space follows each separator
    max_row: int = MAX_ROW_CHARACTERS


def read_delimited(text: Text, suffix: str, expected: Expected) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), 3 * text.max_row))
    rest = text.numbered_lines()
    head = _head(rest)
    separators = _SEPARATORS
    if head and (hint := _EXCEL_HINT.match(head[0][1])) and hint[1] not in '" \r':
        head, separators = head[1:], hint[1]
    dialect = _sniff(head, separators, suffix in _TABLE_SUFFIXES, expected)
    if dialect is None:
        lines = plain_lines(chain(head, rest), text.max_row)
        return Table(text.name, "lines", (expected.lines or "column 1",), (), lines, text.progress)
    dialect = replace(dialect, max_row=text.max_row)
    rows = _sample(head, dialect)
    columns, header, start = take_header(rows, expected, text.name)
    if start:
        head = [line for line in head if line[0] >= rows[start - 1].line]
    records = islice(_records(chain(head, rest), dialect, len(columns)), min(start, 1), None)
    kind = "tsv" if dialect.separator == "\t" else "csv"
    return Table(text.name, kind, columns, header, records, text.progress)


def _head(lines: Lines) -> list[tuple[int, str]]:
    """Take enough lines to recognise the table by, from the first that is not blank."""
    head: list[tuple[int, str]] = []
    size = 0
    for line in lines:
        if head or not line[1].isspace() or "\t" in line[1]:
            head.append(line)
            size += len(line[1])
            if len(head) >= 4 * PREVIEW_ROWS or size > MAX_ROW_CHARACTERS:
                break
    return head


def _sample(head: Sequence[tuple[int, str]], dialect: _Dialect) -> list[Record]:
    rows = islice(_records(iter(head), dialect, None), PREVIEW_ROWS)
    return [row for row in rows if not row.error]


def _sniff(
    head: Sequence[tuple[int, str]], separators: str, named_as_table: bool, expected: Expected
) -> _Dialect | None:
    """Choose the separator that best reveals the expected header, or else the most even rows.

    The sniffers of csv and CleverCSV know no header, and are misled by the commas of sentences.
    """
    ranked: list[tuple[tuple[int, float], _Dialect]] = []
    for separator in separators:
        rows = _sample(head, _Dialect(separator, spaced=True))
        width = headers.commonest(len(row.cells) for row in rows)
        named = find_named_header(rows, expected)
        top = rows[named[0]] if named else next((r for r in rows if len(r.cells) == width), None)
        if top is None or len(top.cells) == 1:
            continue
        below = [row for row in rows if row.line >= top.line]
        evenness = sum(len(row.cells) == len(top.cells) for row in below) / len(rows)
        top_line = next(line for number, line in head if number == top.line)
        spaced = top_line.count(f"{separator} ") >= len(top.cells) - 1
        is_prose = not headers.looks_like_names(top.cells) or (spaced and not named)
        if expected.lines and not (named and named[1] > 1):
            # Sentences have commas too, so a table must show that it is one.
            if separator == "\t":
                is_table = bool(named) or (evenness > 0.5 and all(map(str.strip, top.cells[1:2])))
            elif named_as_table:
                is_table = bool(named) or (evenness > 0.5 and not (is_prose and spaced))
            else:
                is_even = evenness > 0.5 and len(rows) > 1 and not is_prose
                is_table = (bool(named) and not spaced) or (is_even and headers.stands_out(below))
            if not is_table:
                continue
        if named or evenness > 0.5 or not expected.lines:
            ranked.append(((named[1] if named else 0, evenness), _Dialect(separator, spaced)))
    single = _Dialect(_NO_SEPARATOR)
    named = find_named_header(_sample(head, single), expected)
    if named and (named[0] == 0 or named_as_table):
        ranked.append(((named[1], 0.0), single))
    if ranked:
        return max(ranked, key=lambda entry: entry[0])[1]
    return None if expected.lines and not named_as_table else single


def plain_lines(lines: Lines, max_row: int) -> Iterator[Record]:
    """Yield each line that is not blank as a record of one cell."""
    for number, line in lines:
        if _is_too_long(line, max_row):
            yield Record(number, [line[:100]], row_too_long(max_row))
        elif not line.isspace():
            yield Record(number, [line.rstrip("\r\n")])


def _is_too_long(line: str, max_row: int) -> bool:
    return len(line) > max_row and len(line.rstrip("\r\n")) > max_row


def _records(lines: Lines, dialect: _Dialect, width: int | None) -> Iterator[Record]:
    """Split lines into rows of `width` cells, or of any number for None."""

    def blocks() -> Iterator[Iterable[Record]]:
        while block := list(islice(lines, _BLOCK_LINES)):
            yield _regular_records(block, dialect, width) or irregular(iter(block))

    def irregular(block: Lines) -> Iterator[Record]:
        onward = chain(block, lines)
        for number, line in block:
            for record in _quoted_records(number, line, onward, dialect, width):
                if any(map(str.strip, record.cells)):
                    yield record if width is None else fit(record, width, "")

    return chain.from_iterable(blocks())


def _regular_records(
    block: Sequence[tuple[int, str]], dialect: _Dialect, width: int | None
) -> Iterable[Record] | None:
    """Split lines that are each one whole, good row. Give None if any of them needs care.

    Millions of rows pass through here, so no Python code runs for each.
    """
    numbers, lines = zip(*block, strict=True)
    text = "".join(lines)
    if len(text) > MAX_ROW_CHARACTERS or may_be_guarded(text):
        return None
    if '"' in text or dialect.spaced:
        try:
            rows = list(_reader(lines, dialect))
        except csv.Error:
            return None
    else:
        bare = map(str.rstrip, lines, repeat("\r\n"))
        rows = list(map(str.split, bare, repeat(dialect.separator)))
    is_even = width and len(rows) == len(lines) and set(map(len, rows)) == {width}
    if not (is_even and all(map(str.strip, map(itemgetter(0), rows)))):  # a row may be empty
        return None
    return map(tuple.__new__, repeat(Record), zip(numbers, rows, repeat(None), repeat(None)))


def _quoted_records(
    number: int, line: str, lines: Lines, dialect: _Dialect, width: int | None
) -> Iterator[Record]:
    """Read a row that may span lines. If its quote is a stray one, those lines are rows again."""
    while not _is_too_long(line, dialect.max_row):
        taken = [line]
        cells = _parse(_continued(taken, lines, dialect.max_row), dialect)
        if cells is not None and (len(taken) == 1 or not _are_rows(taken, dialect, width)):
            yield Record(number, cells)
            return
        yield _stray_quote(number, line, dialect)
        if len(taken) == 1:
            return
        # Only the last line may open another long cell, which keeps the time linear.
        for at, single in enumerate(taken[1:-1], number + 1):
            cells = _parse([single], dialect)
            yield Record(at, cells) if cells is not None else _stray_quote(at, single, dialect)
        number, line = number + len(taken) - 1, taken[-1]
    yield Record(number, [line[:100]], row_too_long(dialect.max_row))


def _continued(taken: list[str], lines: Lines, max_row: int) -> Iterator[str]:
    """Yield the line in `taken`, then further lines for as long as the parser asks for them."""
    size = len(taken[0])
    yield taken[0]
    for _, line in lines:
        taken.append(line)
        size += len(line)
        if size > max_row:
            return
        yield line


def _parse(lines: Iterable[str], dialect: _Dialect) -> list[str] | None:
    try:
        return list(map(unguard, next(_reader(lines, dialect))))
    except csv.Error:
        return None


def _reader(lines: Iterable[str], dialect: _Dialect) -> Iterator[list[str]]:
    separator, spaced = dialect.separator, dialect.spaced
    return csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)


def _are_rows(lines: Sequence[str], dialect: _Dialect, width: int | None) -> bool:
    """Tell whether two stray quotes have joined whole rows of a file that never quotes."""
    tabs = {line.count("\t") for line in lines}
    is_even = dialect.separator == "\t" and len(tabs) == 1 and tabs != {0}
    return is_even and (width is None or tabs == {width - 1})


def _stray_quote(number: int, line: str, dialect: _Dialect) -> Record:
    """Take quotes as letters where that is safe: tab-separated files are often never quoted."""
    line = line.rstrip("\r\n")
    cells = line.split(dialect.separator)
    is_safe = dialect.separator == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)
    return Record(number, cells) if is_safe else Record(number, [line], _UNCLOSED)
