"""Reading and writing Excel workbooks."""

import datetime
import logging
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import IO, Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from ifthen.errors import InputError, needs_extra
from ifthen.files import limits
from ifthen.files.header import Expected, find_named_header, fit, take_header, used_width
from ifthen.files.limits import MAX_ROW_CHARACTERS, MAX_SHARED_STRING_BYTES, MAX_XML_TAGS
from ifthen.files.streams import Bytes, explain_damage
from ifthen.files.table import PREVIEW_ROWS, Record, Table, listed
from ifthen.files.values import encodable, to_text

logger = logging.getLogger(__name__)

MAX_ROWS = 1_048_576
_UNREADABLE = "is not a workbook that can be read"
_UNSAVED = "A formula has no saved value. Open the workbook in a spreadsheet, and save it."
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_PARSED_PART = re.compile(r"xl/(worksheets/|sharedStrings)|xl/(styles|workbook)|docP|\[|.*rels$")
_MAX_CELL_CHARACTERS = 32_767
_MAX_EXACT_INTEGER = 10**15
_STYLES = {
    str: {"quote_prefix": True},  # so that "=1+1" stays text when it is edited
    datetime.date: {"num_format": "yyyy-mm-dd"},
    datetime.time: {"num_format": "h:mm:ss"},
    datetime.datetime: {"num_format": "yyyy-mm-dd h:mm:ss"},
}


class _Fault(str):
    """An error value such as #N/A or, if empty, a formula whose value was never saved."""


