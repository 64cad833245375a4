"""Find the track that an artist and a title name, for listens and playlists' labels alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from ..names.artists import aliases, line_up, name_key, sort_aliases
from ..names.spelling import compact
from ..names.titles import DASH, parse_title

LENGTH_TOLERANCE = 3
# Players misjudge lengths, but one that is off by more than this share is another recording's.
OTHER_RECORDING = 0.1
OTHER_SEPARATOR = re.compile(r"[-\u2010-\u2015:/|~]|\s")


class Known(NamedTuple):
    """A track of the library."""

    id: int
    path: str
    artist: str = ""
    title: str = ""
    seconds: float = 0
    album: str = ""
    number: int = 0
    recording_id: str = ""
    other_names: tuple[str, ...] = ()
    """Each of its artists, and how the release credits them."""
    sort_names: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.artist} - {self.title}"

    def is_by(self, artist: str) -> bool:
        return not aliases(artist).isdisjoint(self.artist_keys())

    def artist_keys(self) -> frozenset[str]:
        return _artist_keys(self.artist, self.other_names, self.sort_names)

    def lasts(self, seconds: float, *, share: float = 0) -> bool:
        return abs(self.seconds - seconds) < LENGTH_TOLERANCE + share * seconds


class Lookup:
    """Titles are taken apart only for the artists that are asked for."""

    def __init__(self, tracks: Sequence[Known]) -> None:
        self._tracks = tracks
        self._songs_of = cache(self._read_songs)

    def listened(self, artist: str, title: str, album: str, recording_id: str) -> Known | None:
        """Any version of the song will do, and the closest is taken."""
        recorded = self._by_recording.get(recording_id, [])
        wanted = parse_title(title)
        tracks = _narrowed(
            recorded or self._versions(artist, title),
            lambda track: bool(album) and compact(track.album) == compact(album),
            lambda track: wanted.is_same_performance(parse_title(track.title)),
        )
        tracks = _closest(tracks, artist, title)
        # Several pieces named "Allegro" are not versions of one.
        is_clear = recorded or _is_one_recording(tracks) or _is_one_song(tracks)
        return tracks[0] if tracks and is_clear else None

    def labelled(
        self, label: str, seconds: float | None, among: Collection[Known] = ()
    ) -> Known | None:
        """A playlist's entry is one recording, so no other performance or length will do."""
        for artist, title in _readings(label):
            wanted = parse_title(title)
            tracks = [
                track
                for track in self._versions(artist, title)
                if wanted.is_same_performance(parse_title(track.title))
                and (not among or track in among)
            ]
            if seconds:
                share = 0 if wanted.is_common else OTHER_RECORDING
                tracks = [track for track in tracks if track.lasts(seconds, share=share)]
                tracks = [track for track in tracks if track.lasts(seconds)] or tracks
            if _is_one_recording(tracks := _closest(tracks, artist, title)):
                return tracks[0]
        return None

    def _versions(self, artist: str, title: str) -> list[Known]:
        wanted = parse_title(title)
        indexes = map(self._songs_of, aliases(artist))
        named = {t for songs in indexes for key in wanted.spellings() for t in songs.get(key, [])}
        return [track for track in sorted(named) if wanted.may_be(parse_title(track.title))]

    def _read_songs(self, artist_key: str) -> dict[str, list[Known]]:
        songs = defaultdict(list)
        for track in self._by_artist.get(artist_key, []):
            for key in parse_title(track.title).spellings():
                songs[key].append(track)
        return songs

    @cached_property
    def _by_artist(self) -> dict[str, list[Known]]:
        index = defaultdict(list)
        for track in self._tracks:
            for key in track.artist_keys():
                index[key].append(track)
        return index

    @cached_property
    def _by_recording(self) -> dict[str, list[Known]]:
        index = defaultdict(list)
        for track in self._tracks:
            if track.recording_id:
                index[track.recording_id].append(track)
        return index


@lru_cache(maxsize=4096)
def _artist_keys(
    artist: str, other_names: tuple[str, ...], sort_names: tuple[str, ...]
) -> frozenset[str]:
    return aliases(artist).union(*map(aliases, other_names), *map(sort_aliases, sort_names))


def _readings(label: str) -> Iterator[tuple[str, str]]:
    """Yield each artist and title that a label may give. iTunes puts the title first."""
    gaps = list(DASH.finditer(label)) or list(OTHER_SEPARATOR.finditer(label[:200]))
    halves = [(label[: gap.start()], label[gap.end() :]) for gap in gaps[:20]]
    yield from halves
    yield from ((artist, title) for title, artist in halves)


def _narrowed(tracks: list[Known], *preferences: Callable[[Known], bool]) -> list[Known]:
    """Apply each preference in turn, unless no track meets it."""
    for preference in preferences:
        tracks = list(filter(preference, tracks)) or tracks
    return tracks


def _closest(tracks: list[Known], artist: str, title: str) -> list[Known]:
    return _narrowed(
        tracks,
        lambda track: compact(track.title) == compact(title),
        lambda track: parse_title(track.title).song == parse_title(title).song,
        lambda track: line_up(track.artist) == line_up(artist),
        lambda track: name_key(track.artist) == name_key(artist),
    )


def _is_one_song(tracks: list[Known]) -> bool:
    titles = [parse_title(track.title) for track in tracks]
    return all(a.is_surely(b) for a in titles for b in titles)


def _is_one_recording(tracks: list[Known]) -> bool:
    """As on an album and a "Best Of". Without MusicBrainz ids, title and length tell."""
    ids = {track.recording_id for track in tracks}
    if len(tracks) == 1 or (len(ids) == 1 and all(ids)):
        return True
    same_length = all(track.lasts(tracks[0].seconds) for track in tracks)
    return bool(tracks) and len(ids - {""}) < 2 and same_length and _is_one_song(tracks)
