"""How hard it is for a DJ to go from one track into another."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..track import Track

EASY_CHANGE = 0.08  # In octaves of tempo: about the 6% that a turntable's pitch control allows.
MOST_FOR_TEMPO = 3
CLASH = 1.0
UNKNOWN = 0.5
NOTE = re.compile(r"([a-g])([#b]?)\s*(m(?!aj)|)")
WHEEL = re.compile(r"(\d\d?)([abmd])")  # Camelot's 8A, or Open Key's 1m.


def costs(tracks: Sequence[Track]) -> Floats:
    """For each two tracks, on the scale of distances in the sound space."""
    octaves = np.log2([track.tempo or np.nan for track in tracks], dtype=np.float32)
    gaps = np.abs(octaves[:, None] - octaves)
    gaps = np.minimum(gaps, np.abs(gaps - 1) + EASY_CHANGE / 2)  # Half time mixes too.
    hours, minor = np.array([on_the_wheel(track.key) for track in tracks], np.float32).T
    apart = np.abs((hours[:, None] - hours + 6) % 12 - 6) + np.abs(minor[:, None] - minor)
    each = (gaps / EASY_CHANGE).clip(max=MOST_FOR_TEMPO), CLASH * (apart - 1).clip(0, 1)
    total: Floats = np.nan_to_num(each[0], nan=UNKNOWN) + np.nan_to_num(each[1], nan=UNKNOWN)
    return total


def on_the_wheel(key: str) -> tuple[float, float]:
    """Its hour on the circle of fifths, with C and Am at 0, and 1 if it is minor. Or else NaN."""
    if code := WHEEL.fullmatch(key := key.strip().lower()):
        return (int(code[1]) - (8 if code[2] in "ab" else 1)) % 12, code[2] in "am"
    if name := NOTE.match(key):
        fifths = "fcgdaeb".index(name[1]) - 1 + {"#": 7, "b": -7, "": 0}[name[2]]
        return (fifths - 3 * bool(name[3])) % 12, bool(name[3])
    return np.nan, np.nan
