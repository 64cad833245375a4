"""Which item a server's song is."""

import random

import pytest

from beetsplug.soundalike.store.songs import Local
from beetsplug.soundalike.subsonic.listing import Song
from beetsplug.soundalike.subsonic.matching import Matcher

ITEM = Local(1, 0, "Intro", "Björk", "Post", 1, 1, 60, "", 1, 1000, "Björk/Post/01.flac")
OTHER = {"title": "Other", "artist": "Other", "album": "Other", "duration": 60}
SAME = {"title": "Intro", "artist": "Björk", "album": "Post", "duration": 60}


def matched(items, **song):
    found = Matcher(items).match(Song("x", **song))
    return found and found[0].id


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
    matcher = Matcher(known)
    for item in items:
        path = f"{item.artist}/{item.album}/{item.title}.flac"
        song = Song("x", item.title, item.artist, item.album, item.number, 1, 60, item.size, path)
        found = matcher.match(song)
        assert (found and found[0]) == (item if item in known else None)
