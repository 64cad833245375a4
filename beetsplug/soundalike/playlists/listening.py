"""Find the tracks that listens stand for, and judge how much a run tells."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from ..names import name_key, plain, song_key
from .history import Listen
from .matching import Known

RUN_WEIGHT = 0.5  # A run is less deliberate than a playlist.
ALBUM_WEIGHT = 0.1


class ListenMatcher:
    def __init__(self, tracks: Sequence[Known]) -> None:
        self._by_artist = defaultdict(list)
        for track in tracks:
            self._by_artist[name_key(track.artist)].append(track)
        self._songs = cache(self._songs_of)
        self._find = cache(self._best)

    def match(self, listen: Listen) -> Known | None:
        return self._find(listen.artist, listen.title, listen.album)

    def _songs_of(self, artist: str) -> dict[str, list[Known]]:
        songs = defaultdict(list)
        for track in self._by_artist.get(artist, []) if artist else []:
            songs[song_key(track.title) or plain(track.title)].append(track)
        return songs

    def _best(self, artist: str, title: str, album: str) -> Known | None:
        versions = self._songs(name_key(artist)).get(song_key(title) or plain(title), [])
        on_album = [track for track in versions if plain(track.album) == plain(album)]
        if not song_key(title) and len(on_album or versions) > 1:
            return None  # Several pieces named "Allegro" are not versions of one.
        return max(on_album or versions, key=lambda t: plain(t.title) == plain(title), default=None)


def run_weight(tracks: Sequence[Known]) -> float:
    """Playing an album through shows its running order, not what the listener pairs."""
    straight = [
        bool(a.album) and a.album == b.album and b.number - a.number in {0, 1, 1 - a.number}
        for a, b in pairwise(tracks)
    ]
    chosen = 1 - sum(straight) / max(len(straight), 1)
    return round(RUN_WEIGHT * max(chosen, ALBUM_WEIGHT), 3)
