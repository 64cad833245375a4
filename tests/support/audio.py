"""Songs, and audio files of them."""

import av
import numpy as np
from mediafile import MediaFile

from beetsplug.soundalike.audio.key import audio_key
from beetsplug.soundalike.standalone import demo

RATE = demo.RATE


def song(band, seed=999, seconds=demo.SECONDS):
    """A new song in the style of one of the demo's bands."""
    (style,) = (b for b in demo.BANDS if b.name == band)
    return demo.synthesise(style, seed=seed, seconds=seconds)


def clock(seconds):
    """A tone whose frequency is 1,000 Hz plus 10 Hz for each second played."""
    time = np.arange(int(seconds * RATE)) / RATE
    return 0.5 * np.sin(2 * np.pi * (1000 * time + 5 * time**2))


def encode(
    path, samples, *, codec=None, rate=None, layout=None, bit_rate=None, options=None, **tags
):
    """Write samples at `RATE`, shaped (samples,) or (2, samples), as an audio file."""
    channels = np.atleast_2d(samples).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(channels, "fltp", "mono" if len(channels) == 1 else "stereo")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(
            codec or container.default_audio_codec,
            rate=rate or RATE,
            layout=layout or frame.layout.name,
            options={"strict": "experimental"},
        )
        if bit_rate:
            stream.codec_context.bit_rate = bit_rate
        container.mux(stream.encode(frame) + stream.encode(None))
    return tag(path, **tags) if tags else path


def tag(path, **tags):
    media = MediaFile(path)
    media.update(tags)
    media.save()
    return path


def key(path):
    return audio_key(str(path))


def with_a_voice(music):
    """The same at the start, in the middle and at the end."""
    voice, sung = song("Porch Lights", seconds=len(music) / RATE), music.copy()
    for start, end in (0.1, 0.4), (0.6, 0.9):
        part = slice(int(start * len(music)), int(end * len(music)))
        sung[part] = (music[part] + voice[part]) / 2
    return sung
