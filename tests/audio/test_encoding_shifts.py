"""The shipped directions in which encoders move the descriptors."""

import numpy as np

from beetsplug.soundalike.audio.descriptors import MUSICNN, TEXTURE
from beetsplug.soundalike.audio.space_inputs import encoding_shifts, joined


def test_they_were_measured_on_the_current_descriptors():
    assert (TEXTURE.version, MUSICNN.version) == (1, 1), "run benchmarks/encoding_shifts.py again"
    width = joined(np.zeros(TEXTURE.shape), np.zeros(MUSICNN.shape)).shape[-1]
    assert encoding_shifts().shape[1] == width
    assert np.isfinite(encoding_shifts()).all()


def test_those_of_a_low_rate_are_used_only_where_rates_are_mixed(beets):
    def similarities():
        beets.learn()
        return [one["similarity"] for one in beets.json("similar", "id:1", "--variety", 0)]

    beets.sql("UPDATE items SET bitrate = 64000")
    all_low = similarities()
    beets.sql("UPDATE items SET bitrate = 320000 WHERE id > 9")
    mixed = similarities()
    beets.sql("UPDATE items SET bitrate = 320000")
    assert similarities() == all_low != mixed
