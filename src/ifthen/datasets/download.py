"""Fetch a public data set by name, once, into `IFTHEN_HOME`."""

import csv
import hashlib
import io
import logging
import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from urllib.request import Request, urlopen

from ifthen.datasets.home import home
from ifthen.errors import IfThenError, InputError, closest_match
from ifthen.files.atomic import atomic_write
from ifthen.progress import Report
from ifthen.version import __version__

logger = logging.getLogger(__name__)

MAX_DOWNLOAD_BYTES = 500 * 2**20
_TIMEOUT_SECONDS = 20
_CHUNK_BYTES = 2**18


class DownloadError(IfThenError):
    """A data set that no address could supply intact."""

    code = "download_failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class RemoteFile:
    """A file, the addresses to try in turn, and how to tell that it is the right one.

    An archive that its authors repack has no checksum of its own. Its members are checked
    instead: by SHA-256 where one is known, and otherwise by their number of rows.
    """

    name: str
    addresses: tuple[str, ...]
    sha256: str | None = None
    member_sha256: Mapping[str, str] = field(default_factory=dict)
    member_rows: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Dataset:
    """The files of one data set. `instead` says how to use a copy that was got another way."""

    files: tuple[RemoteFile, ...]
    credit: str
    instead: str


def _under(base: str, checksums: Mapping[str, str]) -> tuple[RemoteFile, ...]:
    return tuple(
        RemoteFile(name=PurePosixPath(path).name, addresses=(base + path,), sha256=sha256)
        for path, sha256 in checksums.items()
    )


# fmt: off
DATASETS = {
    "atomic": Dataset(
        files=(RemoteFile(
            name="atomic_data.tgz",
            addresses=(
                "https://maartensap.com/atomic/data/atomic_data.tgz",
                "https://homes.cs.washington.edu/~msap/atomic/data/atomic_data.tgz",
            ),
            member_sha256={
                "v4_atomic_dev.csv":
                    "234eb75e7f4a0bfd33be01ecc0ea33727735dac678c60ce48647a36b0eaba911",
                "v4_atomic_tst.csv":
                    "2735a1dd66aa629984d8aa6de50c0cee95031e48bbe263c5208c606c89031d04",
            },
            member_rows={"v4_atomic_trn.csv": 202_271},
        ),),
        credit="Sap et al. 2019 and their crowd workers, CC BY 4.0",
        instead="run: ifthen graph import atomic_data.tgz",
    ),
    "copa": Dataset(
        files=_under(
            "https://raw.githubusercontent.com/drwiner/COPA/"
            "0d59e0efc834004be53ba7569a7793ea8fb13741/datasets/",
            {
                "copa-dev.xml": "6251d7d99de4cbc6a2c3323923213e5e73071d286039b97a0908736e2be093bc",
                "copa-test.xml": "640824681bde78a7592726504d7d9bab294e5de26072d973307fa80d34919d92",
            },
        ),
        credit="Roemmele, Bejan and Gordon 2011",
        instead="give its path to `ifthen audit outcomes` or `ifthen choose`",
    ),
    "coda": Dataset(
        files=_under(
            "https://raw.githubusercontent.com/nala-cub/coda/"
            "581608cfc4d9b485182c6f5f40dd2ab7540cec66/projects/coda/data/",
            {
                "coda/annotations.jsonl":
                    "3cf9c4e85264712a907cf3a2947bf34a0016483b980e11c8cef5eec3a1aa5bd0",
                "coda/objects.jsonl":
                    "0b36761456f6c84eebd539b2ef3643373790c6544235d81855554ed4778ca8fa",
                "ngram-counts-gbc.csv":
                    "62e1d1354c15b219c76e349d7d541feea0f76c6d160c971b6f0ba1c70de37fc0",
            },
        ),
        credit="Paik et al. 2021 and their crowd workers, Apache-2.0",
        instead="give its folder to `ifthen audit colors` as its data",
    ),
}
# fmt: on


