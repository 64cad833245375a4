"""What the blend learns from lists, and what it must not."""

import dataclasses

import numpy as np
import pytest

from beetsplug.soundalike.evaluation import experiments
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.relevance import Relevance
from beetsplug.soundalike.recommend.rules import Rules
from beetsplug.soundalike.recommend.signals import SIGNALS

from support.arrays import collection_of, lists_of, planted_lists, track_at

DEFAULT_WEIGHTS = {name: signal.weight for name, signal in SIGNALS.items()}


def blend_weights(collection):
    return dict(zip(DEFAULT_WEIGHTS, collection.taste.blend, strict=True))


def random_lists(rng, tracks, count):
    return [rng.choice(tracks, 12, replace=False) for _ in range(count)]


def test_the_blend_finds_the_signal_that_predicts_the_lists():
    rng = np.random.default_rng(0)
    features, halves = rng.normal(size=(600, 10)), rng.normal(size=(600, 2, 10))
    tracks = [
        track_at(i, artist=f"Band {i % 97}", genres=f"g{i % 7}", first_year=1950 + i // 10)
        for i in range(600)
    ]
    rows = np.arange(600)
    for signal, values in {
        "taste": features[:, 0],
        "genre": rows % 7,
        "year": rows,
        "same artist": rows % 97,
    }.items():
        members = (
            planted_lists(values, 40)
            if signal != "same artist"
            else [rows[(values - a) % 97 < 2] for a in range(0, 80, 2)]
        )
        weights = blend_weights(collection_of(features, members, halves=halves, tracks=tracks))
        assert max(weights, key=lambda name: weights[name] / DEFAULT_WEIGHTS[name]) == signal


def library_with_moods(rng):
    """Return it with its two moods, which lie along a direction that no one column shows."""
    halves = rng.normal(size=(600, 1, 40)) + 0.3 * rng.normal(size=(600, 2, 40))
    order = np.argsort(halves.sum(axis=(1, 2)))
    artists = np.arange(600) // 3
    collection = collection_of(rng.normal(size=(600, 80)), halves=halves, artists=artists)
    return collection, [order[:120], order[-120:]]


def drawn_from(pools, rng):
    return lists_of(rng.permutation(pools[i % len(pools)])[:12] for i in range(40))


def test_a_mood_carries_over_to_new_artists():
    collection, moods = library_with_moods(np.random.default_rng(0))
    found = experiments.new_artists(
        lambda lists: dataclasses.replace(collection, lists=lists),
        {name: METHODS[name].scores for name in ("blend", "sound")},
        lambda known, rng: drawn_from([np.intersect1d(mood, known) for mood in moods], rng),
        moods * 5,
        collection.tags.artist,
        splits=range(3),
    )
    assert found["blend"].mean() > found["sound"].mean() + 0.25


def test_the_blend_says_when_the_taste_lifted_a_track():
    rng = np.random.default_rng(0)
    collection, moods = library_with_moods(rng)
    collection = dataclasses.replace(collection, lists=drawn_from([m[:-9] for m in moods], rng))
    seed, alike, opposite = map(int, [moods[1][-1], moods[1][-2], moods[0][0]])
    first, second = METHODS["blend"].explain(collection, Query([seed]), [alike, opposite])
    assert first.reasons[0] == "of a kind by your playlists"
    assert first.reasons[0] not in second.reasons


def test_artists_learned_by_heart_do_not_displace_sound():
    rng, artists = np.random.default_rng(0), np.arange(600) // 20
    features = rng.normal(size=(30, 80))[artists] + 0.5 * rng.normal(size=(600, 80))
    arbitrary_sets = [np.flatnonzero(artists % 5 == i) for i in range(5)]
    collection = collection_of(features, drawn_from(arbitrary_sets, rng).each(), artists=artists)
    weights = blend_weights(collection)
    assert weights["taste"] < 0.2 * weights["sound"]


def test_a_list_never_helps_to_predict_itself_nor_does_its_older_copy():
    rng = np.random.default_rng(0)
    members = rng.permutation(2000)[:480].reshape(40, 12)
    collection = collection_of(rng.normal(size=(2000, 80)), [*members, *members[:, :-1]])
    weights = blend_weights(collection)
    assert weights["same playlists"] <= DEFAULT_WEIGHTS["same playlists"]
    assert weights["taste"] < 1
    assert weights["sound"] > 0.9 * DEFAULT_WEIGHTS["sound"]


@pytest.mark.parametrize("count", [3, 40])
def test_random_lists_leave_the_blend_close_to_sound(count):
    rng = np.random.default_rng(0)
    collection = collection_of(rng.normal(size=(500, 20)), random_lists(rng, 500, count))
    blend, sound = (
        METHODS[name].scores(collection, Query([1, 2, 3])) for name in ("blend", "sound")
    )
    assert np.corrcoef(blend, sound)[0, 1] > 0.95


def test_an_old_list_of_all_music_does_not_bury_newer_music():
    features = np.random.default_rng(0).normal(size=(300, 20))
    collection = collection_of(features, [range(200)], artists=np.arange(300))
    blend, sound = (METHODS[name].scores(collection, Query([0])) for name in ("blend", "sound"))
    assert np.corrcoef(blend[1:], sound[1:])[0, 1] > 0.999


def test_the_best_tracks_match_well_where_many_are_about_as_good():
    """The scores then end in a ceiling, and have a long tail below."""
    rng = np.random.default_rng(0)
    collection = collection_of(rng.normal(size=(600, 10)), [])
    scores = -0.1 * rng.exponential(size=600) ** 2
    relevance = Relevance(collection, METHODS["sound"], Query([0]), scores)
    assert relevance.is_good(Rules())[np.argsort(-scores)[:50]].all()
