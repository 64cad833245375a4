"""The shipped directions in which encoders move the descriptors."""

import numpy as np

from beetsplug.soundalike.audio.descriptors import MUSICNN, TEXTURE
from beetsplug.soundalike.audio.space_inputs import encoding_shifts, joined


def test_they_were_measured_on_the_current_descriptors():
    assert (TEXTURE.version, MUSICNN.version) == (1, 1), "run benchmarks/encoding_shifts.py again"
    width = joined(np.zeros(TEXTURE.shape), np.zeros(MUSICNN.shape)).shape[-1]
    assert encoding_shifts().shape[1] == width
    assert np.isfinite(encoding_shifts()).all()
