"""The values that the sound space is made from, and how an encoder or a limiter moves them."""

from pathlib import Path

import numpy as np

from ..arrays import Floats
from .descriptors import musicnn

# Made by benchmarks/encoding_shifts.py, which must be run again if either descriptor changes.
SHIFTS_FILE = Path(__file__).with_name("encoding_shifts.npy")


def joined(textures: Floats, heard: Floats) -> Floats:
    """For each half, the texture and then the embedding from MusiCNN's values."""
    return np.concatenate([textures, heard[..., : musicnn.EMBEDDING]], axis=-1)


def encoding_shifts() -> Floats:
    """In normal scores of the `joined` values, shape (shifts, width)."""
    return np.asarray(np.load(SHIFTS_FILE), np.float64)
