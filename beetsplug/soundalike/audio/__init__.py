"""A path in, descriptors out. Only the submodules load a decoder."""

from typing import NamedTuple

from ..arrays import Floats

# Raise this whenever the same audio would get other values.
ANALYSIS_VERSION = 2
# And this when it would get another key, or workers are asked in another way.
WORKER_VERSION = f"{ANALYSIS_VERSION}.1"
SIGNATURE_SHAPE = 16, 39


class Analysis(NamedTuple):
    seconds: float
    fingerprint: bytes
    features: Floats
    """Shao's features, shape (80,)."""
    halves: Floats
    """The texture of each half of the excerpts, shape (2, width)."""
    signature: Floats
    """Logan's clusters."""


class Heard(NamedTuple):
    """What a file was found to hold."""

    key: bytes
    analysis: Analysis | None = None
    """Made only for audio that has none yet."""
    old_key: bytes | None = None
    """Of its analysis, if that is stored under a key of release 0.1.0."""
