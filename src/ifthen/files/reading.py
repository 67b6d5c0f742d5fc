"""The one reader of users' tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ifthen.errors import InputError, needs_extra
from ifthen.files import json_rows
from ifthen.files.delimited import read_delimited
from ifthen.files.header import Expected, without_repeats
from ifthen.files.limits import MAX_ROW_CHARACTERS
from ifthen.files.streams import Bytes, Source, open_bytes
from ifthen.files.table import Table
from ifthen.files.text import Text


@contextmanager
def read_table(
    source: Source,
    *,
    columns: Mapping[str, Sequence[str]] | Iterable[str] = (),
    headerless: bool = False,
    lines: str | None = None,
    has_column_option: bool = True,
    name: str | None = None,
    encoding: str | None = None,
    max_row: int = MAX_ROW_CHARACTERS,
) -> Iterator[Table]:
    """Open CSV, TSV, JSON, JSON Lines, Parquet or xlsx, compressed or not, as a stream of records.

    The content decides the format. Empty rows and titles above the header are skipped.

    Args:
        source: A path, "-" for standard input, or an open binary stream.
        columns: The columns that the caller knows, required or not, each with its aliases, best
            first. They locate the header, and are recognised in any case and spacing.
        headerless: A table that does not name two of `columns` has no header: its first row is
            data, `header` is empty and its columns are "column 1", "column 2" and so on.
        lines: Accept a plain list of texts too, as a table with one column of this name.
        has_column_option: Whether a warning may send the user to `column=`.
        name: What to call the source in messages. Its extension is a hint of the format.
        encoding: Overrides the default, which is UTF-8 or what a byte-order mark says.
        max_row: A row of more characters is an error. Excel has a lower limit of its own.
    """
    known = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, ())
    with open_bytes(source, name=name) as content:
        expected = Expected(known, headerless, lines, has_column_option)
        table = _read(content, expected, encoding, max_row)
        may_repeat = table.header and table.format in ("csv", "tsv", "xlsx")
        yield table.with_records(without_repeats(table) if may_repeat else table.records)


def _read(content: Bytes, expected: Expected, encoding: str | None, max_row: int) -> Table:
    if content.head.startswith(b"PAR1") and not content.head[4:5].isalnum():
        with needs_extra("parquet", "Reading Parquet"):
            from ifthen.files.parquet import read_parquet
        return read_parquet(content, expected, max_row)
    if content.head.startswith(b"PK\x03\x04"):
        with needs_extra("xlsx", "Reading xlsx"):
            from ifthen.files.xlsx import read_xlsx
        return read_xlsx(content, expected)
    text = Text(content, encoding, max_row=max_row)
    if text.head.lstrip().startswith("```"):
        raise InputError(f"{text.name} begins with a Markdown code fence. Remove the ``` lines.")
    if content.suffix in json_rows.SUFFIXES or json_rows.START.match(text.head):
        return json_rows.read_json(text, content.suffix, expected)
    return read_delimited(text, content.suffix, expected)
