"""Read, extend and write playlist files as lists of the library's tracks."""

import os
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

from ..disk import write_file
from ..errors import SoundalikeError, naming
from ..store import marks as stored_marks
from ..store import sources
from ..store.database import Database
from ..store.marks import Marks
from ..track import Track
from . import OUR_COMMENT, Entry, Slot, generated, marks, mending, rewriting, styles
from .matching import Matcher
from .pairing import paired
from .reading import m3u_entries, parse_exactly, playlist_bytes, readable_entry
from .text import exact, is_legacy, readable
from .writing import m3u, replace_keeping

OUR_LINES = OUR_COMMENT, "#EXTM3U", "#EXTINF"


class PlaylistFile(NamedTuple):
    path: Path | None
    """None for what came through a pipe, and is in no file that we know."""
    data: bytes
    entries: list[Entry]
    """As they are spelled, whatever their encoding."""
    tracks: list[Track | None]
    slots: list[Slot]
    marks: Marks | None

    def is_at(self, path: Path) -> bool:
        with suppress(OSError):
            return bool(self.path and self.path.samefile(path))
        return False


def read(
    db: Database,
    matcher: Matcher,
    data: bytes,
    extension: str,
    path: Path | None,
    *,
    most_entries: float = inf,
) -> PlaylistFile:
    if len(entries := parse_exactly(data, extension)) > most_entries:
        raise SoundalikeError(f"it has over {most_entries:,} entries")
    tracks = matcher.match(path, list(map(readable_entry, entries)))
    ids = [track.id if track else None for track in tracks]
    slots, seen = marks.recall(db, path, data, list(map(Slot.of, entries, ids)))
    return PlaylistFile(path, data, entries, tracks, slots, seen)


def origin_of(db: Database, data: bytes, name: str = "") -> Path | None:
    """Find the file that an upload or a pipe came from.

    It is looked for among the files that we have read or written, and where other plugins write.
    """
    known = sorted({*stored_marks.paths(db), *sources.names(db)})
    name = os.path.basename(name)
    folders = [*map(Path, generated.folders()), *db.settings.playlists]
    paths = [*(folder / name for folder in folders), *(Path(os.fsdecode(p)) for p in known)]
    for path in sorted(paths, key=lambda path: path.name != name):
        with suppress(OSError, ValueError):
            if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
                return path
    return None


def append(db: Database, path: Path, file: PlaylistFile, ids: list[int]) -> Path | None:
    """Add suggestions in the file's own style. Return where its previous version is kept."""
    located = zip(file.entries, file.tracks, strict=True)
    style = styles.own_style(db, path, [(readable(e.location), t.path) for e, t in located if t])
    slots = [*file.slots, *(Slot(i, suggested=True) for i in ids)]
    fresh = styles.entries_for(db, style, slots)
    old = list(map(rewriting.marked_like, file.entries, fresh))
    new = [(None, entry) for entry in fresh[len(old) :]]
    data = rewriting.rewritten(file.data, [*enumerate(old), *new])
    backup = replace_keeping(path, file.data, data)
    marks.remember(db, marks.of(db, path, data, slots))
    return backup


def write(
    db: Database, path: Path, slots: Sequence[Slot], source: PlaylistFile | None = None
) -> Path | None:
    """Write in the configured style. Return where anything of the user's that was there is kept."""
    entries = styles.entries_for(db, styles.configured_style(db, path), slots)
    old: bytes | None
    if source and source.is_at(path):
        old, data = source.data, _over(source, slots, entries)
    else:
        with naming(path):
            old, data = playlist_bytes(path) if path.exists() else None, m3u(entries)
    backup = None
    if old is None or _is_all_ours(old):
        write_file(path, data)
    else:
        backup = replace_keeping(path, old, data)
    marks.remember(db, marks.of(db, path, data, slots))
    return backup


def _over(source: PlaylistFile, slots: Sequence[Slot], entries: list[Entry]) -> bytes:
    """Keep the comments and labels, and every line that names no file of the library."""
    frame, blocks = rewriting.split(source.data)
    frame, written = frame.in_utf8(), []
    places = paired([[slot] for slot in source.slots], [[slot] for slot in slots])
    for place, (slot, entry) in enumerate(zip(slots, entries, strict=True)):
        block = blocks[places[place]] if place in places else b""
        if (old := rewriting.entry_in(block)) and slot.id:
            entry = _respelled(old, entry)
        written.append(frame.block(entry, block))
    return frame.around(written)


def _respelled(old: Entry, fresh: Entry) -> Entry:
    if not mending.names_no_file(was := old.location):
        old = old._replace(location=fresh.location)
    if readable(old.label) == fresh.label or not is_legacy(old.label):
        label = mending.label(readable(old.label), fresh.label, was, from_tags=old.suggested)
        old = old._replace(label=label)
    return rewriting.marked_like(old, fresh)


def _is_all_ours(data: bytes) -> bool:
    """Such a file may be replaced every night, and holds nothing to miss."""
    text = exact(data)
    comments = (line for line in text.splitlines() if line.startswith("#"))
    is_uncommented = all(line.startswith(OUR_LINES) for line in comments)
    return is_uncommented and all(entry.suggested for entry in m3u_entries(text))
