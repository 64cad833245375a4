"""The set that `completeset` is given: a query, a playlist file or a saved playlist."""

import optparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import SoundalikeError, naming
from ..library import items, marks, playlist_files
from ..library.database import Database
from ..library.finder import Finder
from ..library.playlist_files import PlaylistFile
from ..library.playlists import Slot, ids_in, is_suggested
from ..library.sources import origins
from ..library.suggestions import Request
from ..phrases import shown
from ..playlists import EXTENSIONS, M3U_EXTENSIONS, Entry, reading
from ..playlists.causes import causes_of
from ..playlists.text import readable
from . import listed, tell
from .checks import user_path

MOST_NAMED = 200
PIPE = "-"


class Given(NamedTuple):
    request: Request
    slots: list[Slot]
    append: Callable[[list[int]], object] | None = None
    file: PlaylistFile | None = None


def given(
    db: Database, options: optparse.Values, args: list[str], request: Request, *, whole: bool
) -> Given:
    """With `whole`, entries that match nothing are kept wherever the set is written."""
    if bool("".join(args).strip()) == bool(name := options.playlist):
        raise SoundalikeError("give the set as either a query or --playlist FILE")
    if not name:
        if options.append:
            raise SoundalikeError("--append needs --playlist")
        ids = items.required_ids(db, args)
        in_order = items.ids_as_listed(db, args) if options.output else ids
        return Given(request._replace(seeds=ids), [(i, False) for i in in_order])
    path = user_path(name)
    if name != PIPE and (not os.path.exists(path) or path.is_dir()):
        from ..library.saved import store

        if playlist_id := store.id_named(db, name):
            return _from_saved(db, request, playlist_id)
        path = _in_playlist_folders(db, name)
    return _from_file(db, options, request, path, whole=whole)


def _in_playlist_folders(db: Database, name: str) -> Path:
    """The name may lack its extension, as MPD's do."""
    names = [name + extension for extension in ("", *sorted(EXTENSIONS))]
    for root in db.settings.playlists:
        for path in [root] if root.name in names and root.is_file() else map(root.joinpath, names):
            if os.path.isfile(path):
                return path
    raise SoundalikeError(f"there is no file and no saved playlist named {name}: check the path")


def _from_file(
    db: Database, options: optparse.Values, request: Request, path: Path, *, whole: bool
) -> Given:
    name = "the standard input" if options.playlist == PIPE else shown(path)
    with naming(name):
        file = _read(db, None if options.playlist == PIPE else path)
        if path.suffix and path.suffix.lower() not in EXTENSIONS and not any(file.tracks):
            raise reading.unknown_kind(path.suffix)
        # The other formats have no place for the mark that keeps suggestions from being learned.
        if options.append and not (path.suffix.lower() in M3U_EXTENSIONS and path.is_file()):
            raise SoundalikeError("--append adds to M3U files only: write one with -o")
    _check_matches(name, file.slots)
    marks.remember(db, file.marks)
    members = ids_in(file.slots)
    # Seeding with what was filled in would let the playlist drift from what was chosen.
    chosen = ids_in(slot for slot in file.slots if not is_suggested(slot))
    # A playlist written over itself must not lose what did not match.
    keep = whole or not options.output or file.is_at(user_path(options.output))
    own = [bytes(file.path)] if file.path else []
    return Given(
        request._replace(seeds=chosen or members, heard=members, own_sources=own),
        [slot for slot in file.slots if keep or not isinstance(slot, Entry)],
        partial(playlist_files.append, db, path, file),
        file,
    )


def _read(db: Database, path: Path | None) -> PlaylistFile:
    data = reading.playlist_bytes(path) if path else reading.piped_bytes(sys.stdin.buffer)
    if not (path and path.is_file()):
        path = origins.file_with(db, data)
    return playlist_files.read(db, Finder(db), data, path.suffix if path else "", path)


def _from_saved(db: Database, request: Request, playlist_id: int) -> Given:
    from ..library.saved import changes, completing, exchange, finding

    opened = finding.open_playlist(db, playlist_id, finder := Finder(db))
    slots = exchange.slots_as_spelled(db, opened)
    _check_matches(opened.playlist.name, slots)
    return Given(
        completing.request_for(opened, request),
        slots,
        partial(changes.fill, db, playlist_id, finder),
    )


def _check_matches(playlist: str, slots: list[Slot]) -> None:
    if not slots:
        raise SoundalikeError(f"{playlist} lists no tracks")
    unmatched = [slot.location for slot in slots if isinstance(slot, Entry)]
    causes = causes_of(unmatched)
    if unmatched:
        heading = f"No one track in the library fits {len(unmatched):,} of {len(slots):,} entries:"
        tell(listed(heading, list(map(readable, unmatched)), most=MOST_NAMED))
    if len(unmatched) == len(slots):
        cure = "; ".join(causes) or "import its music first"
        raise SoundalikeError(f"no entry of {playlist} is in the library: {cure}")
    for cause in causes:
        tell(f"In {playlist}, {cause}.")
