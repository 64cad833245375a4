"""The shipped directions in which encoders move the texture."""

import numpy as np

from beetsplug.soundalike.audio.descriptors import TEXTURE
from beetsplug.soundalike.audio.descriptors.texture import encoding_shifts


def test_they_were_measured_on_the_current_texture():
    assert TEXTURE.version == 1, "run benchmarks/encoding_shifts.py again"
    assert encoding_shifts().shape[1] == len(TEXTURE.columns)
    assert np.isfinite(encoding_shifts()).all()
