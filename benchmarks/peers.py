"""bliss and Musly, each run as its own documentation shows."""

import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from timeit import timeit
from typing import TypeVar

import bliss_audio  # type: ignore[import-untyped]
import numpy as np
import pymusly  # type: ignore[import-untyped]

from beetsplug.soundalike.arrays import Floats

# Musly's defaults: 30 seconds from the middle, but starting by 0:48.
MUSLY_EXCERPT = 30, -48
MUSLY_STYLE_TRACKS = 1000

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
