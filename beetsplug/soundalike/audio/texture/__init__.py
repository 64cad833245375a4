"""The descriptors of the sound space, which do not depend on loudness.

Each family is a function from a `Spectrum` to an array (excerpt, value). Only
the order of a value among tracks counts later; logarithms are taken so that one
unusual excerpt does not rule the mean of a half.
"""

import numpy as np

from ...arrays import Floats
from ..spectrum import Spectrum
from . import dynamics, harmony, partials, rhythm, timbre


def describe_halves(spectrum: Spectrum) -> Floats:
    """Return the descriptors of the first and the last excerpts, shape (2, width)."""
    families = (timbre, dynamics, rhythm, partials, harmony)
    values = np.hstack([part for family in families for part in family.describe(spectrum)])
    halves: Floats = values.reshape(2, -1, values.shape[1]).mean(axis=1)
    return halves
