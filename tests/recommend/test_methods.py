"""What all methods promise, the sound space, the blend and the experiments."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from beetsplug.soundalike import model
from beetsplug.soundalike.aspects import FEATURE_ASPECTS
from beetsplug.soundalike.model.space import SoundSpace
from beetsplug.soundalike.recommend import combine as combining
from beetsplug.soundalike.recommend.evaluation import across, albums, chance, playlists
from beetsplug.soundalike.recommend.explanations import explain
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.signals import DEFAULT_WEIGHTS
from beetsplug.soundalike.recommend.tracks import Track

from support.arrays import SEEDS, collection_of, planted_lists


def blend_weights(collection):
    return dict(zip(DEFAULT_WEIGHTS, collection.taste.blend, strict=True))


def random_lists(rng, tracks, count):
    return [rng.choice(tracks, 12, replace=False) for _ in range(count)]


@pytest.mark.parametrize("name", METHODS)
@settings(max_examples=30)
@given(
    seed=SEEDS,
    tracks=st.integers(2, 30),
    width=st.integers(1, 30),
    scale=st.sampled_from([0, 1, 1e3]),
)
def test_every_method_scores_any_small_library(name, seed, tracks, width, scale):
    rng, method = np.random.default_rng(seed), METHODS[name]
    collection = collection_of(
        scale * rng.normal(size=(tracks, width)),
        [[0, 1], *(rng.integers(tracks, size=rng.integers(9)) for _ in range(rng.integers(5)))],
        artists=rng.integers(3, size=tracks),
        frames=min(scale, 1) * rng.normal(size=(tracks, 30, 20)),
    )
    query = Query(list(range(0, tracks, 3)), [tracks - 1], rng.choice([None, *method.combines]))
    scores = method.scores(collection, query)
    assert scores.shape == (tracks,)
    assert (np.isfinite(scores) if method.combines else scores < np.inf).all()
    np.testing.assert_array_equal(scores, method.scores(collection, query))
    assert set(method.closest_seeds(collection, query.seeds, np.arange(tracks))) <= set(query.seeds)


@pytest.mark.parametrize("combine", ["min", "median", "mean"])
def test_content_combines_standardised_distances(combine, monkeypatch):
    monkeypatch.setattr(combining, "BLOCK_VALUES", 35)  # Several blocks must join up.
    collection = collection_of(
        np.random.default_rng(0).lognormal(size=(40, 8)) * 10.0 ** np.arange(8)
    )
    features = collection.model["features"]
    np.testing.assert_allclose([features.mean(axis=0), features.std(axis=0) - 1], 0, atol=1e-5)
    expected = getattr(np, combine)(cdist(features[:5], features[5:]), axis=0)
    scores = METHODS["content"].scores(collection, Query(list(range(5)), combine=combine))
    np.testing.assert_allclose((1 - scores[5:]) * 4, expected, rtol=1e-4)


def test_the_sound_space_discounts_what_changes_within_a_song():
    rng = np.random.default_rng(0)
    style = np.repeat(rng.normal(size=(20, 1, 30)), 10, axis=0)
    passing_moods = 2 * rng.normal(size=(200, 2, 5)) @ rng.normal(size=(5, 30))
    halves = style + passing_moods + 0.3 * rng.normal(size=(200, 2, 30))
    collection = collection_of(halves.mean(axis=1), halves=halves)
    scorers = {name: METHODS[name].scores for name in ("sound", "content")} | {"chance": chance}
    members, artists = np.arange(200).reshape(20, 10).tolist(), np.arange(200) // 20
    ranks = albums.complete_albums(lambda _: collection, scorers, members, artists, draws=range(30))
    top_1 = {name: albums.hits(strict, 1).mean() for name, (strict, _) in ranks.items()}
    assert top_1["sound"] >= 0.9 > 0.6 > top_1["content"]
    assert top_1["chance"] == pytest.approx(1 / 20, abs=0.02)
    assert albums.hits(ranks["chance"].relaxed, 1).mean() == pytest.approx(2 / 20, abs=0.03)


def test_a_track_gets_the_same_place_alone_as_with_others():
    rng = np.random.default_rng(0)
    features, halves = rng.normal(size=(30, 4)), rng.normal(size=(30, 2, 9))
    fit = model.fit(features, halves)
    together, alone = (
        model.place(fit, features, halves),
        model.place(fit, features[7:8], halves[7:8]),
    )
    for name in together:
        np.testing.assert_allclose(alone[name][0], together[name][7], atol=1e-5)
    space = SoundSpace.within(fit)
    terms = space.cosine_terms(space.centred(halves[[3, 7]]))
    assert terms.sum() == pytest.approx(together["sound"][3] @ together["sound"][7], abs=1e-5)


def test_the_blend_finds_the_signal_that_predicts_the_lists():
    rng = np.random.default_rng(0)
    features, halves = rng.normal(size=(600, 10)), rng.normal(size=(600, 2, 10))
    tracks = [
        Track(i, i, 200, artist=f"Band {i % 97}", genre=f"g{i % 7}", year=1950 + i // 10)
        for i in range(600)
    ]
    rows = np.arange(600)
    for signal, values in {
        "learned weights": features[:, 0],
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


def test_the_blend_names_the_aspect_that_lifted_the_weighted_cosine():
    rng, bass = np.random.default_rng(0), np.array(FEATURE_ASPECTS) == "bass"
    features = rng.normal(size=(300, 80))
    # The pair is equal in all else, but only in its bass does it stand out from the rest.
    features[:2] = 0
    features[0, bass], features[1, bass] = 3, 1
    collection = collection_of(features, [[2, 3]])
    blend = np.array([name == "learned weights" for name in DEFAULT_WEIGHTS], float)
    vars(collection)["taste"] = collection.taste._replace(blend=blend)
    (explanation,) = explain(METHODS["blend"], collection, Query([0]), [1])
    assert explanation.reasons == ["similar bass"]


def test_a_list_never_helps_to_predict_itself_nor_does_its_older_copy():
    rng = np.random.default_rng(0)
    members = rng.permutation(2000)[:480].reshape(40, 12)
    collection = collection_of(rng.normal(size=(2000, 80)), [*members, *members[:, :-1]])
    weights = blend_weights(collection)
    assert weights["same playlists"] <= DEFAULT_WEIGHTS["same playlists"]
    assert weights["learned weights"] < 1
    assert weights["sound"] > 0.9 * DEFAULT_WEIGHTS["sound"]


@pytest.mark.parametrize("count", [3, 40])
def test_random_lists_leave_the_blend_close_to_sound(count):
    rng = np.random.default_rng(0)
    collection = collection_of(rng.normal(size=(500, 20)), random_lists(rng, 500, count))
    blend, sound = (
        METHODS[name].scores(collection, Query([1, 2, 3])) for name in ("blend", "sound")
    )
    assert np.corrcoef(blend, sound)[0, 1] > 0.95


def test_the_playlist_experiment_hides_each_list_that_it_tests():
    rng = np.random.default_rng(0)
    members = rng.permutation(1000)[:360].reshape(30, 12)
    whole = collection_of(rng.normal(size=(1000, 4)), members)
    count = METHODS["cooccurrence"].scores
    results = playlists.complete_playlists(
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
    assert across.testable(groups, artists).tolist() == [0, 1, 3]
    found = across.precisions(None, lambda *_: -np.arange(4.0), [0, 1, 3], groups, artists)
    assert found == [0.5, 0.5, 1]


def test_an_old_list_of_all_music_does_not_bury_newer_music():
    features = np.random.default_rng(0).normal(size=(300, 20))
    collection = collection_of(features, [range(200)], artists=np.arange(300))
    blend, sound = (METHODS[name].scores(collection, Query([0])) for name in ("blend", "sound"))
    assert np.corrcoef(blend[1:], sound[1:])[0, 1] > 0.999
