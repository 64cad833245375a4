"""Tell whether a track is a song that a list already has."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from ..audio.fingerprint import COPY_DIFFERENCE, difference
from ..names import plain
from ..names.titles import parse_title
from ..track import Track

COPY_SECONDS = 5


class Songs:
    """Holds every version of the tracks that are added: by audio, MusicBrainz id or name."""

    def __init__(self, tracks: Iterable[Track] = ()) -> None:
        self._ids: set[Hashable] = set()
        # Taking a title apart is slow, so it waits until a track by that artist is asked about.
        self._unread: dict[str, list[Track]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Track]] = defaultdict(list)
        self._by_length: dict[float, list[Track]] = defaultdict(list)
        for track in tracks:
            self.add(track)

    def add(self, track: Track) -> None:
        self._ids |= _ids(track)
        for artist in track.artist_keys():
            self._unread[artist].append(track)
        if track.fingerprint:
            self._by_length[track.sound_seconds // COPY_SECONDS].append(track)

    def admit(self, track: Track) -> bool:
        """Add a track, unless it is here already."""
        if is_new := track not in self:
            self.add(track)
        return is_new

    def __contains__(self, track: Track) -> bool:
        if not self._ids:  # Spares a plain ranking the work on each title.
            return False
        step = track.sound_seconds // COPY_SECONDS
        as_long = (t for near in (step - 1, step, step + 1) for t in self._by_length.get(near, []))
        return (
            not self._ids.isdisjoint(_ids(track))
            or any(_are_one_song(track, other) for other in self._namesakes(track))
            or any(are_copies(track, other) for other in as_long)
        )

    def _namesakes(self, track: Track) -> Iterator[Track]:
        """Those with an artist and a title in common with it."""
        for artist in track.artist_keys() & self._unread.keys():
            while self._unread[artist]:
                other = self._unread[artist].pop()
                for title in parse_title(other.title).spellings():
                    self._by_name[artist, title].append(other)
            for title in parse_title(track.title).spellings():
                yield from self._by_name.get((artist, title), [])


def are_copies(a: Track, b: Track) -> bool:
    """Whether both are encodings of one recording, whatever their tags say."""
    as_long = abs(a.sound_seconds - b.sound_seconds) <= COPY_SECONDS
    return as_long and difference(a.fingerprint, b.fingerprint) < COPY_DIFFERENCE


def _ids(track: Track) -> set[Hashable]:
    return {track.row, *filter(None, (track.recording_id, track.work_id))}


def _are_one_song(a: Track, b: Track) -> bool:
    """One artist's tracks of one name are, unless their other tags tell them apart."""
    ours, theirs = (set(plain(track.composers).split()) for track in (a, b))
    other_composers = ours and theirs and ours.isdisjoint(theirs)
    other_works = a.work_id and b.work_id and a.work_id != b.work_id
    # An album marks a song's second version in its title, so a plain repeat is another piece.
    repeated = a.album_key() == b.album_key() and a.title == b.title and a.position != b.position
    if other_composers or other_works or (repeated and a.position and b.position):
        return False
    return parse_title(a.title).is_surely(parse_title(b.title))
