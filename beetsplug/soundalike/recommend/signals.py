"""The evidence that the blend weighs. Each signal is higher for a better fit."""

from functools import partial

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model
from ..model.space import without_hubs
from .combine import Rows, Selection, combined
from .taste import Taste

# The signals in the order of `measure`, with their weights before any is learned.
DEFAULT_WEIGHTS = {
    "sound": 8.0,
    "learned weights": 0.25,
    "same playlists": 0.5,
    "artists in the same playlists": 0.3,
    "same artist": 0.5,
    "same album": 0.1,
    "genre": 0.3,
    "year": 0.3,
}
TYPICAL_LIST = 16
YEARS_APART = 5


def sound(model: Model, seeds: Rows, tracks: Selection) -> Floats:
    vectors, hubness = model["sound"], model["hubness"]
    return without_hubs(vectors[seeds] @ vectors[tracks].T, hubness[seeds], hubness[tracks])


def measure(model: Model, taste: Taste, seeds: Rows, tracks: Selection, how: str) -> Floats:
    """Return the signals of `DEFAULT_WEIGHTS`, shape (signals, tracks)."""
    tags = taste.tags
    over_seeds = partial(combined, how=how, seeds=len(seeds), tracks=tracks, of=len(tags.artist))
    together, artists_together = _in_the_same_lists(taste, seeds)
    return np.array(
        [
            over_seeds(partial(sound, model, seeds)),
            over_seeds(partial(weighted, taste.points, seeds)),
            together[tracks],
            artists_together[tags.artist[tracks]],
            _shared(tags.artist, seeds, tracks),
            _shared(tags.album, seeds, tracks),
            _where_tagged(np.sqrt(shares(tags.genre, seeds)), tags.genre, tracks),
            _where_tagged(_near_in_time(shares(tags.year, seeds)), tags.year, tracks),
        ],
        np.float32,
    )


def weighted(points: Floats, seeds: Rows, tracks: Selection) -> Floats:
    """Shao's weighted inner product, as a cosine, at about the scale of `sound`."""
    ours, theirs = points[seeds], points[tracks]
    lengths = np.sqrt(np.outer(np.vecdot(ours, ours), np.vecdot(theirs, theirs)) + 1e-6)
    similarity: Floats = ours @ theirs.T / (2 * lengths)
    return similarity


def _in_the_same_lists(taste: Taste, seeds: Rows) -> tuple[Floats, Floats]:
    """How often each track, and each artist, is in lists that resemble the seeds.

    Long lists, and tracks and artists that are in many lists, count for less.
    A list of half the library or more counts for nothing.
    """
    lists, artist_lists, artists = taste.lists, taste.artist_lists, taste.tags.artist
    sizes = lists.sizes()
    focus = np.sqrt(TYPICAL_LIST / sizes) * (1 - (2 * sizes / len(artists)) ** 2).clip(0)
    by_tracks = lists.seed_shares(seeds, len(artists))
    together = lists.sum_by_member(focus * by_tracks, len(artists))
    together /= np.sqrt(1 + lists.sum_by_member(1, len(artists)))

    seed_artists = shares(artists, seeds)
    listings = 1 + artist_lists.sum_by_member(1, len(seed_artists))
    by_artists = artist_lists.sum_by_list(seed_artists / np.sqrt(listings))
    artists_together = artist_lists.sum_by_member(focus * by_artists, len(listings))
    return np.log1p(10 * together), np.log1p(30 * artists_together / listings)


def shares(codes: Ints, seeds: Rows) -> Floats:
    """The share of the seeds that has each code."""
    return np.bincount(codes[seeds], minlength=codes.max() + 1) / len(seeds)


def _shared(codes: Ints, seeds: Rows, tracks: Selection) -> Floats:
    """Sharing a code with the seeds tells less the more tracks have it."""
    own = codes[tracks]
    evidence: Floats = np.log1p(20 * shares(codes, seeds)[own] / np.sqrt(np.bincount(codes)[own]))
    return evidence


def _near_in_time(by_year: Floats) -> Floats:
    offsets = np.arange(-6 * YEARS_APART, 6 * YEARS_APART + 1)
    known = np.append(0, by_year[1:])
    return np.convolve(known, np.exp(-np.abs(offsets) / YEARS_APART))[offsets[-1] :][: len(by_year)]


def _where_tagged(by_code: Floats, codes: Ints, tracks: Selection) -> Floats:
    """Give tracks that lack the tag the mean of the others, so as not to bury them."""
    counts = np.bincount(codes)[1:]
    by_code[0] = by_code[1:] @ counts / max(int(counts.sum()), 1)
    return by_code[codes[tracks]]
