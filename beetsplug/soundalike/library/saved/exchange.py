"""Saved playlists from files, and to files."""

import os
from pathlib import Path
from typing import NamedTuple

from ...errors import ConflictError, EncodingError, SoundalikeError, naming
from ...phrases import shown
from ...playlists import EXTENSIONS, M3U_EXTENSIONS, Entry, rewriting, writing
from ...playlists.editing import Edit, Member, Spelling
from ...playlists.mending import Mender
from ...playlists.naming import file_name, free_path
from ...playlists.paths import PathStyle
from ...playlists.reading import playlist_bytes, unknown_kind
from ...playlists.rewriting import Frame
from ...playlists.text import is_legacy
from .. import marks, playlists
from ..database import Database
from ..finder import Finder
from ..playlists import Slot
from ..sources import origins
from . import changes, store, versions
from .changes import Changed
from .finding import WHOLE_PATHS, Opened, open_playlist, slots_of
from .store import Playlist
from .versions import Version


class Saved(NamedTuple):
    opened: Opened
    path: Path
    backup: Path | None


def open_file(db: Database, path: Path, finder: Finder) -> int:
    """Return the playlist that stands for a file, reloaded unless that would lose edits."""
    with changes.turn(db):
        bound = [open_playlist(db, s.id, finder) for s in store.summaries(db) if s.file == path]
        for opened in bound:
            if versions.state_of(db, opened, finder) not in {"changed", "gone"}:
                return opened.playlist.id
        for opened in bound:
            if versions.has_edits(opened):
                return opened.playlist.id
        if bound:
            return reload(db, bound[0].playlist.id, finder, merge=False).opened.playlist.id
        version = _read(db, finder, path)
        contents, name = version.contents(), shown(path.stem)
        return store.create(db, Playlist(name, contents, path, version.digest, only_opened=True))


def import_file(db: Database, name: str, data: bytes, finder: Finder, token: str = "") -> int:
    if Path(name).suffix.lower() not in EXTENSIONS:
        with naming(name):
            raise unknown_kind(Path(name).suffix)
    version = versions.read(db, finder, Path(name), data, origins.file_with(db, data, name))
    if not version.members:
        raise SoundalikeError(f"{name} lists no tracks")
    with changes.turn(db):
        return store.create(db, Playlist(Path(name).stem, version.contents()), token)


def reload(
    db: Database, playlist_id: int, finder: Finder, *, merge: bool, token: str = ""
) -> Changed:
    def take_in(opened: Opened) -> Edit | None:
        playlist = opened.playlist
        if not playlist.file:
            raise SoundalikeError("the playlist has no file: save it first")
        if versions.state_of(db, opened, finder) == "gone":
            raise ConflictError(f"{shown(playlist.file.name)} was moved or deleted: save it again")
        undo = versions.take_in(opened, _read(db, finder, playlist.file), merge=merge)
        playlist.unsaved = versions.has_edits(opened)
        return undo

    return changes.change(db, playlist_id, finder, take_in, token, from_file=True)


def _read(db: Database, finder: Finder, path: Path) -> Version:
    with naming(path):
        data = playlist_bytes(path)
    version = versions.read(db, finder, path, data, path)
    marks.remember(db, version.marks)
    return version


def slots_as_spelled(db: Database, opened: Opened, style: PathStyle = WHOLE_PATHS) -> list[Slot]:
    """An entry that was never found keeps its bytes, which may be of any code page."""
    slots = slots_of(db, opened, style)
    for place, member in enumerate(opened.playlist.contents.entries()):
        if member.key not in opened.found and not member.song.path and (old := member.spelled()):
            slots[place] = old._replace(suggested=member.suggested)
    return slots


def entries_of(db: Database, opened: Opened, style: PathStyle) -> list[Entry]:
    return playlists.entries_for(db, style, slots_as_spelled(db, opened, style))


def write_new(db: Database, opened: Opened, folder: Path) -> None:
    path = free_path(folder, opened.playlist.name)
    writing.write_playlist(path, entries_of(db, opened, playlists.configured_style(db, path)))


