"""The model, the methods and the filters, on arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from beetsplug.soundalike import model
from beetsplug.soundalike.names import name_key, song_key
from beetsplug.soundalike.recommend import evaluation, methods
from beetsplug.soundalike.recommend.choice import choose
from beetsplug.soundalike.recommend.methods import COMBINERS, METHODS
from beetsplug.soundalike.recommend.rules import Rules
from beetsplug.soundalike.recommend.tracks import Track

SEEDS = st.integers(0, 2**32 - 1)


def fitted(features, halves):
    return model.place(model.fit(features, halves), features, halves)


def random_model(seed, tracks, width=12, scale=1):
    rng = np.random.default_rng(seed)
    return fitted(
        scale * rng.normal(size=(tracks, width)), scale * rng.normal(size=(tracks, 2, width))
    )


def chosen(tracks, seed=0, **rules):
    """Choose for the first track, where the others rank in their order."""
    vectors = np.random.default_rng(seed).normal(size=(len(tracks), 50)) / 7
    similarity = np.linspace(1, 0, len(tracks))
    return choose(
        similarity,
        vectors,
        lambda rows: [tracks[r] for r in rows],
        seeds=tracks[:1],
        rules=Rules(**rules),
    )


@pytest.mark.parametrize("method", METHODS)
@given(
    seed=SEEDS,
    tracks=st.integers(1, 30),
    width=st.integers(1, 40),
    scale=st.sampled_from([0, 1, 1e3]),
    combine=st.sampled_from(list(COMBINERS)),
)
def test_every_method_scores_any_small_library(method, seed, tracks, width, scale, combine):
    library = random_model(seed, tracks, width, scale)
    scores = METHODS[method].scores(library, range(0, tracks, 3), [tracks - 1], combine)
    assert scores.shape == (tracks,)
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("combine", ["min", "median", "mean"])
def test_content_is_logans_combination_of_standardised_distances(combine, monkeypatch):
    monkeypatch.setattr(methods, "BLOCK_VALUES", 35)  # Several blocks must join up.
    rng = np.random.default_rng(0)
    features = rng.normal(size=(40, 8)) * 10.0 ** np.arange(8)
    distances = cdist(features[:5], features, "seuclidean", V=features.var(axis=0))
    scores = METHODS["content"].scores(
        fitted(features, rng.normal(size=(40, 2, 3))), range(5), combine=combine
    )
    np.testing.assert_allclose(
        (1 - scores[5:]) * 4, getattr(np, combine)(distances, axis=0)[5:], rtol=1e-4
    )


def test_the_sound_space_discounts_what_changes_within_a_song():
    rng = np.random.default_rng(0)
    albums = np.arange(200).reshape(20, 10).tolist()
    style = np.repeat(rng.normal(size=(20, 1, 30)), 10, axis=0)
    passing_moods = 2 * rng.normal(size=(200, 2, 5)) @ rng.normal(size=(5, 30))
    halves = style + passing_moods + 0.3 * rng.normal(size=(200, 2, 30))
    library = fitted(halves.mean(axis=1), halves)
    hidden = evaluation.hide_one_each(albums, rng)

    def top_1(method):
        ranks = evaluation.album_ranks(lambda s: METHODS[method].scores(library, s), albums, hidden)
        return np.mean(ranks == 1)

    assert top_1("sound") >= 0.9
    assert top_1("content") < 0.5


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


def test_evaluation_counts_ties_against_a_method():
    albums, hidden = [[0, 1], [2, 3], [4, 5]], np.array([0, 2, 4])
    assert evaluation.album_ranks(lambda _: np.zeros(6), albums, hidden).tolist() == [3, 3, 3]
    assert evaluation.album_ranks(lambda _: -np.arange(6.0), albums, hidden).tolist() == [1, 2, 3]


def test_across_artists_ignores_the_seeds_own_artist():
    groups, artists = np.array([0, 0, 1, 0]), np.array([0, 0, 1, 2])
    precisions = evaluation.across_artists(lambda _: -np.arange(4.0), groups, artists)
    assert precisions == {0: 0.5, 1: 0.5, 3: 1}


@given(
    artists=st.lists(st.integers(0, 14), min_size=1, max_size=200),
    variety=st.floats(0.01, 1),
    shuffle=st.none() | SEEDS,
)
def test_lists_are_ordered_distinct_and_have_eight_artists_in_ten(artists, variety, shuffle):
    tracks = [Track(i, i, 200, artist=f"Band {a}") for i, a in enumerate([0, *sorted(artists)])]
    choices = chosen(tracks, count=30, variety=variety, shuffle_seed=shuffle)
    assert len({c.track.id for c in choices} - {0}) == min(30, len(artists))
    assert [c.score for c in choices] == sorted((c.score for c in choices), reverse=True)
    first = choices[:10]
    assert len({c.track.artist for c in first}) >= min(len(first) - 2, len(set(artists)))


def test_variety_looks_far_down_the_ranking_for_other_artists():
    tracks = [Track(i, i, 200, artist="Prolific" if i < 900 else f"Band {i}") for i in range(999)]
    names = [c.track.artist for c in chosen(tracks, count=40)]
    assert {len(set(names[i : i + 10])) for i in range(31)} == {8}


def test_more_variety_spreads_the_results_in_sound():
    library = random_model(0, 400)
    tracks = [Track(i, i, 200) for i in range(400)]

    def closeness(variety):
        similarity = METHODS["sound"].scores(library, [0])
        choices = choose(
            similarity,
            library["sound"],
            lambda rows: [tracks[r] for r in rows],
            seeds=tracks[:1],
            rules=Rules(variety=variety),
        )
        vectors = library["sound"][[c.track.row for c in choices]]
        return (vectors @ vectors.T).mean()

    assert closeness(0) > closeness(0.5) > closeness(1)


def test_untagged_tracks_have_nothing_in_common():
    for tags in ({}, {"artist": "Various Artists", "title": "Song"}):
        tracks = [Track(i, i, 200, **tags) for i in range(12)]
        assert len(chosen(tracks, same_album=False, per_artist=1)) == 10


@pytest.mark.parametrize(
    "shared", [{"recording_id": "r"}, {"work_id": "w"}, {"artist": "A", "title": "Song"}]
)
def test_one_version_of_a_song_is_suggested(shared):
    tracks = [Track(0, 0, 200), Track(1, 1, 200, **shared), Track(2, 2, 200, **shared)]
    assert [c.track.id for c in chosen(tracks)] == [1]
    assert len(chosen(tracks, versions=True)) == 2


@pytest.mark.parametrize(
    "title",
    [
        "DON\u2019T GO",
        "Don't Go (Live)",
        "Dont Go - 2011 Remaster",
        "Don't Go [Radio Edit] (feat. X)",
        "Dön't Go ft. X",
    ],
)
def test_versions_share_a_song_key(title):
    assert song_key(title) == song_key("Don't Go") != ""


def test_other_songs_do_not():
    titles = [
        "Go",
        "Go (Part 2)",
        "Go - Stop",
        "Live and Go",
        "Go - From Afar: I. Largo",
        "Go - From Afar: II. Largo",
        "Go - Slow (1962)",
        "Go (Part 3, Live)",
        "Go - Again - Live",
        "1979",
        "1999",
        "\u96e8",
        "\u96ea",
        "???",
        "!!!",
    ]
    assert len({song_key(title) for title in titles} - {""}) == len(titles)


@pytest.mark.parametrize(
    "title",
    ["Allegro", "III. Allegro ma non troppo", "Track 01", "track2", "Intro", "[untitled]", ""],
)
def test_common_titles_name_no_song(title):
    assert song_key(title) == ""


def test_guests_and_spelling_do_not_make_another_artist():
    assert name_key("The Sine Waves feat. Fog") == name_key("sine waves")
