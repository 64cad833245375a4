"""Which item a server's song is."""

import random

import pytest

from beetsplug.soundalike.store.songs import Local
from beetsplug.soundalike.subsonic.listing import Song
from beetsplug.soundalike.subsonic.matching import matches

ITEM = Local(1, 0, "Intro", "Björk", "Post", 1, 1, 60, "", 1, 1000, "Björk/Post/01.flac")
OTHER = {"title": "Other", "artist": "Other", "album": "Other", "duration": 60}
SAME = {"title": "Intro", "artist": "Björk", "album": "Post", "duration": 60}


def matched(items, **song):
    return next((item.id for _, item, _ in matches(items, [Song("x", **song)])), None)


@pytest.mark.parametrize(
    ("song", "expected"),
    [
        (OTHER | {"path": "/music/Bjo\u0308rk/Post/01.flac"}, 1),
        (OTHER | {"path": "Post\\01.flac"}, 1),
        (OTHER | {"path": "Muse/Post/01.flac"}, None),
        (OTHER | {"path": "Post/01.flac", "duration": 200}, None),
        (SAME | {"artist": "BJORK", "size": 5}, 1),
        (SAME | {"artist": "Björk • Tricky", "size": 1000, "duration": 90}, 1),
        (SAME | {"track": 7}, None),
        (SAME | {"duration": 70}, None),
        (SAME | {"album": "Live"}, None),
        (OTHER | {"size": 1000}, None),
        (OTHER | {"size": 1000, "title": "Intro", "path": "a/b.flac"}, None),
        (OTHER | {"size": 1000, "title": "Intro"}, None),
        (OTHER | {"music_brainz_id": "abc"}, 1),
    ],
)
def test_evidence(song, expected):
    assert matched([ITEM._replace(recording_id="abc")], **song) == expected


def test_an_untagged_file_is_known_by_its_name_and_size():
    bare = ITEM._replace(title="", artist="", album="")
    song = {"title": "01", "artist": "[Unknown Artist]", "path": "x/y/01.flac", "size": 1000}
    assert matched([bare], **song) == 1
    assert matched([bare, bare._replace(id=2, analysis_id=2)], **song) is None
    assert matched([bare, bare._replace(id=2)], **song) == 1


def test_tags_that_several_songs_share_are_no_evidence():
    songs = [Song("same", **SAME, size=1000), Song("mistagged", **SAME, size=1200)]
    assert [song.id for song, _, _ in matches([ITEM], songs)] == ["same"]


@pytest.mark.parametrize("seed", range(5))
def test_alike_tracks_are_never_confused(seed):
    """Few titles and sizes, made-up paths, and a server that has songs which beets lacks."""
    rng = random.Random(seed)
    items = [
        ITEM._replace(
            id=i,
            analysis_id=i,
            title=rng.choice(["Intro", "Allegro", "Track 1"]),
            artist=f"Artist {i // 30}",
            album=f"Album {i // 10}",
            number=i % 10 + 1,
            size=rng.choice([1000, 2000]),
            path=f"{i}.flac",
        )
        for i in range(1, 300)
    ]
    known = rng.sample(items, 200)
    songs = [
        Song(str(i.id), i.title, i.artist, i.album, i.number, 1, 60, i.size, f"{i.album}/{i.title}")
        for i in items
    ]
    found = {int(song.id): item.id for song, item, _ in matches(known, songs)}
    assert found == {item.id: item.id for item in known}
