"""Remember which entries of a file we suggested, as other programs drop our comments."""

import os
import re
import time
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
from beets.dbcore.db import Transaction

from ..errors import SoundalikeError
from ..playlists import OUR_COMMENT, SUGGESTED, Entry
from ..playlists.editing import Song
from ..playlists.pairing import paired
from ..playlists.text import decode_exactly, encode, readable
from . import listings
from .database import Database
from .playlists import Slot, ids_in, is_suggested

MARK_LINE = re.compile(rf"{SUGGESTED}[^\r\n]*\s*")
RENAMED_OVERLAP = 0.6


class Marks(NamedTuple):
    path: bytes
    seen_at: float
    digest: str
    """Of the file without its marks, if it has any."""
    item_ids: str
    """JSON: all its tracks, to know it by under another name."""
    songs: str
    """JSON: the suggested ones."""


def recall(
    db: Database, path: Path | None, data: bytes, slots: Sequence[Slot]
) -> tuple[list[Slot], Marks | None]:
    """Return a file's slots with the marks that it has lost, and what to store of it now."""
    if not path:
        return list(slots), None
    text, earlier = decode_exactly(data)[0], _stored(db, _key(path))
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
    songs = _songs(db, list(filter(is_suggested, slots)))
    text = decode_exactly(data)[0]
    return _marks(path, _digest(text) if SUGGESTED in text else "", slots, songs)


def store(tx: Transaction, *seen: Marks, gone: Iterable[bytes] = ()) -> None:
    """What was seen later stays. A file that never had marks gets no row."""
    tx.mutate_many(
        """REPLACE INTO soundalike_marks SELECT ?1, ?2, ?3, ?4, ?5
           WHERE coalesce(
               (SELECT seen_at <= ?2 FROM soundalike_marks WHERE path = ?1), ?5 != '[]'
           )""",
        seen,
    )
    deleted = [(os.path.realpath(path),) for path in gone if not os.path.exists(path)]
    tx.mutate_many("DELETE FROM soundalike_marks WHERE path = ?", deleted)


def remember(db: Database, *seen: Marks | None, gone: Iterable[bytes] = ()) -> None:
    """Store what is news. A command still answers from a library that is locked or read-only."""
    if news := [marks for marks in seen if marks and _is_news(db, marks)]:
        with suppress(SoundalikeError), db.writing() as tx:
            store(tx, *news, gone=gone)


def _is_news(db: Database, marks: Marks) -> bool:
    if earlier := _stored(db, marks.path):
        return earlier._replace(seen_at=marks.seen_at) != marks
    return marks.songs != "[]"


def _marked_again(
    db: Database, path: Path, slots: Sequence[Slot], earlier: Marks
) -> tuple[list[Slot], Marks]:
    then, now = msgspec.json.decode(earlier.songs, type=list[Song]), _songs(db, slots)
    pairs = paired(list(map(_signs, then)), list(map(_signs, now)))
    marked = [_marked(slot) if place in pairs else slot for place, slot in enumerate(slots)]
    songs = [now[place] if now[place].path else then[old] for place, old in pairs.items()]
    if not all(song.path for song in now):  # A song that is not found may be any of these.
        songs += [then[old] for old in sorted(set(range(len(then))) - set(pairs.values()))]
    return marked, _marks(path, "", slots, songs)


def _stored(db: Database, key: bytes) -> Marks | None:
    rows = db.rows("SELECT * FROM soundalike_marks WHERE path = ?", key)
    return Marks(*rows[0]) if rows else None


def _before_rename(db: Database, path: Path, slots: Sequence[Slot]) -> Marks | None:
    """A new file that shares most of its tracks with one that is gone is that one."""
    if db.rows("SELECT 1 FROM soundalike_sources WHERE path = ?", os.fsencode(path.absolute())):
        return None
    ids = set(ids_in(slots))

    def overlap(marks: Marks) -> float:
        theirs = set(msgspec.json.decode(marks.item_ids))
        return len(ids & theirs) / max(len(ids), len(theirs), 1)

    known = map(Marks._make, db.rows("SELECT * FROM soundalike_marks"))
    best = max((m for m in known if not os.path.exists(m.path)), key=overlap, default=None)
    return best if best and overlap(best) > RENAMED_OVERLAP else None


def _marks(path: Path, digest: str, slots: Sequence[Slot], songs: list[Song]) -> Marks:
    ids, listed = (msgspec.json.encode(value).decode() for value in (ids_in(slots), songs))
    return Marks(_key(path), time.time(), digest, ids, listed)


def _songs(db: Database, slots: Sequence[Slot]) -> list[Song]:
    songs = {i: one.song() for i, one in listings.with_ids(db, ids_in(slots)).items()}
    return [
        Song(readable(slot.label), location=readable(slot.location))
        if isinstance(slot, Entry)
        else songs.get(slot[0], Song(""))
        for slot in slots
    ]


def _signs(song: Song) -> list[Hashable]:
    return [*song.signs(), song.label]


def _marked(slot: Slot) -> Slot:
    return slot._replace(suggested=True) if isinstance(slot, Entry) else (slot[0], True)


def _digest(text: str) -> str:
    return sha256(encode(MARK_LINE.sub("", text))).hexdigest()


def _key(path: Path) -> bytes:
    return os.fsencode(os.path.realpath(path))