def fetch(name: str, *, report: Report | None = None) -> Path:
    """Return the folder that holds a data set's files, downloading any that are not intact.

    With `IFTHEN_MIRROR` set, files come from `$IFTHEN_MIRROR/NAME/FILE` and nowhere else.
    `report` is told the bytes received of the current file, and their total.
    """
    if name not in DATASETS:
        raise InputError(
            f"Unknown data set {name!r}.{closest_match(name, DATASETS)} "
            f"Available: {', '.join(DATASETS)}."
        )
    folder = home() / "datasets" / name
    for remote in DATASETS[name].files:
        if not _is_intact(folder / remote.name, remote):
            _download(name, remote, folder, report)
    return folder


def _is_intact(path: Path, remote: RemoteFile) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        try:
            _verify(file, remote)
        except DownloadError as error:
            logger.warning("Downloading %s again: %s.", path, error)
            return False
    return True


def _download(name: str, remote: RemoteFile, folder: Path, report: Report | None) -> None:
    mirror = os.environ.get("IFTHEN_MIRROR", "").rstrip("/")
    failures = []
    for address in [f"{mirror}/{name}/{remote.name}"] if mirror else remote.addresses:
        with TemporaryFile() as received:
            try:
                _receive(address, received, report)
                _verify(received, remote)
            except (DownloadError, OSError, HTTPException, ValueError) as error:
                failures.append(f"{address} ({getattr(error, 'reason', error)})")
                continue
            received.seek(0)
            with atomic_write(folder / remote.name) as file:
                shutil.copyfileobj(received, file)
            return
    raise DownloadError(
        f"Could not download {remote.name} from {' or '.join(failures)}. "
        f"Get the file another way, then {DATASETS[name].instead}"
    )


def _receive(address: str, file: IO[bytes], report: Report | None) -> None:
    request = Request(address, headers={"User-Agent": f"ifthen/{__version__}"})
    with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        total = int(response.headers.get("Content-Length", 0)) or None
        while chunk := response.read(_CHUNK_BYTES):
            file.write(chunk)
            if max(file.tell(), total or 0) > MAX_DOWNLOAD_BYTES:
                raise DownloadError(f"it is larger than {MAX_DOWNLOAD_BYTES:,} bytes")
            if report:
                report(file.tell(), total)
    if total and file.tell() < total:
        raise DownloadError(f"it stopped after {file.tell():,} of {total:,} bytes")


def _verify(file: IO[bytes], remote: RemoteFile) -> None:
    file.seek(0)
    if remote.sha256 is None:
        try:
            _verify_members(file, remote)
        except (tarfile.TarError, zlib.error, csv.Error, EOFError, OSError) as error:
            raise DownloadError("it is not an intact archive") from error
    elif hashlib.sha256(file.read()).hexdigest() != remote.sha256:
        raise DownloadError("it does not match its checksum")


def _verify_members(file: IO[bytes], remote: RemoteFile) -> None:
    missing = {*remote.member_sha256, *remote.member_rows}
    with tarfile.open(fileobj=file) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if member.offset_data + member.size > MAX_DOWNLOAD_BYTES:
                raise DownloadError(f"it unpacks to more than {MAX_DOWNLOAD_BYTES:,} bytes")
            if name in missing and member.isfile() and (content := archive.extractfile(member)):
                _verify_member(name, content, remote)
                missing.remove(name)
    if missing:
        raise DownloadError(f"it lacks {', '.join(sorted(missing))}")


def _verify_member(name: str, content: IO[bytes], remote: RemoteFile) -> None:
    if name in remote.member_rows:
        lines = io.TextIOWrapper(content, encoding="utf-8", errors="replace", newline="")
        rows = sum(1 for _ in csv.DictReader(lines))
        if rows != remote.member_rows[name]:
            raise DownloadError(f"its {name} has {rows:,} rows, not {remote.member_rows[name]:,}")
    elif hashlib.sha256(content.read()).hexdigest() != remote.member_sha256[name]:
        raise DownloadError(f"its {name} does not match its checksum")
