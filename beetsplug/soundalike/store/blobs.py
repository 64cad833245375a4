"""Arrays as .npy bytes, never pickled."""

import io
import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

STEPS = np.iinfo(np.int16).max
HEADER_TEXT = 10  # Where the line that describes an array begins.


def encode(array: NDArray[Any]) -> bytes:
    """A float32 matrix is stored as a scale for each column, then 16-bit multiples of those.

    That is as small as float16, which NumPy takes five times as long to widen.
    """
    data = io.BytesIO()
    if array.dtype != np.float32 or array.ndim != 2 or not array.size:
        np.save(data, array, allow_pickle=False)
        return data.getvalue()
    scales = np.maximum(array.max(axis=0), -array.min(axis=0)).clip(1e-30) / STEPS
    np.save(data, scales)
    data.write(np.rint(array / scales).astype("<i2").tobytes())
    return data.getvalue()


def decode(*parts: bytes) -> NDArray[Any]:
    """Join the arrays in `parts`."""
    heads, rests = zip(*map(_split, parts), strict=True)
    if not rests[0]:
        return np.concatenate(heads)
    steps = [
        np.frombuffer(rest, "<i2").reshape(-1, len(scales))
        for scales, rest in zip(heads, rests, strict=True)
    ]
    joined = np.concatenate(steps, dtype=np.float32)
    blocks = np.split(joined, np.cumsum(list(map(len, steps)))[:-1])
    for block, scales in zip(blocks, heads, strict=True):
        block *= scales
    return joined


def _split(part: bytes) -> tuple[NDArray[Any], memoryview]:
    """Return the array that begins a part, and the bytes after it."""
    start = part.index(b"\n", HEADER_TEXT) + 1
    shape, is_fortran, dtype = _header(part[:start])
    flat = np.frombuffer(part, dtype, math.prod(shape), start)
    return flat.reshape(shape, order="F" if is_fortran else "C"), memoryview(part)[
        start + flat.nbytes :
    ]


@lru_cache
def _header(header: bytes) -> Any:
    """Parsing one takes longer than reading its array, and most parts of a model have the same."""
    npy.read_magic(stream := io.BytesIO(header))
    return npy.read_array_header_1_0(stream)
