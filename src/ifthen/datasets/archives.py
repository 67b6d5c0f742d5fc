"""From the paths that a user names to the tables in them: files, folders, tar and zip archives."""

import hashlib
import logging
import lzma
import os
import re
import shutil
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkstemp
from typing import IO

from ifthen.errors import InputError
from ifthen.files.atomic import is_stream
from ifthen.files.limits import check_expansion
from ifthen.files.streams import format_suffix, open_bytes

logger = logging.getLogger(__name__)

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_MEMBERS = 10_000

_TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".json",
    ".jsonl",
    ".ndjson",
    ".parquet",
    ".xlsx",
    ".graphml",
)
_NOT_DATA = re.compile(r"[.~]|__MACOSX$|(.*[-_])?(readme|licen[cs]e)(\..*)?$", re.IGNORECASE)
# ATOMIC's release holds everything three times over. The first whole copy is the one to read.
_RELEASE_COPIES = (("trn", "dev", "tst"), ("all",), ("all_agg",))
_RELEASE_FILE = re.compile(r"(.*)_(trn|dev|tst|all|all_agg)\.csv(?:\.\w+)?")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)


@dataclass(frozen=True, slots=True, kw_only=True)
class FoundFile:
    """A file that may hold a table.

    Attributes:
        path: Where to read it, which is a temporary copy for a pipe or a member of an archive.
        name: What to call it in messages.
        location: Where it lives for good, or None for a pipe.
        named: Whether the user named this very file, and not the folder or archive around it.
    """

    path: Path
    name: str
    location: str | None
    named: bool

    def digest(self) -> str:
        """Identify the content, whatever its name or compression."""
        digest = hashlib.sha256()
        with open_bytes(self.path, name=self.name) as content:
            while chunk := content.stream.read(2**20):
                digest.update(chunk)
        return digest.hexdigest()


@contextmanager
def find_files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[list[FoundFile]]:
    """Yield the files under `paths`, less those of ATOMIC's that only repeat the others.

    Members of archives are copied under names of our own, so their paths lead nowhere.
    """
    with TemporaryDirectory(prefix="ifthen-") as scratch:
        found = [file for path in paths for file in _files_in(path, Path(scratch))]
        yield _without_repeats(found)


def _files_in(given: str | os.PathLike[str], scratch: Path) -> list[FoundFile]:
    path, name, location = Path(given), os.fspath(given), None
    if given == "-":
        path, name = _copy(sys.stdin.buffer, scratch), "standard input"
    elif is_stream(path):
        with path.open("rb") as pipe:
            path = _copy(pipe, scratch)
    else:
        location = str(path.resolve())
    if path.is_dir():
        found = [
            FoundFile(path=file, name=str(file), location=str(file.resolve()), named=False)
            for file in sorted(path.rglob("*"))
            if _may_be_table(file.relative_to(path).as_posix()) and file.is_file()
        ]
    elif (members := _members(path, name)) is not None:
        found = _unpack(members, name, location, scratch)
    else:
        return [FoundFile(path=path, name=name, location=location, named=True)]
    if not found:
        raise InputError(f"{name} holds no file that ends in {', '.join(_TABLE_SUFFIXES)}.")
    return found


_Member = tuple[str, int, IO[bytes] | None]  # name, size, and the content of an ordinary file


def _members(path: Path, name: str) -> Iterator[_Member] | None:
    """Return an archive's members, or None for any other file."""
    if zipfile.is_zipfile(path) and _begins_as_zip(path):
        try:
            with zipfile.ZipFile(path) as archive:
                is_workbook = any(member.startswith("xl/") for member in archive.namelist())
        except _DAMAGE:
            return None  # the table reader says what is wrong with it
        return None if is_workbook else _zip_members(path)
    with open_bytes(path, name=name) as content:
        is_tar = content.head[257:265] in (b"ustar\x0000", b"ustar  \x00")
    return _tar_members(path, name) if is_tar else None


def _begins_as_zip(path: Path) -> bool:
    """A tar archive whose last member is a workbook also ends as a zip does."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _tar_members(path: Path, name: str) -> Iterator[_Member]:
    with open_bytes(path, name=name) as content:
        with tarfile.open(fileobj=content.stream, mode="r|") as archive:
            for member in archive:
                is_plain = member.isfile() and not member.issparse()
                yield member.name, member.size, archive.extractfile(member) if is_plain else None
        while content.stream.read(2**20):  # gzip checks its sum only at the very end
            pass


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_expansion(str(path), path.stat().st_size, unpacked)
        for member in archive.infolist():
            with archive.open(member) as content:
                yield member.filename, member.file_size, None if member.is_dir() else content


def _unpack(
    members: Iterator[_Member], name: str, location: str | None, scratch: Path
) -> list[FoundFile]:
    found, total = {}, 0
    try:
        for number, (member, size, content) in enumerate(members, 1):
            total += size
            if total > MAX_UNPACKED_BYTES or number > MAX_MEMBERS:
                raise InputError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB "
                    f"or {MAX_MEMBERS:,} files. If you trust it, unpack it and name its folder."
                )
            inside = PurePosixPath(member).as_posix().lstrip("/")
            if content and _may_be_table(inside):
                found[inside] = FoundFile(
                    path=_copy(content, scratch),
                    name=f"{name}/{inside}",
                    location=location and f"{location}{os.sep}{inside}",
                    named=False,
                )
    except (*_DAMAGE, RuntimeError) as error:  # RuntimeError: a password, or an unknown method
        raise InputError(f"{name} is an archive that cannot be read: {error}.") from error
    return [found[inside] for inside in sorted(found)]


def _copy(content: IO[bytes], scratch: Path) -> Path:
    descriptor, path = mkstemp(dir=scratch)
    with os.fdopen(descriptor, "wb") as copy:
        shutil.copyfileobj(content, copy)
    return Path(path)


def _may_be_table(relative: str) -> bool:
    parts = [part for part in PurePosixPath(relative).parts if part != ".."]
    return format_suffix(relative) in _TABLE_SUFFIXES and not any(map(_NOT_DATA.match, parts))


def _without_repeats(files: Sequence[FoundFile]) -> list[FoundFile]:
    releases: dict[str, dict[str, FoundFile]] = {}
    for file in files:
        if match := _RELEASE_FILE.fullmatch(file.name):
            releases.setdefault(match[1], {})[match[2]] = file
    repeats = set()
    for stem, parts in releases.items():
        whole = next((copy for copy in _RELEASE_COPIES if parts.keys() >= set(copy)), None)
        if whole and "atomic" in Path(stem).name.casefold():
            repeats |= {file for part, file in parts.items() if part not in whole}
    for file in repeats:
        logger.info("Passing over %s, which repeats the files beside it.", file.name)
    return [file for file in files if file not in repeats]
