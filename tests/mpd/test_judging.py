"""Which song is which track, and what counts as a play."""

import pytest

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.mpd.listens import Listens
from beetsplug.soundalike.mpd.pairing import Pairing
from beetsplug.soundalike.mpd.state import Player, Song
from beetsplug.soundalike.track import Track


def tracks_at(*paths):
    return [Track(i, path=path, title="Song", length=100) for i, path in enumerate(paths)]


def test_another_machine_may_name_the_folder_otherwise():
    tracks = tracks_at("/nas/a/1.mp3", "/nas/b/é.mp3", "/nas/b/3.mp3", "/nas/b/4.mp3")
    songs = [
        Song("shared/a/1.mp3", 101, "SONG!"),
        Song("shared/b/e\N{COMBINING ACUTE ACCENT}.mp3", 100),
        Song("shared/b/3.mp3", 100, "Another"),
        Song("shared/b/4.mp3", 160, "Song"),
        Song("podcasts/a/1.mp3", 100),
    ]
    assert Pairing(songs, tracks).uris == {0: songs[0].uri, 1: songs[1].uri}


def test_one_coincidence_is_no_root():
    songs = [Song(f"x/{n}.mp3", 100 + 20 * n) for n in range(5)]
    with pytest.raises(SoundalikeError, match="none of the library's folders"):
        Pairing(songs, tracks_at(*(f"/music/a/{n}.mp3" for n in range(5))))


def test_it_does_not_guess_between_two_roots():
    with pytest.raises(SoundalikeError, match="several"):
        Pairing([Song("1.mp3", 100)], tracks_at("/music/a/1.mp3", "/music/b/1.mp3"))


def at(position, elapsed, **more):
    return Player("ab", position, "play", elapsed, 100)._replace(**more)


@pytest.mark.parametrize(
    ("looks", "events"),
    [
        ([at(0, 0), at(0, 50), at(0, 99), at(1, 0)], ["played"]),
        ([at(0, 0), at(0, 49), at(1, 0)], ["skipped"]),
        ([at(0, 0), at(1, 2, seen_at=102)], ["played"]),
        ([at(0, 0, state="pause"), at(1, 2, seen_at=102)], ["skipped"]),
        ([at(0, 0), at(0, 60), at(0, 40), at(0, 60)], ["played"]),
        ([at(0, 0), at(0, 99), at(0, 0), at(0, 99)], ["played", "played"]),
        ([at(0, 60), at(0, 99), at(1, 0)], []),
        ([at(0, 0), at(0, 60), None, at(0, 0), at(0, 60)], ["played"]),
        ([at(0, 10), None, at(1, 0)], []),
        ([at(0, 10), at(0, 0, state="stop")], []),
        ([at(0, 10), at(0, 0, queue="c")], []),
        ([at(0, 0), at(1, 0, has_error=True)], []),
    ],
)
def test_plays_and_skips(looks, events):
    """None is a lost connection."""
    listens, found = Listens(), []
    for look in looks:
        found += listens.since_last_look(look) if look else listens.note_gap() or []
    assert found == [("a", event) for event in events]


def test_a_stream_is_not_followed():
    assert at(0, 0).wants_more
    assert not at(0, 0, queue=["http://radio.invalid/live"]).wants_more
