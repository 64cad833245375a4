"""Saved playlists from files, and to files."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...errors import ConflictError, SoundalikeError, naming
from ...phrases import shown
from ...playlists import EXTENSIONS, M3U_EXTENSIONS, Entry, writing
from ...playlists.editing import MOST_MEMBERS, Contents, Song
from ...playlists.paths import PathStyle
from ...playlists.reading import parse_playlist, playlist_bytes
from ...playlists.rewriting import rewritten
from .. import generated, listings, playlists
from ..database import Database
from ..playlists import Finder
from . import changes, store
from .finding import Opened, entry_of, open_playlist
from .store import Playlist

UNFIT_FOR_NAMES = re.compile(r'[\0-\x1f\x7f/\\<>:"|?*]')
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
LONGEST_NAME_BYTES = 200


class Saved(NamedTuple):
    opened: Opened
    path: Path
    backup: Path | None


def open_file(db: Database, path: Path, finder: Finder) -> int:
    """Return the playlist that stands for this version of a file."""
    with naming(path):
        data = playlist_bytes(path)
    with changes.turn(db):
        for summary in store.summaries(db):
            if (summary.file, summary.file_digest) == (path, _digest(data)):
                return summary.id
        contents = _contents(db, data, path, path, finder)
        return store.create(db, Playlist(shown(path.stem), contents, path, _digest(data)))


def import_file(db: Database, name: str, data: bytes, finder: Finder) -> int:
    if Path(name).suffix.lower() not in EXTENSIONS:
        raise SoundalikeError(f"{name} is not an M3U, M3U8, PLS or XSPF playlist")
    if not (contents := _contents(db, data, Path(name), None, finder)).members:
        raise SoundalikeError(f"{name} lists no tracks")
    with changes.turn(db):
        return store.create(db, Playlist(Path(name).stem, contents))


def _contents(db: Database, data: bytes, name: Path, path: Path | None, finder: Finder) -> Contents:
    with naming(name):
        entries = parse_playlist(data, name.suffix)
        if len(entries) > MOST_MEMBERS:
            raise SoundalikeError(f"it has over {MOST_MEMBERS:,} entries")
    tracks = finder.match(path, entries)
    found = listings.with_ids(db, (track.id for track in tracks if track))
    automatic = bool(path and generated.writer_of(db, path, next(iter(found), None)))
    contents = Contents()
    for entry, track in zip(entries, tracks, strict=True):
        listing = found.get(track.id) if track else None
        song = listing.song() if listing else Song(entry.label, entry.seconds or 0, entry.location)
        contents.add([song], suggested=entry.suggested or automatic)
    return contents


def file_name(name: str, number: int = 1) -> str:
    """A name that is safe on any file system, and neither hidden nor a path."""
    stem = UNFIT_FOR_NAMES.sub("_", name).encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
    stem = stem.strip(". ") or "Playlist"
    return "_" * bool(WINDOWS_DEVICE.match(stem)) + stem + f" {number}" * (number > 1) + ".m3u8"


def folder(db: Database) -> Path | None:
    """The first configured folder of playlists."""
    roots = db.settings.playlists
    return next((root for root in roots if root.suffix.lower() not in EXTENSIONS), None)


def entries_of(db: Database, opened: Opened, style: PathStyle) -> list[Entry]:
    entries = []
    for member in opened.playlist.contents.entries():
        song = opened.found[member.key].song() if member.key in opened.found else member.song
        entry = entry_of(db, song)._replace(suggested=member.suggested)
        entries.append(entry._replace(location=style.spell(entry.location)) if song.path else entry)
    return entries


def save(db: Database, playlist_id: int, finder: Finder, *, copy: bool) -> Saved:
    with changes.turn(db):
        opened = open_playlist(db, playlist_id, finder)
        path, backup = opened.playlist.file, None
        if path and path.suffix.lower() in M3U_EXTENSIONS and not copy:
            old = _as_opened(path, opened.playlist.file_digest)
            data = rewritten(old, _placed_entries(db, opened, path, old, finder))
            backup = writing.replace_keeping(path, old, data)
        else:
            path = _free_path(db, opened.playlist)
            data = writing.m3u(entries_of(db, opened, playlists.configured_style(db, path)))
            writing.write_file(path, data)
        playlist = opened.playlist
        while True:
            playlist.file, playlist.file_digest = path, _digest(data)
            playlist.unsaved = playlist is not opened.playlist
            if store.update(db, playlist):
                return Saved(open_playlist(db, playlist_id, finder), path, backup)
            playlist = store.load(db, playlist_id)  # Another process has just edited it.


def _as_opened(path: Path, digest: str) -> bytes:
    with naming(path):
        data = playlist_bytes(path) if path.exists() else None
    if data is None or _digest(data) != digest:
        what = "was moved or deleted" if data is None else "has changed"
        raise ConflictError(f"{path.name} {what} since it was opened: save a copy instead")
    return data


def _placed_entries(
    db: Database, opened: Opened, path: Path, data: bytes, finder: Finder
) -> Iterator[tuple[int | None, Entry]]:
    """Pair each entry with its place in the file, where it keeps its spelling."""
    old = parse_playlist(data, path.suffix)
    tracks = finder.match(path, old)
    by_path_alone = finder.match(path, [Entry(entry.location) for entry in old])
    places: dict[int | str, deque[int]] = defaultdict(deque)
    for place, (entry, track) in enumerate(zip(old, tracks, strict=True)):
        places[track.id if track else entry.location].append(place)
    entries = entries_of(db, opened, playlists.own_style(db, path, old, tracks))
    for member, entry in zip(opened.playlist.contents.entries(), entries, strict=True):
        listing = opened.found.get(member.key)
        if not (waiting := places[listing.id if listing else entry.location]):
            yield None, entry
        elif listing and not by_path_alone[waiting[0]]:  # beets has moved its file.
            yield waiting.popleft(), entry
        else:
            yield waiting[0], old[waiting.popleft()]._replace(suggested=entry.suggested)


def _free_path(db: Database, playlist: Playlist) -> Path:
    if not (parent := playlist.file.parent if playlist.file else folder(db)):
        raise SoundalikeError("there is no playlist folder: name one in soundalike.playlists")
    paths = (parent / file_name(playlist.name, number) for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
