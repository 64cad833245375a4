"""What each descriptor says about a sound, in a listener's words."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats


def _labels(*runs: tuple[str, int]) -> tuple[str, ...]:
    return tuple(aspect for aspect, count in runs for _ in range(count))


# In the order of `audio.shao.FEATURE_NAMES`.
FEATURE_ASPECTS = _labels(
    *[("brightness", 1), ("dynamics", 1)] * 2,  # Centroid and roll-off: mean, variance.
    ("rhythm", 2),  # Flux.
    *[("brightness", 1), ("dynamics", 1)],  # Zero crossings.
    ("rhythm", 2),  # Low energy.
    *[("loudness", 1), ("dynamics", 1)],  # RMS.
    *[("loudness", 1), ("brightness", 1), ("timbre", 11)],  # The MFCCs' means,
    ("dynamics", 13),  # how they change from second to second,
    ("rhythm", 26),  # and how they move within a second.
    *[("timbre", 1), ("brightness", 1)] * 2,  # Wavelet level 1, above 5.5 kHz.
    *[("timbre", 1), ("loudness", 1)] * 4,  # Levels 3 and 5, where most energy lies.
    ("bass", 4),  # Level 7, from 86 to 172 Hz.
)
# In the order of `audio.texture.describe_halves`.
TEXTURE_ASPECTS = _labels(
    ("timbre", 162), ("dynamics", 72), ("rhythm", 94), ("tone", 176), ("harmony", 21)
)


def by_aspect(values: Floats, aspects: Sequence[str]) -> dict[str, float]:
    """Return the sum of each aspect's values, greatest first."""
    labels = np.array(aspects)
    totals = {name: float(values[labels == name].sum()) for name in dict.fromkeys(aspects)}
    return dict(sorted(totals.items(), key=lambda total: -total[1]))


def leanings(weights: Floats) -> dict[str, float]:
    """The share of all weight that each aspect has gained or lost against equal weights."""
    return by_aspect((weights - 1) / len(weights), FEATURE_ASPECTS)
