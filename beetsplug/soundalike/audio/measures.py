"""A track's tempo, key and energy, from its stored descriptors."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .descriptors import MUSICNN, PULSE, SHAO, TEXTURE, musicnn
from .descriptors.pulse import NOTES, REGISTERS

# Raise this whenever the same descriptors would get other measures.
VERSION = 2
NEEDS = (PULSE, SHAO, TEXTURE, MUSICNN)


class Measures(NamedTuple):
    tempo: float | None
    """Beats a minute."""
    key: str | None
    """As beets spells it: with sharps, and with "m" for minor."""
    energy: float | None
    """From 0 to 1."""


def measures_of(values: Mapping[str, Floats]) -> list[Measures]:
    """Take each of `NEEDS` by name, with shape (tracks, *shape) and NaN where a track lacks it."""
    pulse = values[PULSE.name].astype(float)
    columns = dict(zip(PULSE.columns, pulse.T, strict=True))
    has_key = (columns["peakedness"] >= LEAST_PEAKEDNESS) & (columns["in_tune"] >= LEAST_IN_TUNE)
    has_beat = columns["clarity"] >= np.where(has_key, LEAST_CLARITY, LEAST_CLARITY_WITHOUT_KEY)
    tempos = _where(has_beat, columns["tempo"].round(1))
    keys = _where(has_key, _keys(pulse[:, PULSE.aspects["notes"]]))
    energies = _energies(values).round(2)
    return list(map(Measures, tempos, keys, _where(np.isfinite(energies), energies)))


def _where(is_known: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Python's own numbers or strings, and None for the rest."""
    return np.where(is_known, values.astype(object), np.array(None))


LEAST_CLARITY = 0.045
LEAST_CLARITY_WITHOUT_KEY = 0.07  # Noise and speech may reach the first by chance. Drums pass both.
LEAST_PEAKEDNESS = 0.08
LEAST_IN_TUNE = 0.05

KEYS = (*NOTES, *(f"{note}m" for note in NOTES))
MAJOR_THIRD, MINOR_THIRD, FIFTH = 4, 3, 7
# What the root, the third and the fifth of a key's own chord count for in each register.
CHORD_WEIGHTS = {"bass": (2, 1, 1), "middle": (4, 4, 4), "treble": (2, 2, 2)}


def _keys(shares: Floats) -> np.ndarray:
    """The key whose own chord stands out most, given each note's share in each register."""
    notes = shares.reshape(-1, len(REGISTERS), len(NOTES))
    notes = notes - notes.mean(axis=-1, keepdims=True)
    notes /= np.linalg.norm(notes, axis=-1, keepdims=True) + 1e-6
    chords = []
    for third in (MAJOR_THIRD, MINOR_THIRD):
        on_c = np.zeros(notes.shape[1:])
        on_c[:, [0, third, FIFTH]] = [CHORD_WEIGHTS[register] for register in REGISTERS]
        chords += [np.roll(on_c, root, axis=1) for root in range(len(NOTES))]
    fits = np.tensordot(notes, chords, axes=([1, 2], [1, 2]))
    return np.asarray(np.take(KEYS, fits.argmax(axis=1)))


class Cue(NamedTuple):
    usual: float
    """Its value in a rock song of `USUAL_ENERGY`."""
    weight: float
    weight_with_tags: float


USUAL_ENERGY = 0.67
CUES = {
    "presence": Cue(usual=-2.6, weight=0.33, weight_with_tags=0.13),
    "purity": Cue(usual=2.75, weight=-0.83, weight_with_tags=-0.25),
    "beat": Cue(usual=0.24, weight=3.9, weight_with_tags=2.6),
    "loudness": Cue(usual=-2.45, weight=0.42, weight_with_tags=0.47),
    "tags": Cue(usual=0.4, weight=0, weight_with_tags=0.34),
}
LIVELY_TAGS = ("party", "dance", "punk", "metal")
CALM_TAGS = ("mellow", "beautiful", "acoustic", "sad", "easy listening", "ambient")
# These lie below 5 kHz, where a low bit rate changes little.
PRESENCE = TEXTURE.aspects["timbre"][10:16]  # The level from 2 to 5 kHz.
PURITY = TEXTURE.aspects["tone"][40::17][1:6]  # How far the peaks of each octave stand out.
BEAT = np.reshape(TEXTURE.aspects["rhythm"][-18:], (3, 2, 3))[:, 0].ravel().tolist()
LEVEL = list(SHAO.columns).index("rms_mean")


def _energies(values: Mapping[str, Floats]) -> Floats:
    """A logistic function of the `CUES`."""
    texture, chances = values[TEXTURE.name], musicnn.chances_of(values[MUSICNN.name])
    lively, calm = (
        np.log([chances[tag] for tag in tags], dtype=float).mean(axis=0)
        for tags in (LIVELY_TAGS, CALM_TAGS)
    )
    heard = {
        "presence": texture[..., PRESENCE].mean(axis=(1, 2), dtype=float),
        "purity": texture[..., PURITY].mean(axis=(1, 2), dtype=float),
        "beat": texture[..., BEAT].mean(axis=(1, 2), dtype=float),
        "loudness": np.log(values[SHAO.name][:, LEVEL].clip(1e-6)),
        "tags": np.nan_to_num(lively - calm),
    }
    has_tags = np.isfinite(lively)
    odds = np.log(USUAL_ENERGY / (1 - USUAL_ENERGY)) + sum(
        (heard[name] - cue.usual) * np.where(has_tags, cue.weight_with_tags, cue.weight)
        for name, cue in CUES.items()
    )
    energies: Floats = 1 / (1 + np.exp(-odds))
    return energies