def read_xlsx(content: Bytes, expected: Expected) -> Table:
    """Read the first visible sheet that has the expected columns, or else the next best."""
    file, name = content.seekable(), content.name
    with explain_damage(name, _UNREADABLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and extensions, which do not matter here
        _check_size(zipfile.ZipFile(file), name)
        workbook = openpyxl.load_workbook(file, read_only=True, keep_links=False)
    sheets = []
    for sheet in workbook.worksheets:
        rest = _rows(sheet, name)
        head = list(islice(rest, PREVIEW_ROWS))
        _, matches = find_named_header(head, expected) or (0, 0)
        is_shown = sheet.sheet_state == "visible" and bool(head)
        is_usable = bool(matches or expected.lines or expected.headerless)
        sheets.append(((is_shown and is_usable, matches, is_shown, bool(head)), sheet, head, rest))
    if not sheets:
        raise InputError(f"{name} has no sheet of cells.")
    rank, sheet, head, rest = max(sheets, key=lambda entry: entry[0])
    if others := [entry[1].title for entry in sheets if entry[0] == rank and entry[2]][1:]:
        logger.warning("%s: read the sheet %r, and not %s.", name, sheet.title, listed(others))
    if sheet.sheet_state != "visible":
        logger.warning("%s: read the sheet %r, which is hidden.", name, sheet.title)
    columns, header, start = take_header(head, expected, name)
    needed = [at for at, column in enumerate(columns) if column in expected.columns]
    needed = needed or [at for at in range(len(columns)) if _has_sentence(head[start:], at)]
    records = (fit(record, len(columns), None) for record in chain(head[start:], rest))
    checked = (_without_faults(record, needed or range(len(columns))) for record in records)
    size = content.progress()[1]
    return Table(name, "xlsx", columns, header, checked, lambda: (file.tell(), size))


def _rows(sheet: Any, name: str) -> Iterator[Record]:
    """Ask openpyxl's parser itself: `iter_rows` pads rows, and hides a formula with no value."""

    class Parser(WorkSheetParser):  # type: ignore[misc]
        def parse_cell(self, element: Any) -> tuple[int, Any]:
            cell = ReadOnlyCell(sheet, **super().parse_cell(element))
            is_formula = element.find(FORMULA_TAG) is not None
            is_unsaved = is_formula and cell.value is None and element.get("t") != "str"
            return cell.column, _Fault() if is_unsaved else _value(cell)

    book = sheet.parent
    with explain_damage(name, _UNREADABLE), sheet._get_source() as xml:
        dates = book.epoch, book._date_formats, book._timedelta_formats
        for number, row in Parser(xml, sheet._shared_strings, True, *dates).parse():
            if number > MAX_ROWS:
                raise InputError(f"{name} has more than Excel's limit of {MAX_ROWS:,} rows.")
            values = {column: value for column, value in row if value is not None}
            limits.check_width(name, width := max(values, default=0))
            cells = list(map(values.get, range(1, width + 1)))
            if sum(len(v) for v in values.values() if isinstance(v, str)) > MAX_ROW_CHARACTERS:
                yield Record(number, [], limits.row_too_long(MAX_ROW_CHARACTERS))
            elif used_width(cells) or _Fault in map(type, values.values()):
                yield Record(number, cells)


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":
        return value and _Fault(value)
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
    # An identifier such as 007 is often the number 7 in the format "000".
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value


def _has_sentence(rows: Sequence[Record], at: int) -> bool:
    return any(isinstance(c, str) and " " in c for row in rows for c in row.cells[at : at + 1])


def _without_faults(record: Record, needed: Iterable[int]) -> Record:
    """A fault spoils a row if the caller needs its cell. Elsewhere it is carried as it shows."""
    for cell in () if record.error else map(record.cells.__getitem__, needed):
        if isinstance(cell, _Fault):
            return Record(record.line, [], f"A cell holds the error {cell}." if cell else _UNSAVED)
    cells = [str(cell) or None if isinstance(cell, _Fault) else cell for cell in record.cells]
    return record._replace(cells=cells)


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """An XML element takes far more room once it is parsed, so count those held at once."""
    entries = archive.infolist()
    unpacked = sum(entry.file_size for entry in entries)  # zipfile reads no further than this
    limits.check_expansion(name, sum(entry.compress_size for entry in entries), unpacked)
    for entry in entries:
        if not (part := _PARSED_PART.match(entry.filename)):
            continue
        limits.check_expansion(name, entry.compress_size, entry.file_size, limits.FREE_XML_BYTES)
        if part[1] != "worksheets/" and entry.file_size > MAX_SHARED_STRING_BYTES:
            raise _too_large(name, f"{MAX_SHARED_STRING_BYTES // 2**20} MB of text")
        with archive.open(entry) as xml:
            held = 0
            while chunk := xml.read(2**16):
                is_released = part[1] and (b"row>" in chunk or b"si>" in chunk)
                held = 0 if is_released else held + chunk.count(b"<")
                if held > MAX_XML_TAGS:
                    raise _too_large(name, f"{MAX_XML_TAGS:,} XML tags in its styles or in a row")


def _too_large(name: str, limit: str) -> InputError:
    return InputError(f"{name} has more than the limit of {limit}. Save it as CSV.")


def write_xlsx(file: IO[bytes], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a workbook, going on to another sheet whenever one is full."""
    with needs_extra("xlsx", "Writing xlsx"):
        import xlsxwriter

    with TemporaryDirectory(prefix="ifthen-") as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(file, options)
        workbook.set_properties({"created": datetime.datetime(1980, 1, 1)})  # for equal bytes
        styles = {kind: workbook.add_format(style) for kind, style in _STYLES.items()}
        remaining = iter(rows)
        first = list(islice(remaining, 1))
        while first or not workbook.worksheets():
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            if sheet.index:
                logger.warning("A sheet is full: going on in %s.", sheet.name)
            for number, row in enumerate(islice(chain([columns], first, remaining), MAX_ROWS)):
                for at, value in enumerate(map(_storable, row)):
                    write = sheet.write_string if isinstance(value, str) else sheet.write
                    write(number, at, value, styles.get(type(value)))
            first = list(islice(remaining, 1))
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _storable(value: Any) -> Any:
    """Keep what Excel holds exactly in its own type, and make all else text."""
    if value is None or (isinstance(value, int) and abs(value) < _MAX_EXACT_INTEGER):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    is_moment = type(value) in (datetime.date, datetime.time, datetime.datetime)
    if is_moment and not getattr(value, "tzinfo", None) and getattr(value, "year", 1901) > 1900:
        return value  # Excel's calendar begins in 1900, which it takes for a leap year
    if len(text := encodable(to_text(value))) > _MAX_CELL_CHARACTERS:
        logger.warning("A cell was cut to Excel's limit of 32,767 characters: %s...", text[:40])
    return text or None
