"""NumPy's .npy files, written a row at a time."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from numpy.lib.format import write_array_header_1_0

from ifthen.errors import InputError
from ifthen.files.atomic import is_stream, refuse_folder
from ifthen.files.writing import Destination, open_binary

FLOAT32 = np.dtype("<f4")


def check_npy(destination: Destination) -> None:
    """Raise what writing would."""
    path = Path(destination)
    refuse_folder(destination)
    if destination == "-" and sys.stdout.isatty():
        raise InputError("Vectors are not for a terminal. Name a .npy file with `output=`.")
    if destination != "-" and path.suffix.lower() != ".npy" and not is_stream(path):
        raise InputError(f"Vectors are written as a NumPy array. End {destination} with .npy.")


def write_npy(destination: Destination, shape: tuple[int, ...], rows: Iterable[bytes]) -> None:
    """Write one array from the `FLOAT32` bytes of each of its rows, which have this shape."""
    with open_binary(destination) as file:
        if destination != "-" and not is_stream(Path(destination)):
            _write(file, shape, rows)
            return
        with TemporaryFile() as spool:  # the header counts the rows, and a stream cannot go back
            _write(spool, shape, rows)
            spool.seek(0)
            shutil.copyfileobj(spool, file)


def _write(file: IO[bytes], shape: tuple[int, ...], rows: Iterable[bytes]) -> None:
    def header(count: int) -> None:
        """NumPy pads it so that its length does not depend on the count."""
        file.seek(0)
        fields = {"descr": FLOAT32.str, "fortran_order": False, "shape": (count, *shape)}
        write_array_header_1_0(file, fields)

    header(0)
    header(sum(1 for _ in map(file.write, rows)))
