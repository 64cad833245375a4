"""Find the item of the library that each of a server's songs is."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

from ..names import plain
from ..store.songs import Local
from .listing import Song

LEEWAY_SECONDS = 3
# The kinds of evidence. Each outweighs all those before it.
PLACE = 1  # The same number on the same disc, which alone tells nothing.
RECORDING = 2
TAGS = 4
PATH = 8
FILE = 16  # The same size and title. Navidrome makes its paths up, but not its sizes.

Key = tuple[int, Hashable]


def matches(items: Sequence[Local], songs: Iterable[Song]) -> Iterator[tuple[Song, Local, int]]:
    """Each song's item and its evidence, unless a different recording has as much."""
    by_key: dict[Key, list[Local]] = defaultdict(list)
    for item in items:
        name = _parts(item.path)[-1]
        titles = [item.title, name, name.rpartition(".")[0]]  # A server's names for no title.
        for key in set(_keys(item, titles, item.recording_id)):
            by_key[key].append(item)
    keyed = [(song, list(_keys(song, [song.title], song.music_brainz_id))) for song in songs]
    # Tags that several songs share may have been copied from one file to the others.
    tagged = Counter((key, song.track) for song, keys in keyed for key in keys if key[0] == TAGS)
    sizes = Counter(item.size for item in items)

    for song, keys in keyed:
        scores: dict[Local, int] = {}
        for key in keys:
            for item in by_key.get(key, ()) if tagged[key, song.track] < 2 else ():
                if _holds(key[0], song, item, is_rare_size=sizes[item.size] == 1):
                    is_placed = (song.track, song.disc_number or 1) == (item.number, item.disc or 1)
                    scores[item] = scores.get(item, PLACE * is_placed) + key[0]
        most = max(scores.values(), default=0)
        best = [item for item, score in scores.items() if score == most]
        if len({item.analysis_id or -item.id for item in best}) == 1:
            yield song, best[0], most


def _keys(one: Song | Local, titles: list[str], recording_id: str | None) -> Iterator[Key]:
    if one.size:
        yield from ((FILE, (one.size, _composed(title))) for title in titles if title)
    if one.path:
        yield PATH, tuple(_parts(one.path)[-2:])
    if titles[0] and _name(one.artist):
        yield TAGS, (_name(one.artist), _name(one.album), plain(titles[0]))
    if recording_id:
        yield RECORDING, recording_id


def _holds(evidence: int, song: Song, item: Local, *, is_rare_size: bool) -> bool:
    numbers_agree = not (song.track and item.number) or song.track == item.number
    if evidence == FILE:
        # Clips of one length and bit rate have one size, and may all be called "Track 1".
        is_rare = is_rare_size and _name(song.artist) == _name(item.artist)
        tags_agree = numbers_agree and (is_rare or _name(song.album) == _name(item.album))
        return tags_agree or _same_end(song, item)
    if song.duration and item.length and abs(song.duration - item.length) > LEEWAY_SECONDS:
        return False
    return numbers_agree if evidence == TAGS else evidence == RECORDING or _same_end(song, item)


@lru_cache(maxsize=2**16)
def _name(text: str | None) -> str:
    """Servers fill in what a file lacks, as with "[Unknown Album]"."""
    return "" if not text or re.fullmatch(r"\[.*\]", text) else plain(text)


def _same_end(song: Song, item: Local) -> bool:
    """The two music folders may be anywhere, and one inside the other."""
    pairs = zip(_parts(song.path or "")[::-1], _parts(item.path)[::-1], strict=False)
    return all(theirs == ours for theirs, ours in pairs)


def _parts(path: str) -> list[str]:
    return _composed(path).replace("\\", "/").lstrip("/").split("/")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())
