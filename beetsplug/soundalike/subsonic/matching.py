"""Find the item of the library that each of a server's songs is."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from enum import IntFlag, auto
from functools import lru_cache

from ..names import plain
from ..store.songs import Local
from .listing import Song

LEEWAY_SECONDS = 3

_plain = lru_cache(maxsize=1024)(plain)


class Evidence(IntFlag):
    """Each outweighs all those before it."""

    PLACE = auto()
    """The same number on the same disc. This alone tells nothing."""
    RECORDING = auto()
    TAGS = auto()
    PATH = auto()
    FILE = auto()
    """The same size and title. Navidrome makes its paths up, but not its sizes."""


class Matcher:
    def __init__(self, items: Sequence[Local]) -> None:
        self._sizes = Counter(item.size for item in items)
        self._by_key: dict[Hashable, list[Local]] = defaultdict(list)
        for item in items:
            name = _parts(item.path)[-1]
            # A server calls a file that has no title by its name.
            titles = [item.title, name, name.rpartition(".")[0]]
            keys = _keys(item.path, item.size, titles, item.artist, item.album, item.recording_id)
            for key in set(keys):
                self._by_key[key].append(item)

    def match(self, song: Song) -> tuple[Local, int] | None:
        """The item with the strongest evidence, unless a different recording has as much."""
        path, title = song.path or "", song.title
        keys = _keys(path, song.size, [title], song.artist, song.album, song.music_brainz_id)
        scores: Counter[Local] = Counter()
        for key in keys:
            for item in self._by_key.get(key, ()):
                if self._holds(key[0], song, item):
                    scores[item] += key[0]
        for item in scores:
            if (song.track, song.disc_number or 1) == (item.number, item.disc or 1):
                scores[item] += Evidence.PLACE
        most = max(scores.values(), default=0)
        best = [item for item, score in scores.items() if score == most]
        recordings = {item.analysis_id or -item.id for item in best}
        return (best[0], most) if len(recordings) == 1 else None

    def _holds(self, evidence: Evidence, song: Song, item: Local) -> bool:
        numbers_agree = not (song.track and item.number) or song.track == item.number
        if evidence is Evidence.FILE:
            # Clips of one length and bit rate have one size, and may all be called "Track 1".
            is_rare = self._sizes[item.size] == 1 and _agree(song.artist, item.artist)
            return _same_end(song, item) or (
                numbers_agree and (is_rare or _agree(song.album, item.album))
            )
        if song.duration and item.length and abs(song.duration - item.length) > LEEWAY_SECONDS:
            return False
        if evidence is Evidence.TAGS:
            return numbers_agree
        return evidence is Evidence.RECORDING or _same_end(song, item)


def _keys(
    path: str,
    size: int | None,
    titles: list[str],
    artist: str | None,
    album: str | None,
    recording_id: str | None,
) -> Iterator[tuple[Evidence, Hashable]]:
    if size:
        yield from ((Evidence.FILE, (size, _composed(title))) for title in titles if title)
    if path:
        yield Evidence.PATH, tuple(_parts(path)[-2:])
    if titles[0] and artist:
        yield Evidence.TAGS, (_plain(artist), _plain(album or ""), plain(titles[0]))
    if recording_id:
        yield Evidence.RECORDING, recording_id


def _agree(theirs: str | None, ours: str) -> bool:
    """Servers fill in what a file lacks, as with "[Unknown Album]"."""
    return _plain(theirs or "") == _plain(ours) or (not ours and (theirs or "").startswith("["))


def _same_end(song: Song, item: Local) -> bool:
    """The two music folders may be anywhere, and one inside the other."""
    pairs = zip(_parts(song.path or "")[::-1], _parts(item.path)[::-1], strict=False)
    return all(theirs == ours for theirs, ours in pairs)


def _parts(path: str) -> list[str]:
    return re.split(r"[/\\]", _composed(path).lstrip("/"))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())
