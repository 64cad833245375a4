"""A path in, descriptors out. Only the submodules load a decoder."""

from typing import NamedTuple

from ..arrays import Floats

# Raise this whenever the same audio would get other values.
ANALYSIS_VERSION = 2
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
