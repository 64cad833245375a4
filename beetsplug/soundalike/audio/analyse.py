"""All descriptors of one file, from one decode."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import UnusableAudioError
from . import Analysis, Heard, logan, shao, texture, traces
from .excerpts import read_excerpts
from .fingerprint import fingerprint
from .key import audio_key
from .sources import open_source
from .spectrum import Spectrum


class Stored(NamedTuple):
    """The audio that needs no analysis."""

    keys: bytes = b""
    """Joined together."""
    traces: bytes = b""
    """An array of `traces.TRACE`."""


NOTHING = Stored()


def analyse_file(path: str, block: bool = False, stored: Stored = NOTHING) -> Heard:
    """With `block`, take the excerpts as Shao et al. do."""
    if (key := audio_key(path)) in stored.keys:
        return Heard(key)
    with open_source(path) as source:
        samples, seconds = read_excerpts(source, block=block)
    spectrum = Spectrum.of(samples)
    if old_key := _recognised(stored, spectrum, seconds, traces.ROUNDING):
        return Heard(key, old_key=old_key)
    return Heard(key, describe(spectrum, seconds))


def recognise_file(path: str, block: bool, stored: Stored) -> Heard | None:
    """Analyse nothing, and return None for audio that is not stored."""
    if (key := audio_key(path)) in stored.keys:
        return Heard(key)
    if not stored.traces:
        return None
    with open_source(path) as source:
        samples, seconds = read_excerpts(source, block=block)
    leeway = traces.MISPLACED if source.is_vorbis else traces.ROUNDING
    old_key = _recognised(stored, Spectrum.of(samples), seconds, leeway)
    return Heard(key, old_key=old_key) if old_key else None


def _recognised(
    stored: Stored, spectrum: Spectrum, seconds: float, leeway: tuple[float, float]
) -> bytes | None:
    if not stored.traces:
        return None
    level = float(shao.rms(spectrum).mean())
    return traces.recognised(stored.traces, seconds, level, fingerprint(spectrum.power), leeway)


def mfcc_frames(path: str, block: bool = False) -> Floats:
    """Return the frames that the file's signature is made of, shape (frames, MFCCs)."""
    with open_source(path) as source:
        return np.concatenate(Spectrum.of(read_excerpts(source, block=block).samples).mfcc)


def describe(spectrum: Spectrum, seconds: float) -> Analysis:
    analysis = Analysis(
        seconds,
        fingerprint(spectrum.power),
        shao.features(spectrum),
        texture.describe_halves(spectrum),
        logan.signature(spectrum.mfcc),
    )
    arrays = analysis.features, analysis.halves, analysis.signature
    if not all(np.isfinite(values).all() for values in arrays):
        raise UnusableAudioError("its samples cannot be measured")
    return analysis
