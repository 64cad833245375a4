"""Saved playlists from files, and to files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...disk import Stamp, write_file
from ...errors import ConflictError, EncodingError, LibraryBusyError, SoundalikeError, naming
from ...limits import M3U_EXTENSIONS, PLAYLIST_EXTENSIONS
from ...phrases import shown
from ...store import cache, playlists, sources
from ...store import marks as stored_marks
from ...store.database import Database
from .. import Entry, files, marks, rewriting, styles
from ..contents import Member, Spelling
from ..edits import Edit
from ..mending import Mender
from ..paths import PathStyle
from ..reading import playlist_bytes, unknown_kind
from ..rewriting import Frame
from ..text import is_legacy
from ..writing import file_name, file_stem, free_path, m3u, replace_keeping
from . import Playlist, binding
from .binding import State, Version
from .editing import Changed, SavedPlaylists
from .finding import slots_of


class Saved(NamedTuple):
    playlist: Playlist
    path: Path
    backup: Path | None


class PlaylistFiles:
    def __init__(self, saved: SavedPlaylists) -> None:
        self._saved, self._db, self._matcher = saved, saved.db, saved.matcher

    def state_of(self, playlist: Playlist) -> State | None:
        return binding.state_of(self._db, playlist, self._matcher)

    def version(self) -> str:
        """Changes with the file of any saved playlist."""
        stamps = []
        for path in sorted({one.file for one in self._saved.summaries() if one.file}):
            with suppress(OSError):
                stamps.append(b"%b/%a" % (bytes(path), Stamp.of(path)))
        return cache.digest(stamps)

    def open(self, path: Path) -> Playlist:
        """Return the playlist that stands for a file, reloaded unless that would lose edits."""
        saved = self._saved
        with saved.turn():
            bound = [saved.open(one.id) for one in saved.summaries() if one.file == path]
            for playlist in bound:
                if self.state_of(playlist) not in {"changed", "gone"}:
                    return playlist
            if edited := next(filter(binding.has_edits, bound), None):
                return edited
            if bound:
                return self.reload(bound[0].id, merge=False).playlist
            version, name = self._read(path), shown(path.stem)
            return saved.add(
                Playlist(name, version.contents(), path, version.digest, only_opened=True)
            )

    def upload(self, name: str, data: bytes, token: str = "") -> Playlist:
        if Path(name).suffix.lower() not in PLAYLIST_EXTENSIONS:
            with naming(name):
                raise unknown_kind(Path(name).suffix)
        origin = files.origin_of(self._db, data, name)
        version = binding.read(self._db, self._matcher, Path(name), data, origin)
        if not version.members:
            raise SoundalikeError(f"{name} lists no tracks")
        return self._saved.add(Playlist(Path(name).stem, version.contents()), token)

    def download(self, playlist_id: int) -> tuple[str, bytes]:
        """Return a file's name and its bytes."""
        db, playlist = self._db, self._saved.open(playlist_id)
        data = m3u(_entries(db, playlist, styles.configured_style(db, None)))
        return f"{file_stem(playlist.name)}.m3u8", data

    def write_copy(self, playlist_id: int, folder: Path) -> None:
        """Write a new file, to which the playlist is not bound."""
        db, playlist = self._db, self._saved.open(playlist_id)
        path = free_path(folder, playlist.name)
        write_file(path, m3u(_entries(db, playlist, styles.configured_style(db, path))))

    def reload(self, playlist_id: int, *, merge: bool, token: str = "") -> Changed:
        def take_in(playlist: Playlist) -> Edit | None:
            if not (path := playlist.file):
                raise SoundalikeError("the playlist has no file: save it first")
            if self.state_of(playlist) == "gone":
                raise ConflictError(f"{shown(path.name)} was moved or deleted: save it again")
            undo = binding.take_in(playlist, self._read(path), merge=merge)
            playlist.unsaved = binding.has_edits(playlist)
            return undo

        return self._saved.change(playlist_id, take_in, token, from_file=True)

    def save(
        self,
        playlist_id: int,
        *,
        copy: bool = False,
        overwrite: bool = False,
        name: str | None = None,
    ) -> Saved:
        db = self._db
        with self._saved.turn():
            playlist = self._saved.open(playlist_id)
            state, path = self.state_of(playlist), _target(db, playlist, name, copy=copy)
            with naming(path):
                old = playlist_bytes(path) if path.exists() else None
            in_place = path == playlist.file and name is None and not copy
            if not overwrite:
                _check_free(path, old, playlist.file_digest if in_place else None)
            if in_place and state == "saved" and old is not None:
                data = old
            else:
                data = _written(db, playlist, path, in_place=in_place)
            playlist.file, playlist.file_digest = path, binding.digest_of(data)
            playlist.contents.filed, playlist.unsaved = playlist.contents.order(), False
            seen = marks.of(db, path, data, slots_of(db, playlist))
            # The file is written only if the playlist can be, and the reverse.
            with db.writing(exclusive=True) as tx:
                if not playlists.update(tx, *playlist.as_stored(), edited=True):
                    raise LibraryBusyError
                stored_marks.write(tx, seen)
                # Keeping a suggestion whose mark was lost changes no byte, but what is learned.
                sources.expire(tx, bytes(path))
                backup = replace_keeping(path, old, data)
            playlist.revision += 1
            return Saved(playlist, path, backup)

    def _read(self, path: Path) -> Version:
        with naming(path):
            data = playlist_bytes(path)
        version = binding.read(self._db, self._matcher, path, data, path)
        marks.remember(self._db, version.marks)
        return version


