"""Reading and writing Parquet."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from ifthen.files.header import Expected, name_columns
from ifthen.files.limits import MAX_ROW_CHARACTERS, check_expansion, most_unpacked, row_too_long
from ifthen.files.streams import Bytes, explain_damage
from ifthen.files.table import Record, Table
from ifthen.files.values import encodable, to_text

_BATCH_ROWS = 256
_GROUP_ROWS = 16_384
_VALUE_BYTES = 8  # in memory, however little a run of equal values takes on disk


def read_parquet(content: Bytes, expected: Expected, max_row: int) -> Table:
    with explain_damage(content.name, "is a damaged Parquet file"):
        # Buffered, so that a file written as one huge row group is not loaded whole.
        file = pyarrow.parquet.ParquetFile(content.seekable(), buffer_size=2**20, pre_buffer=False)
    packed, batch_rows = _measure(file.metadata, content.name)
    columns, header = name_columns([Record(0, file.schema_arrow.names)], expected, content.name)
    done, too_long = 0, row_too_long(max_row)

    def rows() -> Iterator[Record]:
        nonlocal done
        bulk = 0
        with explain_damage(content.name, "is a damaged Parquet file"):
            for batch in file.iter_batches(batch_rows, use_threads=False):
                if may_be_long := batch.nbytes > MAX_ROW_CHARACTERS:
                    bulk += batch.nbytes  # short values may repeat without limit
                    check_expansion(content.name, packed, bulk)
                values = [column.to_pylist() for column in batch.columns[: len(columns)]]
                for cells in zip(*values, strict=True):
                    done += 1
                    is_long = may_be_long and sum(len(str(cell)) for cell in cells) > max_row
                    yield Record(done, [], too_long) if is_long else Record(done, cells)

    total = file.metadata.num_rows
    return Table(content.name, "parquet", columns, header, rows(), lambda: (done, total))


def _measure(metadata: Any, name: str) -> tuple[int, int]:
    """Return the stored size, and how many rows are safe to unpack at once.

    A value is stored once however often it repeats, so each row may be as large as its row group.
    """
    packed, sizes = 0, [1]
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        chunks = [group.column(at) for at in range(group.num_columns)]
        packed += sum(chunk.total_compressed_size for chunk in chunks)
        unpacked = (max(c.total_uncompressed_size, _VALUE_BYTES * c.num_values) for c in chunks)
        sizes.append(sum(unpacked))
    check_expansion(name, packed, sum(sizes))
    return packed, min(_BATCH_ROWS, most_unpacked(packed) // max(sizes))


def write_parquet(file: IO[bytes], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write each column in the type of its values, and as text where they have several.

    Parquet wants its types first, and the last row may change them. So the row groups wait in a
    temporary file, each in its own types, until all are known.
    """
    names, remaining = [encodable(name) for name in columns], iter(rows)
    types = [pyarrow.null()] * len(names)
    sizes = []
    with tempfile.TemporaryFile() as waiting:
        while group := list(islice(remaining, _GROUP_ROWS)):
            batch = pyarrow.record_batch(list(map(_array, zip(*group, strict=True))), names)
            types = list(map(_common_type, types, batch.schema.types))
            sizes.append((batch.schema, waiting.write(batch.serialize())))
        waiting.seek(0)
        types = [pyarrow.string() if kind == pyarrow.null() else kind for kind in types]
        schema = pyarrow.schema(zip(names, types, strict=True))
        with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            for own_schema, size in sizes:
                stored = pyarrow.py_buffer(waiting.read(size))
                batch = pyarrow.ipc.read_record_batch(stored, own_schema)
                arrays = list(map(_converted, batch.columns, types))
                writer.write_batch(pyarrow.record_batch(arrays, schema=schema))


def _array(values: Sequence[Any]) -> Any:
    try:
        array = pyarrow.array(values)
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return _text_array(values)
    return _text_array(values) if "struct<>" in str(array.type) else array  # Parquet has no {}


def _text_array(values: Sequence[Any]) -> Any:
    texts = [None if value is None else encodable(to_text(value)) for value in values]
    return pyarrow.array(texts, pyarrow.string())


def _common_type(one: Any, other: Any) -> Any:
    schemas = [pyarrow.schema([("cell", one)]), pyarrow.schema([("cell", other)])]
    try:
        return pyarrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except pyarrow.ArrowException:
        return pyarrow.string()


def _converted(array: Any, kind: Any) -> Any:
    is_spelt_out = kind == pyarrow.string() and array.type != kind
    return _text_array(array.to_pylist()) if is_spelt_out else array.cast(kind, safe=False)
