"""All descriptors of one file, from one decode."""

import numpy as np

from ..arrays import Floats
from ..errors import UnusableAudioError
from . import Analysis, logan, shao, texture
from .excerpts import Excerpts, read_excerpts
from .fingerprint import fingerprint
from .key import audio_key
from .sources import open_source
from .spectrum import Spectrum


def analyse_file(
    path: str, *, block: bool = False, known: bytes = b""
) -> tuple[bytes, Analysis | None]:
    """Return the key of the audio and, unless that key is within `known`, its analysis."""
    with open_source(path) as source:
        key = audio_key(source)
        if key in known:
            return key, None
        return key, describe(read_excerpts(source, block=block))


def mfcc_frames(path: str, *, block: bool = False) -> Floats:
    """Return the frames that the file's signature is made of, shape (frames, MFCCs)."""
    with open_source(path) as source:
        return np.concatenate(Spectrum.of(read_excerpts(source, block=block).samples).mfcc)


def describe(excerpts: Excerpts) -> Analysis:
    spectrum = Spectrum.of(excerpts.samples)
    analysis = Analysis(
        excerpts.track_seconds,
        fingerprint(spectrum),
        shao.features(spectrum),
        texture.describe_halves(spectrum),
        logan.signature(spectrum.mfcc),
    )
    arrays = analysis.features, analysis.halves, analysis.signature
    if not all(np.isfinite(values).all() for values in arrays):
        raise UnusableAudioError("its samples cannot be measured")
    return analysis
