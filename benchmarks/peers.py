"""bliss, Musly and MusiCNN, each run as its own documentation shows."""

import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from timeit import timeit
from typing import TypeVar

import bliss_audio  # type: ignore[import-untyped]
import numpy as np
import pymusly  # type: ignore[import-untyped]
import soxr
from sandbox import musicnn_weights

from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.audio.decode import open_decoder
from beetsplug.soundalike.audio.decode.excerpts import read_mono
from beetsplug.soundalike.audio.descriptors import musicnn
from beetsplug.soundalike.audio.network import FRAMES, network_of
from beetsplug.soundalike.audio.spectrum import SAMPLE_RATE
from beetsplug.soundalike.model.space import unit

# Musly's defaults: 30 seconds from the middle, but starting by 0:48.
MUSLY_EXCERPT = 30, -48
MUSLY_STYLE_TRACKS = 1000
LONGEST_SECONDS = 3600

T = TypeVar("T")


def _each(analyse: Callable[[str], T], paths: Iterable[str]) -> dict[str, T]:
    """Analyse the files that a peer can read."""
    analyses = {}
    for path in paths:
        try:
            analyses[path] = analyse(path)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # bliss panics, which is no Exception.
            print(f"{path}: {error}", file=sys.stderr)
    return analyses


def bliss_analyses(paths: Iterable[str]) -> dict[str, list[float]]:
    return _each(lambda path: bliss_audio.Song(path).analysis, paths)


def bliss_similarities(analyses: Sequence[list[float]]) -> Floats:
    vectors = np.array(analyses)
    return np.array([-np.linalg.norm(vectors - vector, axis=1) for vector in vectors])


def musly_analyses(paths: Iterable[str]) -> dict[str, pymusly.MuslyTrack]:
    if not pymusly.is_ffmpeg_present():
        raise SystemExit("Musly needs the ffmpeg program to decode files")
    jukebox = pymusly.MuslyJukebox("timbre")
    return _each(lambda path: jukebox.track_from_audiofile(path, *MUSLY_EXCERPT), paths)


def musly_query_seconds(analyses: Sequence[pymusly.MuslyTrack], size: int) -> float:
    """The median time of one query over `size` tracks, which repeat these."""
    jukebox = pymusly.MuslyJukebox("timbre")
    jukebox.set_style(analyses[:50])  # Only adding tracks is slower with more.
    tracks = [(i, analyses[i % len(analyses)]) for i in range(size)]
    jukebox.add_tracks(tracks)
    runs = (
        timeit(partial(jukebox.compute_similarity, seed, tracks), number=1) for seed in tracks[:7]
    )
    return statistics.median(runs)


def musly_similarities(analyses: Sequence[pymusly.MuslyTrack]) -> Floats:
    jukebox = pymusly.MuslyJukebox("timbre")
    sample = np.random.default_rng(0).permutation(len(analyses))[:MUSLY_STYLE_TRACKS]
    jukebox.set_style([analyses[i] for i in sample])
    tracks = list(enumerate(analyses))
    jukebox.add_tracks(tracks)
    return -np.array([jukebox.compute_similarity(track, tracks) for track in tracks])


def musicnn_similarities(paths: Iterable[str]) -> Floats:
    """The cosine of the mean embedding of every patch of a track, at the track's own level."""
    network, means = network_of(musicnn_weights()), []
    for path in paths:
        with open_decoder(path) as decoder:
            samples = read_mono(decoder, 0, LONGEST_SECONDS)
        bands = musicnn.log_mel(soxr.resample(samples, SAMPLE_RATE, musicnn.RATE))
        starts = range(0, len(bands) - FRAMES + 1, FRAMES)
        means.append(np.mean([network(bands[start:][:FRAMES])[0] for start in starts], axis=0))
    vectors = unit(np.array(means))
    return vectors @ vectors.T
