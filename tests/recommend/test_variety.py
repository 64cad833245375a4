"""The default filters, on arrays and names."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.names import name_key
from beetsplug.soundalike.names.artists import Roster
from beetsplug.soundalike.recommend.choice import choose
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.rules import Rules
from beetsplug.soundalike.recommend.tracks import Track
from beetsplug.soundalike.recommend.versions import Songs

from support.arrays import SEEDS, collection_of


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
    collection = collection_of(np.random.default_rng(0).normal(size=(400, 12)))
    library = collection.model
    tracks = [Track(i, i, 200) for i in range(400)]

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
        tracks = [Track(i, i, 200, **tags) for i in range(12)]
        assert len(chosen(tracks, same_album=False, per_artist=1)) == 10


@pytest.mark.parametrize(
    "shared", [{"recording_id": "r"}, {"work_id": "w"}, {"artist": "A", "title": "Song"}]
)
def test_one_version_of_a_song_is_suggested(shared):
    tracks = [Track(0, 0, 200), Track(1, 1, 200, **shared), Track(2, 2, 200, **shared)]
    assert [c.track.id for c in chosen(tracks)] == [1]
    assert len(chosen(tracks, versions=True)) == 2


def are_versions(one, other, **other_tags):
    first = Track(1, 1, 200, artist="A", title=one, album="LP", position=1, composers="Ada Roe")
    second = first._replace(**{"id": 2, "row": 2, "title": other, "album": "EP", **other_tags})
    return second in Songs([first])


@pytest.mark.parametrize(
    "title",
    [
        "DON\u2019T GO",
        "Don't Go (Live)",
        "Dont Go - 2011 Remaster",
        "Don't Go [Radio Edit] (feat. X)",
        "Dön't Go ft. X",
        "Don't Go (En Directo)",
        *("Don't Go (Live, Leeds)", "Don't Go (Leeds, Live)", "Don't Go (12/31/77 Live)"),
        *("Don't Go (Zed, the Elder Remix)", "Don't Go (Re-record)", "Don't Go (Piano Version)"),
        "Don't Go - Versão Acústica",
        "Don't Go\uff08ライブ\uff09",
        "Don't Go【现场版】",
        "Don't Go -off vocal-",
        "Don't Go \uff5eRemix\uff5e",
        "Don't Go (라이브)",
        "Don't Go (концертная версия)",
        "Don't Go {Slowed + Reverb}",
        "Don't Go (Live at the Mill, Leeds)",
        "Don't Go - Live, Leeds, 1981",
        "Don't Go (Live (Leeds))",
        "Don't Go - Zed, Zoe & Zak Club Mix",
        'Don\'t Go - From "Stay, Please"/Soundtrack Version',
        "Don't Go (From the Vault) [Mono]",
    ],
)
def test_versions_are_one_song(title):
    assert are_versions("Don't Go", title)


def test_other_songs_are_not():
    titles = [
        "Go",
        "Go (Part 2)",
        "Go - Stop",
        "Go - Take Me Home",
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
        *("Fugue in F minor", "Fugue in F# minor", "Rag in B", "Rag in B♭", "Rag in B♯"),
        *('Chase (From "Red")', 'Chase - From "Blue"', "Chase (from Green)"),
        *("Tides (Ebb, Live)", "Tides (Flood, Live)", "Tides (Live, Neap)"),
        *("Study 1.12", "Study 11.2", "9 Ft. Tall", "9 Ft. Under", "Hi-Fi-Go", "Hi-Lo-Go"),
    ]
    for one in titles:
        assert [other for other in titles if are_versions(one, other)] == [one]


def test_other_tags_tell_pieces_of_one_name_apart():
    assert are_versions("Hymn", "Hymn", composers="Roe, A.", album="LP")
    assert are_versions('Finale (From "Red")', 'Finale (From "Red") [Live]')
    assert are_versions("Serenade", "Serenade (Live)")
    assert are_versions("Tides (Ebb)", "Tides (Ebb, Live)")
    assert not are_versions("Tides", "Tides (Part 2, Live)")
    assert not are_versions("Hymn", "Hymn", composers="Bo Senn")
    assert not are_versions("Hymn", "Hymn", album="LP", position=7)


@pytest.mark.parametrize(
    "title",
    [
        *("Allegro", "III. Allegro ma non troppo", "Track 01", "track2", "Intro", "[untitled]", ""),
        *(
            "Sanctus",
            "Étude",
            "Piste 12",
            "Skladba 03",
            "トラック 4",
            "End Credits",
            "Sans titre 2",
            "(Live)",
        ),
    ],
)
def test_common_titles_name_no_song(title):
    assert not are_versions(title, title)


def test_guests_and_spelling_do_not_make_another_artist():
    assert name_key("The Sine Waves feat. Fog") == name_key("sine waves")


LIBRARY = ["Ash", "Oak", "Mona Lind", "Ash, Elm & Yew", "Ash, Elm and Yew", "Ivo Katz & Pia Holm"]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["Ash, Elm & Yew"], "Ash, Elm & Yew"),
        (["Ash, Elm & Yew (feat. Oak)"], "Ash, Elm & Yew|Oak"),
        (["Ash, Elm & Yew & Zed", (), "Ash, Elm & Yew"], "Ash, Elm & Yew|Zed"),
        (["Ash & Oak"], "Ash|Oak"),
        (["Ash & Oak", (), "Ash & Oak"], "Ash & Oak"),
        (["Ash & Oak", ("Ash & Oak",)], "Ash & Oak"),
        (["Zed & Mona Lind"], "Zed|Mona Lind"),
        (["Ivo Katz, Zed"], "Ivo Katz|Zed"),
        (["Mona Lind & the Larks"], "Mona Lind & the Larks"),
        (["Mona Lind and Her Band", (), "Mona Lind"], "Mona Lind"),
        (["Grey Coast, Old Town"], "Grey Coast, Old Town"),
        (["Zed + Zoe", (), "Zoe"], "Zed|Zoe"),
        (["Zedd & Zoe", (), "Zed"], "Zedd & Zoe"),
        (["Zed x Zoe; Zia vs. Zak"], "Zed|Zoe|Zia|Zak"),
        (["Agent X Trio"], "Agent X Trio"),
        (["Zed meets Zoe", ("Zed", "Zoe")], "Zed|Zoe"),
        (["Renamed", ("Zed", "Zoe")], "Renamed"),
        ([""], ""),
    ],
)
def test_the_artists_of_a_credit(tags, expected):
    assert "|".join(Roster(lambda: [*LIBRARY, tags[0]]).artists(*tags)) == expected


@pytest.mark.parametrize("variety", [0, 0.3])
def test_an_artist_counts_on_each_collaboration_and_under_each_name(variety):
    tracks = [Track(i, i, 200, artists=(f"Host {i}", "Guest")) for i in range(5)]
    tracks += [Track(i, i, 200, artist=f"Alias {i}", artist_ids=("id",)) for i in range(5, 9)]
    assert len(chosen(tracks, per_artist=1, variety=variety)) == 2


@given(albums=st.lists(st.integers(0, 9), min_size=1, max_size=80))
def test_an_album_fills_three_places_in_ten_unless_nothing_else_is_left(albums):
    tracks = [
        Track(i, i, 200, artist=f"Band {i}", album=f"Hits {a} (CD {i % 2})", album_artist="VA")
        for i, a in enumerate([0, *sorted(albums)])
    ]
    listed = [sorted(albums)[choice.track.id - 1] for choice in chosen(tracks, count=99)]
    assert len(listed) == len(albums)
    for place, album in enumerate(listed):
        recent = listed[max(place - 9, 0) : place]
        assert recent.count(album) < 3 or all(recent.count(a) >= 3 for a in listed[place:])
