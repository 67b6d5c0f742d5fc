"""Files that appear whole or not at all, from one writer at a time."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from ifthen.errors import InputError, StorageError

logger = logging.getLogger(__name__)


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that becomes `path` only if the block succeeds.

    Missing folders are made. A link is followed, and a device or named pipe is written directly.
    """
    given = Path(path)
    refuse_folder(given)
    if is_stream(given):
        with explain_write_errors(given), given.open("wb") as file:
            yield file
        return
    with sole_writer(given), atomic_path(given) as draft, draft.open("xb") as file:
        yield file


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an unused name beside `path`, for libraries that want to create the file themselves."""
    target = Path(path).resolve()
    draft = unused_name(target, "tmp")
    with explain_write_errors(Path(path)):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            move_into_place(draft, target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def sole_writer(path: str | os.PathLike[str]) -> Iterator[None]:
    """Refuse any other run that would write `path` meanwhile. A killed run leaves it free."""
    from filelock import FileLock, Timeout

    target = Path(path).resolve()
    marker = target.with_name(f".{target.name[:40]}.{crc32(os.fsencode(target.name)):08x}.lock")
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(marker, timeout=0))
        except Timeout:
            advice = "Wait for it, or name another output."
            raise StorageError(f"Another run is writing {path}. {advice}") from None
        except OSError:
            pass  # if nothing can be written here, the write itself says so
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps an open file
                marker.unlink()


def move_into_place(draft: Path, target: Path) -> None:
    """Replace `target` with a finished file on the same disk, keeping its permissions."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())  # or a power cut could leave the new name with no content
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    """Blame a full or forbidden disk on the file that the user named, not on its draft."""
    try:
        yield
    except (BrokenPipeError, ConnectionError):
        raise
    except OSError as error:
        elsewhere = error.filename and not Path(str(error.filename)).name.startswith(".")
        culprit = f" ({error.filename})" if elsewhere and str(error.filename) != str(path) else ""
        raise StorageError(f"Cannot write {path}: {error.strerror or error}{culprit}.") from error


def is_stream(path: Path) -> bool:
    """Tell whether a path is a device or a pipe, which can be neither replaced nor read twice."""
    if path.parent == Path("/dev/fd") or path in (Path("/dev/stdin"), Path("/dev/stdout")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def refuse_folder(output: str | os.PathLike[str]) -> None:
    if output != "-" and Path(output).is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")


def refuse_overwrite(output: str | os.PathLike[str], *inputs: str | os.PathLike[str]) -> None:
    """Raise if `output` is one of `inputs` under any name. An input of "-" is standard input."""
    if output == "-" or not Path(output).is_file():
        return
    kept = Path(output).stat()
    for source in inputs:
        with suppress(OSError):  # an unreadable input is reported by whoever reads it
            if os.path.samestat(os.fstat(0) if source == "-" else Path(source).stat(), kept):
                raise InputError(f"The output {output} would overwrite the input. Name another.")


def set_aside(path: Path) -> None:
    """Rename a file that holds the user's work and is about to be written over."""
    kept = free_name(path)
    with explain_write_errors(path):
        path.rename(kept)
    logger.warning("%s is not as ifthen wrote it, and is kept as %s.", path, kept)


def free_name(path: Path) -> Path:
    """Put "old-" before a name until no file has it."""
    while os.path.lexists(path):
        path = path.with_name(f"old-{path.name}")
    return path


def unused_name(target: Path, ending: str) -> Path:
    return target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.{ending}")
