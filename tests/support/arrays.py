"""Collections made from arrays, for the tests of the models and methods."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from beetsplug.soundalike import model
from beetsplug.soundalike.audio.descriptors import logan
from beetsplug.soundalike.audio.traits import WORDS
from beetsplug.soundalike.model import emd
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.recommend.collection import MemoryCollection
from beetsplug.soundalike.recommend.taste import Tags
from beetsplug.soundalike.track import Track

SEEDS = st.integers(0, 2**32 - 1)


class Recordings(NamedTuple):
    frames: np.ndarray

    def traits(self, rows):
        return np.zeros((len(rows), len(WORDS)))

    def signatures(self, rows):
        return np.array([logan.signature(self.frames[row]) for row in rows])

    def summaries(self):
        return emd.summaries(self.signatures(range(len(self.frames))))

    def set_signature(self, rows):
        return logan.signature(self.frames[rows], clusters=logan.SET_CLUSTERS)


def track_at(row, **tags):
    return Track(id=row, row=row, sound_seconds=200, **tags)


def lists_of(members):
    return Lists.of((rows, 1) for rows in members)


def collection_of(features, members=(), *, halves=None, artists=None, tracks=None, frames=None):
    count = len(features)
    halves = np.stack([features] * 2, axis=1) if halves is None else halves
    tracks = tracks or [
        track_at(i, artist=f"Band {a}") for i, a in enumerate([] if artists is None else artists)
    ]
    return MemoryCollection(
        model.place_all(features, halves, fit_on=np.arange(count)),
        Tags.of(tracks, count),
        lists_of(members),
        None if frames is None else Recordings(frames),
    )


def planted_lists(values, count, length=12):
    """Lists of tracks that are close in one value."""
    rng, order, width = np.random.default_rng(0), np.argsort(values), len(values) // 8
    starts = rng.integers(len(values) - width, size=count)
    return [rng.choice(order[i : i + width], length, replace=False) for i in starts]


def tracks_for(sound):
    return [Track(id=row + 1, row=row, sound_seconds=200) for row in range(len(sound))]


def islands(count, size=25):
    points = np.random.default_rng(count).normal(size=(count * size, 3))
    return points + 30 * (np.arange(len(points)) % count)[:, None]


def collection_with_frames():
    rng = np.random.default_rng(0)
    frames = rng.normal(size=(40, 300, 20)) + rng.normal(size=(40, 1, 20))
    return collection_of(rng.normal(size=(40, 3)), frames=frames)
