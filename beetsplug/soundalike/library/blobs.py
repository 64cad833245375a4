"""Arrays as .npy bytes, never pickled."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray


def encode(array: NDArray[Any]) -> bytes:
    # The float32 matrices have a row a track and values near 1, which float16 holds well.
    compact = array.dtype == np.float32 and array.ndim == 2
    data = io.BytesIO()
    np.save(data, array.astype(np.float16) if compact else array, allow_pickle=False)
    return data.getvalue()


def decode(*parts: bytes) -> NDArray[Any]:
    """Join the arrays in `parts`."""
    arrays = [np.load(io.BytesIO(part)) for part in parts]
    return np.concatenate(arrays, dtype=np.float32 if arrays[0].dtype == np.float16 else None)
