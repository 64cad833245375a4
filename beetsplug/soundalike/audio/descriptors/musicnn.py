"""What kind of music it is, as heard by a network that learned from listeners' tags."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats
from .. import Descriptor
from ..spectrum import SAMPLE_RATE, Spectrum, mel_triangles

RATE, FRAME, HOP = 16_000, 512, 256
PATCH_SECONDS = 3.1
LEVEL = 0.15  # Every track is heard at this RMS, so that a louder master is the same music.
EMBEDDING = 200
STEPS = 8  # To 1 of the embedding or of a log-odds, so that each value fits a byte.
TAGS = (
    *("rock", "pop", "alternative", "indie", "electronic", "female vocalists", "dance", "00s"),
    *("alternative rock", "jazz", "beautiful", "metal", "chillout", "male vocalists"),
    *("classic rock", "soul", "indie rock", "mellow", "electronica", "80s", "folk", "90s", "chill"),
    *("instrumental", "punk", "oldies", "blues", "hard rock", "ambient", "acoustic"),
    *("experimental", "female vocalist", "guitar", "hip-hop", "70s", "party", "country"),
    *("easy listening", "sexy", "catchy", "funk", "electro", "heavy metal", "progressive rock"),
    *("60s", "rnb", "indie pop", "sad", "house", "happy"),
)


def describe(spectrum: Spectrum, weights: bytes) -> Floats:
    """Return the embedding and the tags' log-odds for each half, from a patch of each excerpt."""
    import soxr  # Queries need this module's columns, and no network.

    from ..network import FRAMES, network_of

    count, width = spectrum.samples.shape
    size, heard = int(PATCH_SECONDS * SAMPLE_RATE), []
    for excerpt in range(count):
        # The excerpts of a short track follow each other, and a patch may run on into the next.
        start = excerpt * width + max(width - size, 0) // 2
        samples = spectrum.samples.take(np.arange(start, start + size), mode="wrap") * LEVEL
        patch = log_mel(soxr.resample(samples, SAMPLE_RATE, RATE))[:FRAMES]
        heard.append(np.concatenate(network_of(weights)(patch)))
    halves = np.reshape(heard, (2, count // 2, -1)).mean(axis=1)
    embedding, chances = halves[:, :EMBEDDING], halves[:, EMBEDDING:].clip(1e-6, 1 - 1e-6)
    values = np.hstack([embedding, np.log(chances / (1 - chances))])
    steps: Floats = np.rint(STEPS * values).clip(-127, 127)
    return steps


def chances_of(halves: Floats) -> dict[str, Floats]:
    """Each tag's chance for each track, given their stored values."""
    chances = 1 / (1 + np.exp(-halves[..., EMBEDDING:] / STEPS))
    return dict(zip(TAGS, chances.mean(axis=1).T, strict=True))


def log_mel(samples: Floats) -> Floats:
    """The network's input for samples at `RATE`, shape (frames, bands)."""
    window, filters = _window_and_filters()
    frames = sliding_window_view(samples, FRAME)[::HOP] * window
    power = np.square(np.abs(np.fft.rfft(frames, norm="ortho"))) * FRAME
    bands: Floats = np.log10(1 + 10_000 * (power @ filters))
    return bands


@cache
def _window_and_filters() -> tuple[Floats, Floats]:
    from ..network import BANDS

    triangles, widths = mel_triangles(np.fft.rfftfreq(FRAME, 1 / RATE), BANDS, 0, RATE / 2)
    return np.hanning(FRAME + 1)[:-1].astype(np.float32), (2 * triangles / widths).astype(
        np.float32
    )


DESCRIPTOR = Descriptor(
    name="musicnn",
    version=1,
    describe=describe,
    columns={f"embedding{i}": "style" for i in range(EMBEDDING)} | dict.fromkeys(TAGS, "tags"),
    rows=(2,),
    dtype="i1",
    has_weights=True,
)