def save(
    db: Database,
    playlist_id: int,
    finder: Finder,
    *,
    copy: bool = False,
    overwrite: bool = False,
    name: str | None = None,
) -> Saved:
    with changes.turn(db):
        opened = open_playlist(db, playlist_id, finder)
        playlist, state = opened.playlist, versions.state_of(db, opened, finder)
        path = _target(db, opened, name, copy=copy)
        with naming(path):
            old = playlist_bytes(path) if path.exists() else None
        in_place = path == playlist.file and name is None and not copy
        if not overwrite:
            _check_free(path, old, playlist.file_digest if in_place else None)
        if in_place and state == "saved" and old is not None:
            data = old
        else:
            data = _written(db, opened, path, in_place=in_place)
        playlist.file, playlist.file_digest = path, versions.digest_of(data)
        playlist.contents.filed, playlist.unsaved = playlist.contents.order(), False
        seen = marks.of(db, path, data, slots_of(db, opened))
        with store.updating(db, playlist) as tx:
            marks.store(tx, seen)
            # Keeping a suggestion whose mark was lost changes what the file teaches, but no byte.
            tx.mutate("UPDATE soundalike_sources SET stamp = '' WHERE path = ?", [bytes(path)])
            return Saved(opened, path, writing.replace_keeping(path, old, data))


def _target(db: Database, opened: Opened, name: str | None, *, copy: bool) -> Path:
    own = opened.playlist.file
    if own and name is None and not copy and _can_replace(db, own, opened):
        return own
    folder = own.parent if own and os.access(own.parent, os.W_OK) else playlists.folder_for_new(db)
    return free_path(folder, opened.playlist.name) if name is None else folder / file_name(name)


def _can_replace(db: Database, path: Path, opened: Opened) -> bool:
    """A plugin that wrote the file would soon write over it again."""
    is_m3u = path.suffix.lower() in M3U_EXTENSIONS
    return is_m3u and not versions.is_generated(db, path, opened.found.values())


def _check_free(path: Path, data: bytes | None, own_digest: str | None) -> None:
    """`own_digest` is given for the playlist's own file, which must be as it was."""
    if own_digest is None:
        problem = "" if data is None else "exists: overwrite it, or choose another name"
    elif data is None:
        problem = "was moved or deleted since it was opened: write it again, or save a copy"
    elif versions.digest_of(data) != own_digest:
        problem = "has changed since it was opened: reload, merge or overwrite it, or save a copy"
    else:
        problem = ""
    if problem:
        raise ConflictError(f"{shown(path.name)} {problem}")


def _written(db: Database, opened: Opened, path: Path, *, in_place: bool) -> bytes:
    """Return the playlist as a file at `path`, and note in it how that spells each member."""
    playlist, contents = opened.playlist, opened.playlist.contents
    mender = versions.mender_for(db, opened, path)
    if not (playlist.file and contents.frame):
        contents.frame = (contents.frame or Frame()).in_utf8().extended()
        _forget_spellings(opened, contents.members)
    try:
        spellings = _spellings(db, opened, contents.frame, mender)
    except EncodingError:
        if in_place:
            raise
        contents.frame = contents.frame.in_utf8()
        legacy = [m for m in contents.members if (s := m.spelled()) and is_legacy(s.location)]
        _forget_spellings(opened, legacy)
        spellings = _spellings(db, opened, contents.frame, mender)
    blocks = []
    for member in contents.members:
        if member.key in spellings:
            member.spelling = spellings[member.key]
            blocks.append(member.spelling.lines)
        elif member.spelling:
            blocks.append(rewriting.comments_in(member.spelling.lines))
    return contents.frame.around(blocks)


def _forget_spellings(opened: Opened, members: list[Member]) -> None:
    """Have these written afresh if they are in the library, under the comments that they have."""
    for member in members:
        if member.spelling and (member.key in opened.found or member.song.path):
            member.spelling = Spelling("", b"", rewriting.comments_in(member.spelling.lines))


def _spellings(db: Database, opened: Opened, frame: Frame, mender: Mender) -> dict[int, Spelling]:
    spellings = {}
    members, fresh = opened.playlist.contents.entries(), entries_of(db, opened, mender.style)
    for member, entry in zip(members, fresh, strict=True):
        earlier, listing = member.spelling, opened.found.get(member.key)
        lines = earlier.lines if earlier else b""
        if old := member.spelled():
            entry = rewriting.marked_like(versions.mended(db, opened, member, mender) or old, entry)
        spelling = versions.spelling_of(entry, frame.block(entry, lines), listing)
        spellings[member.key] = versions.carried_over(earlier, spelling)
    return spellings
