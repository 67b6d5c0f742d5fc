"""The network's weights as small integers, in safetensors files that keep torch's names.

A matrix `name` is uint8 around `ZERO_POINT`, and `name.scale` has a factor for each of its outputs.
At 6 bits it is still a matrix of bytes, whose lowest two bits are zero. Those are used to store
its last quarter inside the other three, as `name.packed`, which takes milliseconds to undo.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

ZERO_POINT = 128

_FILES = "weights-*.safetensors"
_FILE_BYTES = 45_000_000  # code hosts warn of files over 50 MB
_MULTIPLIED = ("encoder.layers.", "decoder.")
_HIGH, _LOW = np.uint8(0b11111100), np.uint8(0b11)

Bytes = NDArray[np.uint8]
Weights = dict[str, NDArray[Any]]


def quantize(matrix: NDArray[np.float32], bits: int) -> tuple[Bytes, NDArray[np.float32]]:
    """Round each row to integers of so many bits, and return them with the rows' scales."""
    step = 1 << (8 - bits)
    scales = np.abs(matrix).max(1).clip(min=1e-12) / (ZERO_POINT - step)
    integers = np.round(matrix / (scales[:, None] * step)) * step + ZERO_POINT
    return integers.astype(np.uint8), scales


def write_weights(weights: Mapping[str, NDArray[Any]], folder: Path) -> None:
    files: list[Weights] = [{}]
    for name, array in weights.items():
        if array.dtype == np.uint8 and array.shape[1] % 4 == 0 and not (array & _LOW).any():
            name, array = f"{name}.packed", _pack(array)
        if sum(other.nbytes for other in files[-1].values()) + array.nbytes > _FILE_BYTES:
            files.append({})
        files[-1][name] = np.ascontiguousarray(array)
    for number, tensors in enumerate(files, 1):
        (folder / _FILES.replace("*", str(number))).write_bytes(save(tensors))


def read_weights(folder: Path, listed: Mapping[str, str]) -> Weights:
    """Read the files of weights among those that a manifest lists."""
    weights: Weights = {}
    for file in filter(lambda name: Path(name).match(_FILES), listed):
        # One tensor at a time: touching fresh memory is most of the time that loading takes.
        with safe_open(folder / file, "numpy") as stored:
            for name in stored.keys():  # noqa: SIM118  # it is no dictionary
                array, packed = stored.get_tensor(name), name.endswith(".packed")
                weights[name.removesuffix(".packed")] = _unpack(array) if packed else array
    return weights


def with_signed(weights: Weights) -> Weights:
    """Add `name.signed` for matrices of at most 7 bits, at half their values and around zero.

    Processors multiply by signed bytes twice as fast, but some would overflow with all 8 bits.
    """
    for name in [name for name in weights if name.startswith(_MULTIPLIED)]:
        if weights[name].dtype == np.uint8:
            matrix = weights.pop(name) if name.startswith("encoder.") else weights[name].copy()
            matrix >>= 1
            matrix -= ZERO_POINT // 2
            weights[f"{name}.signed"] = matrix.view(np.int8)
    return weights


def _pack(matrix: Bytes) -> Bytes:
    *hosts, guest = matrix.reshape(4, len(matrix), -1)
    return np.stack([host | (guest >> 6 - 2 * place & _LOW) for place, host in enumerate(hosts)])


def _unpack(packed: Bytes) -> Bytes:
    quarters = np.empty((4, *packed.shape[1:]), np.uint8)
    np.bitwise_and(packed, _HIGH, out=quarters[:3])
    first, second, third = packed & _LOW
    quarters[3] = first * 64 + second * 16 + third * 4  # NumPy shifts bytes more slowly
    return quarters.reshape(packed.shape[1], -1)
