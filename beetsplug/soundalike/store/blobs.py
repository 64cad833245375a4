"""Arrays as .npy bytes, never pickled."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

STEPS = np.iinfo(np.int16).max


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
    streams = list(map(io.BytesIO, parts))
    heads = list(map(np.load, streams))
    if streams[0].tell() == len(parts[0]):
        return np.concatenate(heads)
    steps = [
        np.frombuffer(part, "<i2", offset=stream.tell()).reshape(-1, len(scales))
        for part, stream, scales in zip(parts, streams, heads, strict=True)
    ]
    joined = np.concatenate(steps, dtype=np.float32)
    blocks = np.split(joined, np.cumsum(list(map(len, steps)))[:-1])
    for block, scales in zip(blocks, heads, strict=True):
        block *= scales
    return joined
