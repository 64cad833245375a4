"""Remember which entries of a file we suggested, as other programs drop our comments."""

import os
import re
import time
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from ..errors import SoundalikeError
from ..store import marks as stored
from ..store import sources, tracks
from ..store.database import Database
from ..store.marks import Marks
from . import OUR_COMMENT, SUGGESTED, Slot, ids_in
from .contents import Reference
from .pairing import paired
from .text import decode_exactly, encode, readable

MARK_LINE = re.compile(rf"{SUGGESTED}[^\r\n]*\s*")
RENAMED_OVERLAP = 0.6


def recall(
    db: Database, path: Path | None, data: bytes, slots: Sequence[Slot]
) -> tuple[list[Slot], Marks | None]:
    """Return a file's slots with the marks that it has lost, and what to store of it now."""
    if not path:
        return list(slots), None
    text, earlier = decode_exactly(data)[0], stored.at(db, _key(path))
    # Where any of our comments is left, or nothing else has changed, the user deleted the marks.
    if OUR_COMMENT not in text:
        earlier = earlier or _before_rename(db, path, slots)
        if not earlier:
            return list(slots), None
        if earlier.digest != _digest(text):
            return _marked_again(db, path, slots, earlier)
    return list(slots), of(db, path, data, slots)


def of(db: Database, path: Path, data: bytes, slots: Sequence[Slot]) -> Marks:
    """For a file whose marks are as they should be."""
    songs = _songs(db, [slot for slot in slots if slot.suggested])
    text = decode_exactly(data)[0]
    return _marks(path, _digest(text) if SUGGESTED in text else "", slots, songs)


def remember(db: Database, *seen: Marks | None, gone: Iterable[bytes] = ()) -> None:
    """Store what is news. A command still answers from a library that is locked or read-only."""
    if news := [marks for marks in seen if marks and _is_news(db, marks)]:
        with suppress(SoundalikeError), db.writing() as tx:
            stored.write(tx, *news, gone=gone)


def _is_news(db: Database, marks: Marks) -> bool:
    if earlier := stored.at(db, marks.path):
        return earlier._replace(seen_at=marks.seen_at) != marks
    return marks.songs != "[]"


def _marked_again(
    db: Database, path: Path, slots: Sequence[Slot], earlier: Marks
) -> tuple[list[Slot], Marks]:
    then, now = msgspec.json.decode(earlier.songs, type=list[Reference]), _songs(db, slots)
    pairs = paired(list(map(_signs, then)), list(map(_signs, now)))
    marked = [s._replace(suggested=True) if place in pairs else s for place, s in enumerate(slots)]
    songs = [now[place] if now[place].path else then[old] for place, old in pairs.items()]
    if not all(song.path for song in now):  # A song that is not found may be any of these.
        songs += [then[old] for old in sorted(set(range(len(then))) - set(pairs.values()))]
    return marked, _marks(path, "", slots, songs)


def _before_rename(db: Database, path: Path, slots: Sequence[Slot]) -> Marks | None:
    """A new file that shares most of its tracks with one that is gone is that one."""
    if sources.has(db, os.fsencode(path.absolute())):
        return None
    ids = set(ids_in(slots))

    def overlap(marks: Marks) -> float:
        theirs = set(msgspec.json.decode(marks.item_ids))
        return len(ids & theirs) / max(len(ids), len(theirs), 1)

    gone = (marks for marks in stored.every(db) if not os.path.exists(marks.path))
    best = max(gone, key=overlap, default=None)
    return best if best and overlap(best) > RENAMED_OVERLAP else None


def _marks(path: Path, digest: str, slots: Sequence[Slot], songs: list[Reference]) -> Marks:
    ids, listed = (msgspec.json.encode(value).decode() for value in (ids_in(slots), songs))
    return Marks(_key(path), time.time(), digest, ids, listed)


def _songs(db: Database, slots: Sequence[Slot]) -> list[Reference]:
    songs = {i: Reference.to(track) for i, track in tracks.by_id(db, ids_in(slots)).items()}
    return [
        Reference(readable(entry.label), location=readable(entry.location))
        if entry
        else songs.get(item_id or 0, Reference(""))
        for item_id, _, entry in slots
    ]


def _signs(song: Reference) -> list[Hashable]:
    return [*song.signs(), song.label]


def _digest(text: str) -> str:
    return sha256(encode(MARK_LINE.sub("", text))).hexdigest()


def _key(path: Path) -> bytes:
    return os.fsencode(os.path.realpath(path))
