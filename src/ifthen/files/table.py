"""What reading a table gives, whatever its format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple, Self

from ifthen.errors import InputError, closest_match

PREVIEW_ROWS = 50
_COLUMNS_TO_LIST = 30


class Record(NamedTuple):
    """A row that is not empty.

    Attributes:
        line: Where it starts in the file, from 1: the line, or the row of a sheet or Parquet file.
        cells: One for each of the table's columns, untrimmed. Text formats give strings; JSON,
            Parquet and xlsx give their own types, and None for no value.
        error: Why the row cannot be read, in which case `cells` is empty or its raw text alone.
        document: The object itself, for JSON, where rows may differ in their keys.
    """

    line: int
    cells: Sequence[Any]
    error: str | None = None
    document: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Table:
    """Columns, and records that can be iterated once.

    Attributes:
        format: "lines", "csv", "tsv", "json", "jsonl", "parquet" or "xlsx".
        columns: The caller's name for each expected column, and the file's for the others. A
            column with no name is "column N". For JSON these are the keys of the first rows.
        header: The names as the file spells them: empty when it has no header.
        preview: The first records, to tell layouts apart. Iterating still starts with them.
        progress: Gives how much has been read and, where known, the total, in the same unit.
    """

    name: str
    format: str
    columns: tuple[str, ...]
    header: tuple[str, ...]
    records: Iterator[Record]
    progress: Callable[[], tuple[int, int | None]]
    preview: Sequence[Record] = ()

    def with_records(self, records: Iterator[Record], **changes: Any) -> Self:
        preview = list(islice(records, PREVIEW_ROWS))
        return replace(self, preview=preview, records=chain(preview, records), **changes)

    def __iter__(self) -> Iterator[Record]:
        return self.records

    def checked(self) -> Iterator[Record]:
        """Iterate for a caller that stops at the first bad row."""
        for record in self.records:
            if record.error:
                raise self.problem(record.line, record.error)
            yield record

    def require(self, *names: str) -> tuple[int, ...]:
        """Return the position of each named column, or raise an error that lists what there is."""
        if names and not self.columns:
            raise InputError(f"{self.name} is empty.")
        if (name := next((n for n in names if n not in self.columns), None)) is not None:
            found = f"{closest_match(name, self.columns)} Its columns are: {listed(self.columns)}."
            raise InputError(f"{self.name} has no column {name!r}.{found}")
        return tuple(map(self.columns.index, names))

    def as_dict(self, record: Record) -> dict[str, Any]:
        """Return a good record by column name. JSON rows keep just the keys that they have."""
        if record.document is not None:
            return record.document
        fields = dict(zip(self.columns, record.cells, strict=True))
        if "" in self.header:
            for column, spelt in zip(self.columns, self.header, strict=True):
                if not spelt and fields[column] in ("", None):
                    del fields[column]
        return fields

    def problem(self, line: int, message: str) -> InputError:
        """Make an error that says where in the file it arose."""
        return InputError(f"{self.name}, {self.place(line)}: {message}")

    def place(self, line: int) -> str:
        return f"{'row' if self.format in ('parquet', 'xlsx') else 'line'} {line}"


def cell_text(cell: object) -> str:
    """Return a cell as trimmed text: "" for no value, and "12" for a spreadsheet's 12.0."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in names[:_COLUMNS_TO_LIST])
    return shown + ", ..." * (len(names) > _COLUMNS_TO_LIST)
