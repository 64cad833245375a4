"""Where this user's playlists go, and in which style they spell their paths."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import SoundalikeError, writing_to
from ..store import sources, tracks
from ..store.database import Database
from . import Entry, Slot, ids_in
from .paths import PathStyle, style_of


def entries_for(db: Database, style: PathStyle, slots: Sequence[Slot]) -> list[Entry]:
    found, entries = tracks.by_id(db, ids_in(slots)), []
    for item_id, suggested, unmatched in slots:
        if unmatched:
            entries.append(unmatched._replace(suggested=suggested))
        elif track := found.get(item_id or 0):
            entries.append(Entry(style.spell(track.path), track.label, track.length, suggested))
    return entries


def configured_style(db: Database, playlist: Path | None) -> PathStyle:
    """A playlist with no place of its own, such as a download, cannot be the base."""
    named = {
        "playlist": folder_of(playlist) if playlist else None,
        "library": db.music_folder,
        "absolute": None,
    }
    base, tended = db.settings.relative_to, db.settings.tended
    if playlist and tended and _is_in(db, playlist, tended.folder):
        base = tended.relative_to
    return PathStyle(named.get(base, base), db.settings.prefix)


def _is_in(db: Database, playlist: Path, folder: Path) -> bool:
    """Players find the lists in the music's deeper folders by a scan, and start paths there."""
    parent, top = playlist.parent.resolve(), folder.resolve()
    among_music = parent.is_relative_to(os.path.realpath(db.music_folder))
    return parent == top or (parent.is_relative_to(top) and not among_music)


def folders_for_reading(db: Database, playlist: Path | None) -> list[str]:
    """The configured base comes first, so that what was written reads back the same."""
    folders = [configured_style(db, playlist).base]
    if playlist:
        folders += [folder_of(playlist), os.path.realpath(folder_of(playlist))]
    return list(dict.fromkeys(filter(None, folders)))


def bases_of(db: Database, playlist: Path) -> list[str]:
    """The folders in which a player may start the playlist's relative paths."""
    bases = configured_style(db, playlist).base, folder_of(playlist), db.music_folder
    return list(dict.fromkeys(filter(None, bases)))


def own_style(db: Database, playlist: Path, pairs: Sequence[tuple[str, str]]) -> PathStyle:
    """The style of a file, from pairs of an entry's location and its track's path."""
    bases = folder_of(playlist), db.music_folder
    return style_of(pairs, configured_style(db, playlist), bases)


def folder_for_new(db: Database) -> Path:
    """The configured playlist folder, which is made on first use."""
    if not (folder := db.settings.playlist_folder):
        raise SoundalikeError("there is no playlist folder: name one in soundalike.playlists")
    # One that has held playlists is likelier to be on a drive that is not mounted.
    if not folder.exists() and sources.any_under(db, bytes(folder)):
        raise SoundalikeError(f"cannot find {folder}: mount its drive, or create it again")
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    return folder


def folder_of(playlist: Path) -> str:
    return os.path.dirname(os.path.abspath(playlist))
