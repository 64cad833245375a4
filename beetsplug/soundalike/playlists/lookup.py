"""Find the track that an artist and a title name, for listens and playlists' labels alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, lru_cache

from ..names.artists import Roster, aliases, line_up, name_key, sort_aliases
from ..names.spelling import compact
from ..names.titles import DASH, parse_title
from ..store import tracks as stored
from ..store.database import Database
from ..track import Track, values_of

LENGTH_TOLERANCE = 3
# Players misjudge lengths, but one that is off by more than this share is another recording's.
OTHER_RECORDING = 0.1
OTHER_SEPARATOR = re.compile(r"[-\u2010-\u2015:/|~]|\s")


class Lookup:
    """Tracks are read, and their titles taken apart, only for the artists that are asked for."""

    def __init__(self, db: Database, roster: Roster) -> None:
        self._db, self._roster = db, roster
        self._songs_of = cache(self._read_songs)

    def listened(self, artist: str, title: str, album: str, recording_id: str) -> Track | None:
        """Any version of the song will do, and the closest is taken."""
        recorded = self._tracks(self._by_recording.get(recording_id, [])) if recording_id else []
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
        self, label: str, seconds: float | None, among: Collection[int] = ()
    ) -> Track | None:
        """A playlist's entry is one recording, so no other performance or length will do."""
        for artist, title in _readings(label):
            wanted = parse_title(title)
            tracks = [
                track
                for track in self._versions(artist, title)
                if wanted.is_same_performance(parse_title(track.title))
                and (not among or track.id in among)
            ]
            if seconds:
                share = 0 if wanted.is_common else OTHER_RECORDING
                tracks = [track for track in tracks if lasts(track, seconds, share=share)]
                tracks = [track for track in tracks if lasts(track, seconds)] or tracks
            if _is_one_recording(tracks := _closest(tracks, artist, title)):
                return tracks[0]
        return None

    def _versions(self, artist: str, title: str) -> list[Track]:
        wanted = parse_title(title)
        indexes = map(self._songs_of, aliases(artist))
        keys = wanted.spellings()
        named = {t.id: t for songs in indexes for key in keys for t in songs.get(key, [])}
        return [t for _, t in sorted(named.items()) if wanted.may_be(parse_title(t.title))]

    def _tracks(self, ids: list[int]) -> list[Track]:
        return list(stored.by_id(self._db, ids, self._roster).values()) if ids else []

    def _read_songs(self, artist_key: str) -> dict[str, list[Track]]:
        songs = defaultdict(list)
        for track in self._tracks(self._by_artist.get(artist_key, [])):
            for key in parse_title(track.title).spellings():
                songs[key].append(track)
        return songs

    @cached_property
    def _by_artist(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = defaultdict(list)
        fields = *stored.CREDIT, "credited_names", "sort_names"
        for credit, ids in stored.alike(self._db, self._roster, *fields):
            for key in known_as(credit):
                index[key] += ids
        return index

    @cached_property
    def _by_recording(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for item_id, recording_id in stored.texts(self._db, "mb_trackid").items():
            index[recording_id].append(item_id)
        return index


def known_as(track: Track) -> frozenset[str]:
    """Loose keys for every name under which a playlist or a listen may give the track's artists."""
    names = track.artist, *track.artists(), *values_of(track.credited_names)
    return _keys(names, track.sort_names)


def is_by(track: Track, artist: str) -> bool:
    return not aliases(artist).isdisjoint(known_as(track))


def lasts(track: Track, seconds: float, *, share: float = 0) -> bool:
    return abs(track.length - seconds) < LENGTH_TOLERANCE + share * seconds


@lru_cache(maxsize=4096)
def _keys(names: tuple[str, ...], sort_names: str) -> frozenset[str]:
    return frozenset().union(*map(aliases, names), *map(sort_aliases, values_of(sort_names)))


def _readings(label: str) -> Iterator[tuple[str, str]]:
    """Yield each artist and title that a label may give. iTunes puts the title first."""
    gaps = list(DASH.finditer(label)) or list(OTHER_SEPARATOR.finditer(label[:200]))
    halves = [(label[: gap.start()], label[gap.end() :]) for gap in gaps[:20]]
    yield from halves
    yield from ((artist, title) for title, artist in halves)


def _narrowed(tracks: list[Track], *preferences: Callable[[Track], bool]) -> list[Track]:
    """Apply each preference in turn, unless no track meets it."""
    for preference in preferences:
        tracks = list(filter(preference, tracks)) or tracks
    return tracks


def _closest(tracks: list[Track], artist: str, title: str) -> list[Track]:
    return _narrowed(
        tracks,
        lambda track: compact(track.title) == compact(title),
        lambda track: parse_title(track.title).song == parse_title(title).song,
        lambda track: line_up(track.artist) == line_up(artist),
        lambda track: name_key(track.artist) == name_key(artist),
    )


def _is_one_song(tracks: list[Track]) -> bool:
    titles = [parse_title(track.title) for track in tracks]
    return all(a.is_surely(b) for a in titles for b in titles)


def _is_one_recording(tracks: list[Track]) -> bool:
    """As on an album and a "Best Of". Without MusicBrainz ids, title and length tell."""
    ids = {track.recording_id for track in tracks}
    if len(tracks) == 1 or (len(ids) == 1 and all(ids)):
        return True
    same_length = all(lasts(track, tracks[0].length) for track in tracks)
    return bool(tracks) and len(ids - {""}) < 2 and same_length and _is_one_song(tracks)
