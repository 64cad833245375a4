"""Copies of tracks as encoders and limiters leave them, made with the `ffmpeg` program."""

import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np
import soundfile
from sandbox import musicnn_weights

from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.audio.decode import Decoder, open_decoder
from beetsplug.soundalike.audio.decode.excerpts import (
    COUNT,
    EXCERPT_SECONDS,
    TOTAL_SECONDS,
    read_excerpts,
)
from beetsplug.soundalike.audio.descriptors import MUSICNN, TEXTURE
from beetsplug.soundalike.audio.space_inputs import joined
from beetsplug.soundalike.audio.spectrum import Spectrum

RATE = 44_100
# The names of a track's copies.
PLAIN = "plain.flac"
LOW_RATE = "64k.mp3"
MONO = "mono.mp3"
LOUD = "loud.flac"
# The options that make each from the plain one.
TREATMENTS = {
    LOW_RATE: "-b:a 64k",
    # The analysis mixes to mono itself, so a lossless mono copy would test nothing.
    MONO: "-ac 1 -b:a 64k",
    LOUD: "-af volume=9dB,alimiter=limit=0.98:level=false -sample_fmt s16",
}


def halves_of(track: Path, names: Sequence[str], copies: Path) -> Floats:
    """The halves of the plain copy and then of each named one, shape (copies, 2, width).

    Copies are kept in a folder of `copies`, and only those that it lacks are made.
    """
    folder = copies / track.parent.name / track.name
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / PLAIN).exists():
        soundfile.write(folder / PLAIN, _excerpts(track), RATE, compression_level=0)
    if lacking := [name for name in names if not (folder / name).exists()]:
        outputs = [word for name in lacking for word in (*TREATMENTS[name].split(), name)]
        command = ["ffmpeg", "-nostdin", "-v", "error", "-i", PLAIN, *outputs]
        subprocess.run(command, cwd=folder, check=True)
    return np.array([_halves(folder / name) for name in (PLAIN, *names)])


def _excerpts(track: Path) -> Floats:
    """What the analysis would hear, in stereo. To encode whole tracks takes many times as long."""
    with open_decoder(str(track)) as decoder:
        if decoder.seconds <= TOTAL_SECONDS:
            return np.concatenate(list(_stereo(decoder, 0, TOTAL_SECONDS)))
        starts = decoder.seconds * (np.arange(COUNT) + 0.5) / COUNT - EXCERPT_SECONDS / 2
        return np.concatenate([b for s in starts for b in _stereo(decoder, s, EXCERPT_SECONDS)])


def _stereo(decoder: Decoder, start: float, seconds: int) -> Iterator[Floats]:
    """Yield blocks of shape (samples, 2), of `seconds` in all."""
    resampler, wanted = av.AudioResampler("flt", "stereo", RATE), seconds * RATE
    for frame in decoder.frames(start):
        for converted in resampler.resample(frame):
            yield converted.to_ndarray().reshape(-1, 2)[:wanted].clip(-1, 1)
            wanted -= converted.samples
            if wanted <= 0:
                return


def _halves(path: Path) -> Floats:
    with open_decoder(str(path)) as decoder:
        spectrum = Spectrum.of(read_excerpts(decoder).samples)
    texture = TEXTURE.describe(spectrum).astype(TEXTURE.dtype)
    return joined(texture, MUSICNN.describe(spectrum, musicnn_weights()))
