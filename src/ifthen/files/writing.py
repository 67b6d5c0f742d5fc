"""The one writer of tables. It streams, and a file appears only once it is complete."""

import csv
import gzip
import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path, PurePath
from types import ModuleType, SimpleNamespace
from typing import IO, cast

from ifthen.errors import InputError, needs_extra
from ifthen.files.atomic import atomic_write, is_stream, refuse_folder
from ifthen.files.streams import COMPRESSIONS, format_suffix
from ifthen.files.values import guard, to_json, to_text

Destination = str | os.PathLike[str]
"""A path, or "-" for standard output."""

JSON_FORMATS = ("jsonl", "json")
_FORMATS = {f".{kind}": kind for kind in (*JSON_FORMATS, "csv", "tsv", "parquet", "xlsx")}
_FORMATS |= {".ndjson": "jsonl", ".txt": "tsv"}


def output_format(destination: Destination) -> str:
    """Name the format that an extension asks for. Call it early: it raises what writing would."""
    path = Path(destination)
    refuse_folder(destination)
    kind = _FORMATS.get(format_suffix(destination))
    kind = kind or ("jsonl" if destination == "-" or is_stream(path) else None)
    if kind is None:
        raise InputError(
            f"Cannot tell which format to write to {destination}. "
            f"End its name with one of: {', '.join(_FORMATS)}."
        )
    if kind in ("parquet", "xlsx"):
        if path.suffix.lower() in COMPRESSIONS:
            raise InputError(f"{kind} is compressed already. Leave {path.suffix} off {path.name}.")
        _module_for(kind, destination)
    return kind


def _module_for(kind: str, destination: Destination) -> ModuleType:
    with needs_extra(kind, f"Writing {destination}"):
        return import_module(f"ifthen.files.{kind}")


def write_table(
    destination: Destination,
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    format: str | None = None,
    header: bool = True,
) -> None:
    """Write rows in the format of the extension, compressed if that is .gz, .bz2 or .xz.

    No text becomes a formula in a spreadsheet, and `read_table` gives it back as it was.
    `format` stands in for the extension. Without `header`, CSV and TSV have no row of names.
    """
    kind = format or output_format(destination)
    if kind in JSON_FORMATS:
        documents = (dict(zip(columns, row, strict=True)) for row in rows)
        write_documents(destination, documents, as_list=kind == "json")
    elif kind in ("parquet", "xlsx"):
        with open_binary(destination) as file:
            getattr(_module_for(kind, destination), f"write_{kind}")(file, columns, rows)
    else:
        with open_output(destination) as text:
            # Asking csv for LF would stop it quoting a cell that holds a CR.
            unix_lines = SimpleNamespace(write=lambda row: text.write(row[:-2] + "\n"))
            writer = csv.writer(unix_lines, delimiter="\t" if kind == "tsv" else ",")
            if header:
                writer.writerow(map(_csv_cell, columns))
            writer.writerows(map(_csv_cell, row) for row in rows)


def write_documents(
    destination: Destination, documents: Iterable[Mapping[str, object]], *, as_list: bool = False
) -> None:
    """Write nested objects one to a line: as JSON Lines, or as one JSON list."""
    with open_output(destination) as text:
        if not as_list:
            text.writelines(to_json(document) + "\n" for document in documents)
            return
        before = "[\n"
        for document in documents:
            text.write(before + to_json(document))
            before = ",\n"
        text.write("[]\n" if before == "[\n" else "\n]\n")


@contextmanager
def open_output(destination: Destination) -> Iterator[IO[str]]:
    """Yield a UTF-8 text file for any other format: atomic, and compressed as its name says."""
    with open_binary(destination) as file:
        text = io.TextIOWrapper(
            file, "utf-8", "backslashreplace", newline="", line_buffering=destination == "-"
        )
        try:
            yield text
        finally:
            text.detach()  # flushes, and leaves standard output open


@contextmanager
def open_binary(destination: Destination) -> Iterator[IO[bytes]]:
    if destination == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    with ExitStack() as stack:
        file = stack.enter_context(atomic_write(destination))
        module = COMPRESSIONS.get(PurePath(destination).suffix.lower())
        if module == "gzip":  # with no name or time in it, so that equal content gives equal bytes
            yield cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)))
        else:
            yield stack.enter_context(import_module(module).open(file, "wb")) if module else file


def _csv_cell(value: object) -> str:
    return guard(value) if isinstance(value, str) else to_text(value)
