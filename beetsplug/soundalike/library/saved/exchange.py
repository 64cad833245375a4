"""Saved playlists from files, and to files."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ...errors import ConflictError, SoundalikeError, naming
from ...phrases import shown
from ...playlists import EXTENSIONS, M3U_EXTENSIONS, Entry, writing
from ...playlists.editing import MOST_MEMBERS, Contents, Member, Song, Spelling
from ...playlists.naming import free_path
from ...playlists.paths import PathStyle
from ...playlists.reading import parse_playlist, playlist_bytes
from ...playlists.rewriting import rewritten
from ...replacing import write_file
from .. import playlists
from ..database import Database
from ..finder import Finder
from ..listings import Listing
from ..sources import generated
from . import changes, store
from .finding import Opened, open_playlist, slots_of
from .store import Playlist


class Saved(NamedTuple):
    opened: Opened
    path: Path
    backup: Path | None


def open_file(db: Database, path: Path, finder: Finder) -> int:
    """Return the playlist that stands for this version of a file."""
    with naming(path):
        data = playlist_bytes(path)
    digest = _digest(data)
    with changes.turn(db):
        for summary in store.summaries(db):
            if (summary.file, summary.file_digest) == (path, digest):
                return summary.id
        contents = _contents(db, data, path, path, finder)
        return store.create(
            db, Playlist(shown(path.stem), contents, path, digest, only_opened=True)
        )


def import_file(db: Database, name: str, data: bytes, finder: Finder, token: str = "") -> int:
    if Path(name).suffix.lower() not in EXTENSIONS:
        raise SoundalikeError(f"{name} is not an M3U, M3U8, PLS or XSPF playlist")
    if not (contents := _contents(db, data, Path(name), None, finder)).members:
        raise SoundalikeError(f"{name} lists no tracks")
    with changes.turn(db):
        return store.create(db, Playlist(Path(name).stem, contents), token)


def _contents(db: Database, data: bytes, name: Path, path: Path | None, finder: Finder) -> Contents:
    with naming(name):
        entries = parse_playlist(data, name.suffix)
        if len(entries) > MOST_MEMBERS:
            raise SoundalikeError(f"it has over {MOST_MEMBERS:,} entries")
    found = finder.listings(path, entries)
    automatic = bool(path and _is_generated(db, path, found))
    contents = Contents()
    for entry, listing in zip(entries, found, strict=True):
        song = listing.song() if listing else Song(entry.label, entry.seconds or 0, entry.location)
        contents.add([song], suggested=entry.suggested or automatic)
        contents.members[-1].spelling = Spelling(entry.location, song.path) if path else None
    return contents


def _is_generated(db: Database, path: Path, members: Iterable[Listing | None]) -> bool:
    return bool(generated.writer_of(db, path, next((one.id for one in members if one), None)))


def entries_of(db: Database, opened: Opened, style: PathStyle) -> list[Entry]:
    return playlists.entries_for(db, style, slots_of(db, opened, style))


def write_new(db: Database, opened: Opened, folder: Path) -> None:
    path = free_path(folder, opened.playlist.name)
    writing.write_playlist(path, entries_of(db, opened, playlists.configured_style(db, path)))


def save(db: Database, playlist_id: int, finder: Finder, *, copy: bool) -> Saved:
    with changes.turn(db):
        opened = open_playlist(db, playlist_id, finder)
        playlist, path, old = opened.playlist, opened.playlist.file, None
        if path and not copy and _can_replace(db, path, opened):
            old = _as_opened(path, playlist.file_digest)
            placed = list(_placed_entries(db, opened, path, old))
            entries, data = [entry for _, entry in placed], rewritten(old, placed)
        else:
            path = free_path(path.parent if path else playlists.folder_for_new(db), playlist.name)
            entries = entries_of(db, opened, playlists.configured_style(db, path))
            data = writing.m3u(entries)
        for member, entry in zip(playlist.contents.entries(), entries, strict=True):
            member.spelling = Spelling(entry.location, _path_of(opened, member))
        playlist.file, playlist.file_digest, playlist.unsaved = path, _digest(data), False
        with store.updating(db, playlist):
            if old is not None:
                return Saved(opened, path, writing.replace_keeping(path, old, data))
            write_file(path, data)
            return Saved(opened, path, None)


def _can_replace(db: Database, path: Path, opened: Opened) -> bool:
    """A plugin that wrote the file would soon write over it again."""
    is_m3u = path.suffix.lower() in M3U_EXTENSIONS
    return is_m3u and not _is_generated(db, path, opened.found.values())


def _as_opened(path: Path, digest: str) -> bytes:
    with naming(path):
        data = playlist_bytes(path) if path.exists() else None
    if data is None or _digest(data) != digest:
        what = "was moved or deleted" if data is None else "has changed"
        raise ConflictError(f"{path.name} {what} since it was opened: save a copy instead")
    return data


def _placed_entries(
    db: Database, opened: Opened, path: Path, data: bytes
) -> Iterator[tuple[int | None, Entry]]:
    """Pair each entry with its place in the file, where it stays as it is spelled."""
    old, contents = parse_playlist(data, path.suffix), opened.playlist.contents
    places: dict[str, deque[int]] = defaultdict(deque)
    for place, entry in enumerate(old):
        places[entry.location].append(place)
    spellings = [m.spelling for m in contents.members if m.spelling and m.spelling.path]
    style = playlists.own_style(
        db, path, [(s.location, str(db.file_at(s.path))) for s in spellings]
    )
    for member, entry in zip(contents.entries(), entries_of(db, opened, style), strict=True):
        if not member.spelling or not (waiting := places[member.spelling.location]):
            yield None, entry
            continue
        kept = old[place := waiting.popleft()]._replace(suggested=entry.suggested)
        moved = member.spelling.path not in {b"", _path_of(opened, member)}
        yield place, kept._replace(location=entry.location) if moved else kept


def _path_of(opened: Opened, member: Member) -> bytes:
    return opened.found[member.key].stored_path if member.key in opened.found else member.song.path


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
