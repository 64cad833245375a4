"""The default filters, on arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.rules import Rules
from beetsplug.soundalike.recommend.selection import choose
from beetsplug.soundalike.track import SEPARATOR

from support.arrays import SEEDS, collection_of, track_at


def chosen(tracks, scores=None, **rules):
    """Choose for the first track, where the others rank in their order. All are good matches."""
    scores = np.linspace(1, 0.99, len(tracks)) if scores is None else scores
    similarity = np.append(scores, np.zeros(2 * len(tracks)))
    return choose(
        similarity,
        np.zeros((len(similarity), 1)),
        lambda rows: [tracks[r] for r in rows],
        rows=np.arange(len(tracks)),
        seeds=tracks[:1],
        rules=Rules(**rules),
    )


@given(
    artists=st.lists(st.integers(0, 14), min_size=1, max_size=200),
    variety=st.floats(0.01, 1),
    shuffle=st.none() | SEEDS,
)
def test_lists_are_ordered_distinct_and_have_eight_artists_in_ten(artists, variety, shuffle):
    tracks = [track_at(i, artist=f"Band {a}") for i, a in enumerate([0, *sorted(artists)])]
    choices = chosen(tracks, count=30, variety=variety, shuffle_seed=shuffle)
    assert len({c.track.id for c in choices} - {0}) == min(30, len(artists))
    assert [c.score for c in choices] == sorted((c.score for c in choices), reverse=True)
    first = choices[:10]
    assert len({c.track.artist for c in first}) >= min(len(first) - 2, len(set(artists)))


def test_variety_looks_far_down_the_ranking_for_other_artists():
    tracks = [track_at(i, artist="Prolific" if i < 900 else f"Band {i}") for i in range(999)]
    names = [c.track.artist for c in chosen(tracks, count=40)]
    assert {len(set(names[i : i + 10])) for i in range(31)} == {8}


def test_the_rule_for_artists_gives_way_before_a_poor_match_is_taken():
    tracks = [track_at(i, artist="AB"[i // 9] if i < 12 else f"Band {i}") for i in range(30)]
    scores = np.where(np.arange(30) < 12, np.linspace(1, 0.9, 30), 0.3)
    names = [choice.track.artist for choice in chosen(tracks, scores, count=12)]
    assert (names[:2], set(names[:11]), names[11]) == (["A", "B"], {"A", "B"}, "Band 12")


def test_more_variety_spreads_the_results_in_sound():
    collection = collection_of(np.random.default_rng(0).normal(size=(400, 12)))
    library = collection.model
    tracks = [track_at(i) for i in range(400)]

    def closeness(variety):
        similarity = METHODS["sound"].scores(collection, Query([0]))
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
        tracks = [track_at(i, **tags) for i in range(12)]
        assert len(chosen(tracks, same_album=False, per_artist=1)) == 10


@pytest.mark.parametrize(
    "shared", [{"recording_id": "r"}, {"work_id": "w"}, {"artist": "A", "title": "Song"}]
)
def test_one_version_of_a_song_is_suggested(shared):
    tracks = [track_at(0), track_at(1, **shared), track_at(2, **shared)]
    assert [c.track.id for c in chosen(tracks)] == [1]
    assert len(chosen(tracks, versions=True)) == 2


@pytest.mark.parametrize("variety", [0, 0.3])
def test_an_artist_counts_on_each_collaboration_and_under_each_name(variety):
    tracks = [track_at(i, listed_artists=f"Host {i}{SEPARATOR}Guest") for i in range(5)]
    tracks += [track_at(i, artist=f"Alias {i}", artist_ids="id") for i in range(5, 9)]
    assert len(chosen(tracks, per_artist=1, variety=variety)) == 2


@given(albums=st.lists(st.integers(0, 9), min_size=1, max_size=80))
def test_an_album_fills_three_places_in_ten_unless_nothing_else_is_left(albums):
    tracks = [
        track_at(i, artist=f"Band {i}", album=f"Hits {a} (CD {i % 2})", album_owner="VA")
        for i, a in enumerate([0, *sorted(albums)])
    ]
    listed = [sorted(albums)[choice.track.id - 1] for choice in chosen(tracks, count=99)]
    assert len(listed) == len(albums)
    for place, album in enumerate(listed):
        recent = listed[max(place - 9, 0) : place]
        assert recent.count(album) < 3 or all(recent.count(a) >= 3 for a in listed[place:])
