"""Playlist files as lists of the library's items."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import SoundalikeError, writing_to
from ..playlists import Entry
from ..playlists.lookup import Known
from ..playlists.paths import PathStyle, style_of
from . import listings
from .database import Database
from .listings import Listing

Slot = tuple[int, bool] | Entry
"""An item's id and whether it is a suggestion, or an entry that matches no item."""


def id_in(slot: Slot) -> int | None:
    return None if isinstance(slot, Entry) else slot[0]


def ids_in(slots: Iterable[Slot]) -> list[int]:
    return list(filter(None, map(id_in, slots)))


def is_suggested(slot: Slot) -> bool:
    return slot.suggested if isinstance(slot, Entry) else slot[1]


def slots_for(entries: Iterable[Entry], tracks: Iterable[Known | Listing | None]) -> list[Slot]:
    return [(t.id, e.suggested) if t else e for e, t in zip(entries, tracks, strict=True)]


def entries_for(db: Database, style: PathStyle, slots: Sequence[Slot]) -> list[Entry]:
    found = listings.with_ids(db, ids_in(slots))
    entries = []
    for slot in slots:
        if isinstance(slot, Entry):
            entries.append(slot)
        elif track := found.get(slot[0]):
            location = style.spell(str(db.file_at(track.stored_path)))
            entries.append(Entry(location, track.label, track.length, suggested=slot[1]))
    return entries


def configured_style(db: Database, playlist: Path | None) -> PathStyle:
    """A playlist with no place of its own, such as a download, cannot be the base."""
    named = {
        "playlist": folder_of(playlist) if playlist else None,
        "library": music_folder(db),
        "absolute": None,
    }
    base, tended = db.settings.relative_to, db.settings.tended
    if playlist and tended and _is_in(db, playlist, tended.folder):
        base = tended.relative_to
    return PathStyle(named.get(base, base), db.settings.prefix)


def _is_in(db: Database, playlist: Path, folder: Path) -> bool:
    """Players find the lists in the music's deeper folders by a scan, and start paths there."""
    parent, top = playlist.parent.resolve(), folder.resolve()
    among_music = parent.is_relative_to(os.path.realpath(music_folder(db)))
    return parent == top or (parent.is_relative_to(top) and not among_music)


def bases_of(db: Database, playlist: Path) -> list[str]:
    """The folders in which a player may start the playlist's relative paths."""
    bases = configured_style(db, playlist).base, folder_of(playlist), music_folder(db)
    return list(dict.fromkeys(filter(None, bases)))


def own_style(db: Database, playlist: Path, pairs: Sequence[tuple[str, str]]) -> PathStyle:
    """The style of a file, from pairs of an entry's location and its track's path."""
    bases = folder_of(playlist), music_folder(db)
    return style_of(pairs, configured_style(db, playlist), bases)


def folder_for_new(db: Database) -> Path:
    """The configured playlist folder, which is made on first use."""
    if not (folder := db.settings.playlist_folder):
        raise SoundalikeError("there is no playlist folder: name one in soundalike.playlists")
    # One that has held playlists is likelier to be on a drive that is not mounted.
    used = "SELECT 1 FROM soundalike_sources WHERE instr(path, ?) = 1"
    if not folder.exists() and db.rows(used, bytes(folder) + os.sep.encode()):
        raise SoundalikeError(f"cannot find {folder}: mount its drive, or create it again")
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    return folder


def folder_of(playlist: Path) -> str:
    return os.path.dirname(os.path.abspath(playlist))


def music_folder(db: Database) -> str:
    return os.fsdecode(db.lib.directory)