def _entries(db: Database, playlist: Playlist, style: PathStyle) -> list[Entry]:
    return styles.entries_for(db, style, slots_of(db, playlist, style))


def _target(db: Database, playlist: Playlist, name: str | None, *, copy: bool) -> Path:
    own = playlist.file
    if own and name is None and not copy and _can_replace(db, own, playlist):
        return own
    folder = own.parent if own and os.access(own.parent, os.W_OK) else styles.folder_for_new(db)
    return free_path(folder, playlist.name) if name is None else folder / file_name(name)


def _can_replace(db: Database, path: Path, playlist: Playlist) -> bool:
    """A plugin that wrote the file would soon write over it again."""
    is_m3u = path.suffix.lower() in M3U_EXTENSIONS
    return is_m3u and not binding.is_generated(db, path, playlist.found.values())


def _check_free(path: Path, data: bytes | None, own_digest: str | None) -> None:
    """`own_digest` is given for the playlist's own file, which must be as it was."""
    if own_digest is None:
        problem = "" if data is None else "exists: overwrite it, or choose another name"
    elif data is None:
        problem = "was moved or deleted since it was opened: write it again, or save a copy"
    elif binding.digest_of(data) != own_digest:
        problem = "has changed since it was opened: reload, merge or overwrite it, or save a copy"
    else:
        problem = ""
    if problem:
        raise ConflictError(f"{shown(path.name)} {problem}")


def _written(db: Database, playlist: Playlist, path: Path, *, in_place: bool) -> bytes:
    """Return the playlist as a file at `path`, and note in it how that spells each member."""
    contents = playlist.contents
    mender = binding.mender_for(db, playlist, path)
    if not (playlist.file and contents.frame):
        contents.frame = (contents.frame or Frame()).in_utf8().extended()
        _forget_spellings(playlist, contents.members)
    try:
        spellings = _spellings(db, playlist, contents.frame, mender)
    except EncodingError:
        if in_place:
            raise
        contents.frame = contents.frame.in_utf8()
        legacy = [m for m in contents.members if (s := m.spelled()) and is_legacy(s.location)]
        _forget_spellings(playlist, legacy)
        spellings = _spellings(db, playlist, contents.frame, mender)
    blocks = []
    for member in contents.members:
        if member.key in spellings:
            member.spelling = spellings[member.key]
            blocks.append(member.spelling.lines)
        elif member.spelling:
            blocks.append(rewriting.comments_in(member.spelling.lines))
    return contents.frame.around(blocks)


def _forget_spellings(playlist: Playlist, members: list[Member]) -> None:
    """Have these written afresh if they are in the library, under the comments that they have."""
    for member in members:
        if member.spelling and (member.key in playlist.found or member.song.path):
            member.spelling = Spelling("", b"", rewriting.comments_in(member.spelling.lines))


def _spellings(
    db: Database, playlist: Playlist, frame: Frame, mender: Mender
) -> dict[int, Spelling]:
    spellings = {}
    members, fresh = playlist.contents.entries(), _entries(db, playlist, mender.style)
    for member, entry in zip(members, fresh, strict=True):
        earlier, track = member.spelling, playlist.found.get(member.key)
        lines = earlier.lines if earlier else b""
        if old := member.spelled():
            entry = rewriting.marked_like(
                binding.mended(db, playlist, member, mender) or old, entry
            )
        spelling = binding.spelling_of(entry, frame.block(entry, lines), track)
        spellings[member.key] = binding.carried_over(earlier, spelling)
    return spellings
