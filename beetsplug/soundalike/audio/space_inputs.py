"""The values that the sound space is made from, and how an encoder or a limiter moves them."""

from pathlib import Path

import numpy as np

from ..arrays import Floats
from .descriptors import musicnn

# Made by benchmarks/encoding_shifts.py, which must be run again if either descriptor changes.
SHIFTS_FILE = Path(__file__).with_name("encoding_shifts.npy")
LOW_RATE_DIRECTIONS = 3  # Its first rows. More hide the encoding little better.
LOW_RATE = 135_000
FEWEST_OF_A_RATE = 0.01


def joined(textures: Floats, heard: Floats) -> Floats:
    """For each half, the texture and then the embedding from MusiCNN's values."""
    return np.concatenate([textures, heard[..., : musicnn.EMBEDDING]], axis=-1)


def encoding_shifts(low_rate_share: float = 0.5) -> Floats:
    """In normal scores of the `joined` values, shape (shifts, width).

    Those of a low bit rate hide some of the music too, so they are for libraries that mix rates.
    """
    is_mixed = FEWEST_OF_A_RATE <= low_rate_share <= 1 - FEWEST_OF_A_RATE
    return np.asarray(np.load(SHIFTS_FILE)[0 if is_mixed else LOW_RATE_DIRECTIONS :], np.float64)
