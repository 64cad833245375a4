"""What a worker does with one file. All descriptors come from one decode.

Each task takes a path, whether to take the excerpts as Shao et al. do, and what is stored.
"""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..errors import UnusableAudioError
from . import EXCERPTS_VERSION, Analysis, Descriptor, Heard, Stored, traces
from .decode import open_decoder
from .decode.excerpts import read_excerpts
from .descriptors import DESCRIPTORS, shao
from .fingerprint import fingerprint
from .key import audio_key
from .spectrum import Spectrum

# Raise this when the same audio would get another key, or a task is asked in another way.
TASKS_VERSION = 1
WORKER_VERSION = ".".join(
    [f"{EXCERPTS_VERSION}.{TASKS_VERSION}", *(f"{d.name}{d.version}" for d in DESCRIPTORS)]
)
NOTHING = Stored()


def analyse_file(path: str, block: bool = False, stored: Stored = NOTHING) -> Heard:
    """Measure whatever is not stored for the file's audio."""
    if not (wanted := _lacking(stored, key := audio_key(path))):
        return Heard(key)
    with open_decoder(path) as decoder:
        samples, seconds = read_excerpts(decoder, block=block)
    spectrum = Spectrum.of(samples)
    if key not in stored.keys and (old_key := _traced(stored, spectrum, seconds, traces.ROUNDING)):
        return Heard(key, old_key=old_key)
    return Heard(key, describe(spectrum, seconds, wanted, stored))


def recognise_file(path: str, block: bool, stored: Stored) -> Heard | None:
    """Measure nothing, and return None for audio that is not stored."""
    key = audio_key(path)
    if not any(descriptor.needed for descriptor in _lacking(stored, key)):
        return Heard(key)
    if not stored.traces:
        return None
    with open_decoder(path) as decoder:
        samples, seconds = read_excerpts(decoder, block=block)
    leeway = traces.MISPLACED if decoder.is_vorbis else traces.ROUNDING
    old_key = _traced(stored, Spectrum.of(samples), seconds, leeway)
    return Heard(key, old_key=old_key) if old_key else None


def identify_file(path: str, block: bool, stored: Stored) -> Heard:
    return Heard(audio_key(path))


def mfcc_frames(path: str, block: bool = False, stored: Stored = NOTHING) -> Floats:
    """Return the frames that the file's signature is made of, shape (frames, MFCCs)."""
    with open_decoder(path) as decoder:
        return np.concatenate(Spectrum.of(read_excerpts(decoder, block=block).samples).mfcc)


def describe(
    spectrum: Spectrum,
    seconds: float,
    descriptors: Iterable[Descriptor] | None = None,
    stored: Stored = NOTHING,
) -> Analysis:
    weights, values = dict(stored.weights), {}
    for one in _measurable(stored) if descriptors is None else descriptors:
        arguments = [weights[one.name]] if one.has_weights else []
        values[one.name] = one.describe(spectrum, *arguments)
    if not all(np.isfinite(array).all() for array in values.values()):
        raise UnusableAudioError("its samples cannot be measured")
    return Analysis(seconds, fingerprint(spectrum.power), values)


def _measurable(stored: Stored) -> list[Descriptor]:
    return [one for one in DESCRIPTORS if not one.has_weights or one.name in dict(stored.weights)]


def _lacking(stored: Stored, key: bytes) -> list[Descriptor]:
    if key not in stored.keys:
        return _measurable(stored)
    names = {name for name, keys in stored.lacking if key in keys}
    return [descriptor for descriptor in _measurable(stored) if descriptor.name in names]


def _traced(
    stored: Stored, spectrum: Spectrum, seconds: float, leeway: tuple[float, float]
) -> bytes | None:
    if not stored.traces:
        return None
    level = float(shao.rms(spectrum).mean())
    return traces.recognised(stored.traces, seconds, level, fingerprint(spectrum.power), leeway)
