"""A track's tempo, key and energy, from its stored descriptors."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .descriptors import MUSICNN, PULSE, SHAO, TEXTURE
from .descriptors.pulse import NOTES

# Raise this whenever the same descriptors would get other measures.
VERSION = 1
NEEDS = (PULSE, SHAO, TEXTURE, MUSICNN)
KEYS = (*NOTES, *(f"{note}m" for note in NOTES))
MAJOR = (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88)
MINOR = (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17)


class Measures(NamedTuple):
    tempo: float | None
    """Beats a minute."""
    key: str | None
    """As beets spells it: with sharps, and with "m" for minor."""
    energy: float | None
    """From 0 to 1."""


def measures_of(values: Mapping[str, Floats]) -> list[Measures]:
    """Take each of `NEEDS` by name, with shape (tracks, *shape) and NaN where one is lacking."""
    pulse = values[PULSE.name].astype(np.float32)
    profiles = np.array([np.roll(mode, tonic) for mode in (MAJOR, MINOR) for tonic in range(12)])
    fits = pulse[:, 2:] @ (profiles - profiles.mean(axis=1, keepdims=True)).T
    levels = values[SHAO.name][:, list(SHAO.columns).index("mfcc0_mean_of_mean")]
    energies = 1 / (1 + np.exp(-(levels + 150) / 40))
    return [
        Measures(
            round(float(beat[0]), 1) if beat[1] > 0.05 else None,
            KEYS[fit.argmax()] if fit.max() > 0.1 else None,
            round(float(energy), 2),
        )
        for beat, fit, energy in zip(pulse, fits, energies, strict=True)
    ]
