"""From a path, standard input or an open file to its unpacked bytes."""

import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from ifthen.errors import IfThenError, InputError
from ifthen.files.limits import check_expansion

Source = str | os.PathLike[str] | IO[bytes]
"""A path, "-" for standard input, or an open binary stream, which is left open."""

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
HEAD_BYTES = 2**16

_SIGNATURES = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)", "lzma": rb"\xfd7zXZ\0"}
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True, slots=True)
class Bytes:
    """Unpacked content, of which `head` is a preview: `stream` still starts at the beginning.

    Attributes:
        suffix: The lower-case extension under any compression, as a hint of the format.
        progress: Gives the stored bytes read so far, and their total where it is known.
        seekable: Gives the content as a file with random access, copying it if it must.
    """

    name: str
    suffix: str
    head: bytes
    stream: IO[bytes]
    progress: Callable[[], tuple[int, int | None]]
    seekable: Callable[[], IO[bytes]]


@contextmanager
def open_bytes(source: Source, *, name: str | None = None) -> Iterator[Bytes]:
    """Open a source, unpacking gzip, bzip2, xz or a zip of one file whatever it is called."""
    with ExitStack() as stack:
        file, own_name, size = _open(source, stack)
        name = name or own_name
        stored = _Previewed(file, name)
        content, inner_name = stored, name
        original = file if size is not None else None
        if module := next((m for m in _SIGNATURES if re.match(_SIGNATURES[m], stored.head)), ""):
            unpacked = stack.enter_context(import_module(module).open(io.BufferedReader(stored)))
            content, original = _Previewed(unpacked, name, lambda: stored.count), None
        elif stored.head.startswith(_ZIP):
            original = _rewound(original, stored, stack)
            if member := _only_member(original, name, stack):
                unpacked, entry = member
                content = stored = _Previewed(unpacked, name, lambda: entry.compress_size)
                original, inner_name, size = None, entry.filename, entry.file_size
        yield Bytes(
            name=name,
            suffix=format_suffix(inner_name),
            head=content.head,
            stream=io.BufferedReader(content, HEAD_BYTES),
            progress=lambda: (stored.count, size),
            seekable=lambda: _rewound(original, content, stack),
        )


@contextmanager
def explain_damage(name: str, fault: str) -> Iterator[None]:
    """Blame the file for whatever a library raises in unpacking or parsing it."""
    try:
        yield
    except IfThenError:
        raise
    except Exception as error:
        raise InputError(f"{name} {fault}: {str(error.__cause__ or error)[:200]}.") from error


def format_suffix(name: str | os.PathLike[str]) -> str:
    """Return the extension that names a file's format: ".csv" for "Events.CSV.gz"."""
    path = PurePath(os.fspath(name).lower())
    return PurePath(path.stem).suffix if path.suffix in COMPRESSIONS else path.suffix


class _Previewed(io.RawIOBase):
    """Reads ahead by `HEAD_BYTES`, counts, and turns damage into an `InputError`."""

    def __init__(self, file: IO[bytes], name: str, packed: Callable[[], int] | None = None) -> None:
        self._file, self._name, self._packed = file, name, packed
        self.count = 0
        self.head = b""
        while len(self.head) < HEAD_BYTES and (more := self._read(HEAD_BYTES - len(self.head))):
            self.head += more
        self._ended = len(self.head) < HEAD_BYTES  # a terminal would wait for a second Ctrl-D
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or (b"" if self._ended else self._read(len(buffer)))
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        with explain_damage(self._name, "is damaged or cut short"):
            data = self._file.read(size)
        self.count += len(data)
        if self._packed:
            check_expansion(self._name, self._packed(), self.count)
        return data


def _open(source: Source, stack: ExitStack) -> tuple[IO[bytes], str, int | None]:
    """Return the file, its name for messages, and its size if it is an ordinary file."""
    if source == "-":
        return sys.stdin.buffer, "standard input", None
    if not isinstance(source, str | os.PathLike):
        return source, str(getattr(source, "name", "the input")), None
    path = Path(source)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    try:
        file = stack.enter_context(path.open("rb"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return file, str(path), path.stat().st_size if path.is_file() else None


def _rewound(original: IO[bytes] | None, content: _Previewed, stack: ExitStack) -> IO[bytes]:
    if original is None:
        original = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(content, original)
    original.seek(0)
    return original


def _only_member(
    file: IO[bytes], name: str, stack: ExitStack
) -> tuple[IO[bytes], zipfile.ZipInfo] | None:
    """Open the one file in a zip archive. A workbook, which is a zip too, gives None."""
    with explain_damage(name, "is a zip or xlsx file that cannot be opened"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        if any(member.startswith("xl/") for member in archive.namelist()):
            return None
        files = (entry for entry in archive.infolist() if not entry.is_dir())
        entries = [entry for entry in files if not PurePath(entry.filename).name.startswith(".")]
        if len(entries) == 1:
            return stack.enter_context(archive.open(entries[0])), entries[0]
    raise InputError(
        f"{name} is a zip archive of {len(entries)} files, or a document that is not xlsx. "
        "Unpack it and name one file, or save it as xlsx or CSV."
    )
