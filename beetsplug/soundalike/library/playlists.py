"""Playlist files as lists of the library's items."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import SoundalikeError, writing_to
from ..playlists import Entry
from ..playlists.paths import PathStyle, style_of
from . import listings
from .database import Database

Slot = tuple[int, bool] | Entry
"""An item's id and whether it is a suggestion, or an entry that matches no item."""


def id_in(slot: Slot) -> int | None:
    return None if isinstance(slot, Entry) else slot[0]


def ids_in(slots: Iterable[Slot]) -> list[int]:
    return list(filter(None, map(id_in, slots)))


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
    settings = db.settings
    return PathStyle(named.get(settings.relative_to, settings.relative_to), settings.prefix)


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
