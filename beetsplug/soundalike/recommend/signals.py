"""The evidence that the blend weighs. Each signal is higher for a better fit."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..model import Model
from ..model.space import without_hubs
from .combine import Rows, Selection, combined
from .taste import Taste

TYPICAL_LIST = 16
YEARS_APART = 5


class Signal(NamedTuple):
    weight: float
    """Before any is learned."""
    leeway: float
    """How far learning moves it from there, as a standard deviation."""
    is_audio: bool = False


SIGNALS = {
    "sound": Signal(8.0, 4.0, is_audio=True),
    "taste": Signal(0.25, 6.0, is_audio=True),
    "same playlists": Signal(0.5, 0.45),
    "artists in the same playlists": Signal(0.3, 0.35),
    "same artist": Signal(0.5, 0.55),
    "same album": Signal(0.1, 0.25),
    "genre": Signal(1.0, 0.8),
    "year": Signal(0.3, 0.45),
}
DEFAULT_BLEND = np.array([signal.weight for signal in SIGNALS.values()])


def sound(model: Model, seeds: Rows, tracks: Selection) -> Floats:
    vectors, hubness = model["sound"], model["hubness"]
    return without_hubs(vectors[seeds] @ vectors[tracks].T, hubness[seeds], hubness[tracks])


def measure(model: Model, taste: Taste, seeds: Rows, tracks: Selection, how: str) -> Floats:
    """Return the `SIGNALS`, shape (signals, tracks)."""
    tags, counts = taste.tags, taste.tags.counts
    # Each tag's signal is worked out for each of its values, which are fewer than the tracks.
    artists, albums, genres, years = map(partial(shares, seeds=seeds), tags, counts)
    by_genre = _where_tagged(np.sqrt(genres), counts.genres)
    with_artists = _artists_in_the_same_lists(taste, artists)
    values = {
        **audio(model, taste, seeds, tracks, how),
        "same playlists": in_the_same_lists(taste, seeds, tracks),
        "artists in the same playlists": with_artists[tags.artist[tracks]],
        "same artist": _shared(artists, counts.artist)[tags.artist[tracks]],
        "same album": _shared(albums, counts.album)[tags.album[tracks]],
        "genre": of_best_genre(by_genre, tags.genres[tracks]),
        "year": _where_tagged(_near_in_time(years), counts.year)[tags.year[tracks]],
    }
    return np.array([values[name] for name in SIGNALS], np.float32)


def audio(
    model: Model, taste: Taste, seeds: Rows, tracks: Selection, how: str
) -> dict[str, Floats]:
    """The `SIGNALS` that come from the audio, in their order."""
    over_seeds = partial(combined, how=how, seeds=len(seeds), tracks=tracks, of=len(taste.points))
    return {
        "sound": over_seeds(partial(sound, model, seeds)),
        "taste": over_seeds(partial(_in_taste, taste.points, seeds)),
    }


def _in_taste(points: Floats, seeds: Rows, tracks: Selection) -> Floats:
    """How far the same lists are predicted for two tracks, at about the scale of `sound`."""
    similarity: Floats = points[seeds] / 2 @ points[tracks].T
    return similarity


def shares(codes: Ints, counts: Ints, seeds: Rows) -> Floats:
    """The share of the seeds that has each code."""
    return np.bincount(codes[seeds].ravel(), minlength=len(counts)) / len(seeds)


def of_best_genre(by_code: Floats, genres: Ints) -> Floats:
    """Each track's greatest value over its genres. Only one that has none gets that of code 0."""
    values = by_code[genres[:, 0]]
    for codes in genres.T[1:]:
        values = np.maximum(values, by_code[codes] * (codes > 0))
    return values


def _focus(taste: Taste) -> Floats:
    """Long lists count for less, and one of half the library or more for nothing."""
    sizes, tracks = taste.lists.sizes(), len(taste.points)
    focus: Floats = np.sqrt(TYPICAL_LIST / sizes) * (1 - (2 * sizes / tracks) ** 2).clip(0)
    return focus


def in_the_same_lists(taste: Taste, seeds: Rows, tracks: Selection) -> Floats:
    """How often each track is in lists that hold seeds. One in many lists counts for less."""
    lists, count, focus = taste.lists, len(taste.points), _focus(taste)
    together = lists.sum_by_member(focus * lists.seed_shares(seeds, count), count)[tracks]
    evidence: Floats = np.log1p(10 * together / np.sqrt(1 + lists.sum_by_member(1, count)[tracks]))
    return evidence


def _artists_in_the_same_lists(taste: Taste, seed_shares: Floats) -> Floats:
    lists, focus = taste.artist_lists, _focus(taste)
    listings = 1 + lists.sum_by_member(1, len(seed_shares))
    by_list = lists.sum_by_list(seed_shares / np.sqrt(listings))
    evidence: Floats = np.log1p(30 * lists.sum_by_member(focus * by_list, len(listings)) / listings)
    return evidence


def _shared(seed_shares: Floats, counts: Ints) -> Floats:
    """Sharing a code with the seeds tells less the more tracks have it."""
    shared = np.flatnonzero(seed_shares)
    evidence = np.zeros(len(counts))
    evidence[shared] = np.log1p(20 * seed_shares[shared] / np.sqrt(counts[shared]))
    return evidence


def _near_in_time(by_year: Floats) -> Floats:
    offsets = np.arange(-6 * YEARS_APART, 6 * YEARS_APART + 1)
    known = np.r_[0, by_year[1:]]
    return np.convolve(known, np.exp(-np.abs(offsets) / YEARS_APART))[offsets[-1] :][: len(by_year)]


def _where_tagged(by_code: Floats, counts: Ints) -> Floats:
    """Give tracks that lack the tag the mean of the others, so as not to bury them."""
    by_code[0] = by_code[1:] @ counts[1:] / max(int(counts[1:].sum()), 1)
    return by_code
