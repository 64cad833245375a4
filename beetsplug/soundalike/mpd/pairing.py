"""Which of MPD's songs is which of beets' tracks.

MPD does not say where its root is, and it may be on another machine. So files of one name and
length vote on which folder of MPD's is which of beets', and only paths under that one pair up.
"""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import SoundalikeError
from ..track import Track
from .state import Song

VOTERS = 200
SLACK_SECONDS, SLACK_SHARE = 2, 0.02  # Programs estimate the length of an MP3 differently.
LEAST_SHARE = 0.5
NO_ROOT = "MPD has none of the library's folders: check its music_directory, and run `mpc update`"


class Root(NamedTuple):
    """One folder, as MPD and as beets name it. Each name is empty or ends with a slash."""

    in_mpd: str
    in_beets: str


class Pairing:
    def __init__(self, songs: Sequence[Song], tracks: Sequence[Track]) -> None:
        by_path = {_composed(track.path.replace(os.sep, "/")): track for track in tracks}
        self.root = in_mpd, in_beets = _elect(songs, by_path)
        inside = [(uri, song) for song in songs if (uri := _composed(song.uri)).startswith(in_mpd)]
        self.tracks: dict[str, Track] = {}
        """By URI."""
        for uri, song in inside:
            track = by_path.get(in_beets + uri.removeprefix(in_mpd))
            if track and _agree(song, track):
                self.tracks[song.uri] = track
        # Two unrelated folders may well share an "01 Intro.mp3".
        possible = min(len(inside), sum(path.startswith(in_beets) for path in by_path))
        if len(self.tracks) < LEAST_SHARE * possible:
            raise SoundalikeError(NO_ROOT)
        self.uris = {track.id: uri for uri, track in self.tracks.items()}

    def ids(self, uris: Iterable[str]) -> list[int]:
        """Those that beets lacks are left out."""
        return [self.tracks[uri].id for uri in uris if uri in self.tracks]


def _elect(songs: Sequence[Song], by_path: dict[str, Track]) -> Root:
    by_name = defaultdict(list)
    for path in by_path:
        by_name[_name(path)].append(path)
    voters = [song for song in songs if _name(song.uri) in by_name]
    votes: Counter[Root] = Counter()
    for song in voters[:: len(voters) // VOTERS + 1]:
        for path in by_name[_name(song.uri)]:
            if _agree(song, track := by_path[path]):
                same_artist = _letters(song.artist) == _letters(track.artist)
                votes[_root_of(_composed(song.uri), path)] += 1 + same_artist
    if not votes:
        raise SoundalikeError(NO_ROOT)
    most = max(votes.values())
    best, *rivals = sorted(root for root, count in votes.items() if count == most)
    if any(rival.in_mpd == best.in_mpd for rival in rivals):
        raise SoundalikeError(
            "MPD's songs fit several of the library's folders: give it a music_directory above them"
        )
    return best


def _root_of(uri: str, path: str) -> Root:
    """What is left of the two without the ending that they share."""
    theirs, ours = uri.split("/"), path.split("/")
    while theirs and ours and theirs[-1] == ours[-1]:
        del theirs[-1], ours[-1]
    return Root(*("".join(f"{part}/" for part in parts) for parts in (theirs, ours)))


def _agree(song: Song, track: Track) -> bool:
    """What only one of them knows is no objection."""
    slack = max(SLACK_SECONDS, SLACK_SHARE * track.length)
    if song.seconds and track.length and abs(song.seconds - track.length) > slack:
        return False
    if song.title == track.title or not (song.title and track.title):
        return True
    return _letters(song.title) == _letters(track.title)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _composed(text).casefold()))


def _name(path: str) -> str:
    return _composed(path.rpartition("/")[2])


def _composed(text: str) -> str:
    """macOS spells accents apart, and other systems do not."""
    return unicodedata.normalize("NFC", text)
