"""The experiments on albums, on playlists and across artists."""

import dataclasses

import numpy as np
import pytest

from beetsplug.soundalike.evaluation import experiments
from beetsplug.soundalike.recommend.methods import METHODS

from support.arrays import collection_of


def test_the_sound_space_discounts_what_changes_within_a_song():
    rng = np.random.default_rng(0)
    style = np.repeat(rng.normal(size=(20, 1, 30)), 10, axis=0)
    passing_moods = 2 * rng.normal(size=(200, 2, 5)) @ rng.normal(size=(5, 30))
    halves = style + passing_moods + 0.3 * rng.normal(size=(200, 2, 30))
    collection = collection_of(halves.mean(axis=1), halves=halves)
    scorers = {name: METHODS[name].scores for name in ("sound", "content")} | {
        "chance": experiments.chance
    }
    members, artists = np.arange(200).reshape(20, 10).tolist(), np.arange(200) // 20
    ranks = experiments.complete_albums(
        lambda _: collection, scorers, members, artists, draws=range(30)
    )
    top_1 = {name: experiments.top_shares(strict, 1).mean() for name, (strict, _) in ranks.items()}
    assert top_1["sound"] >= 0.9 > 0.6 > top_1["content"]
    assert top_1["chance"] == pytest.approx(1 / 20, abs=0.02)
    assert experiments.top_shares(ranks["chance"].relaxed, 1).mean() == pytest.approx(
        2 / 20, abs=0.03
    )


def test_the_playlist_experiment_hides_each_list_that_it_tests():
    rng = np.random.default_rng(0)
    members = rng.permutation(1000)[:360].reshape(30, 12)
    whole = collection_of(rng.normal(size=(1000, 4)), members)
    count = METHODS["cooccurrence"].scores
    results = experiments.complete_playlists(
        lambda lists: dataclasses.replace(whole, lists=lists),
        {"honest": count, "cheat": lambda _, query: count(whole, query)},
        whole.lists,
        whole.tags.artist,
        splits=range(8),
    )
    assert results["honest"]["recall"].mean() == pytest.approx(50 / 995, abs=0.04)
    assert {
        name: results["cheat"][name].mean() for name in ("recall", "hits", "won", "artists")
    } == {"recall": 1, "hits": 7, "won": 1, "artists": 10}


def test_across_artists_ignores_the_seeds_own_artist():
    groups, artists = np.array([1, 1, 2, 1]), np.array([0, 0, 1, 2])
    assert experiments.testable_rows(groups, artists).tolist() == [0, 1, 3]
    found = experiments.across_artists(None, lambda *_: -np.arange(4.0), [0, 1, 3], groups, artists)
    assert found == [0.5, 0.5, 1]


def test_new_artists_are_in_no_list_and_the_seeds_artists_are_no_candidates():
    artists, groups = np.arange(200) // 4, [np.arange(0, 200, 2), np.arange(4)]
    whole = collection_of(np.random.default_rng(0).normal(size=(200, 4)), groups, artists=artists)

    def even_rows_first(collection, query):
        parts = collection.lists.members, query.seeds, query.candidates
        listed, seeds, candidates = (set(artists[rows]) for rows in parts)
        assert len(listed) == 25
        assert len(listed | seeds | candidates) == len(listed) + len(seeds) + len(candidates)
        return -(np.arange(200) % 2)

    found = experiments.new_artists(
        lambda lists: dataclasses.replace(whole, lists=lists),
        {"right": even_rows_first},
        lambda *_: whole.lists,
        groups,
        artists,
        splits=range(3),
    )
    # One artist's tracks leave nothing to find.
    np.testing.assert_array_equal(found["right"], [[1, np.nan]] * 3)
