"""The set that `completeset` is given: a query, a playlist file or a saved playlist."""

import optparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import SoundalikeError, naming
from ..library import items, playlists
from ..library.database import Database
from ..library.finder import Finder
from ..library.playlists import Slot
from ..library.suggestions import Request
from ..phrases import shown
from . import listed, tell
from .checks import user_path
from .showing import overwrites_its_source

MOST_NAMED = 200


class Given(NamedTuple):
    request: Request
    slots: list[Slot]
    append: Callable[[list[int]], object] | None = None


def given(
    db: Database, options: optparse.Values, args: list[str], request: Request, *, whole: bool
) -> Given:
    """With `whole`, entries that match nothing are kept wherever the set is written."""
    if bool("".join(args).strip()) == bool(options.playlist):
        raise SoundalikeError("give the set as either a query or --playlist FILE")
    if not options.playlist:
        if options.append:
            raise SoundalikeError("--append needs --playlist")
        ids = items.required_ids(db, args)
        in_order = [item["id"] for item in db.lib.items(args)] if options.output else ids
        return Given(request._replace(seeds=ids), [(i, False) for i in in_order])
    if os.path.exists(path := user_path(options.playlist)) and not path.is_dir():
        return _from_file(db, options, request, path, whole=whole)
    return _from_saved(db, request, options.playlist)


def _from_file(
    db: Database, options: optparse.Values, request: Request, path: Path, *, whole: bool
) -> Given:
    from ..library import appending  # A set given as a query needs no parser.
    from ..playlists.reading import parse_playlist, playlist_bytes

    with naming(path):
        entries = parse_playlist(data := playlist_bytes(path), path.suffix)
        if options.append:
            appending.check(path)
    tracks = Finder(db).match(path, entries)
    pairs = list(zip(entries, tracks, strict=True))
    _check_matches(shown(path), len(entries), [entry.location for entry, t in pairs if not t])
    members = [track.id for track in tracks if track]
    # Seeding with what was filled in would let the playlist drift from what was chosen.
    chosen = [track.id for entry, track in pairs if track and not entry.suggested]
    # A playlist written over itself must not lose what did not match.
    keep = whole or not options.output or overwrites_its_source(options)
    style = playlists.own_style(db, path, [(entry.location, t.path) for entry, t in pairs if t])
    return Given(
        request._replace(
            seeds=chosen or members, heard=members, own_sources=[bytes(path.resolve())]
        ),
        [(t.id, entry.suggested) if t else entry for entry, t in pairs if t or keep],
        partial(appending.append, db, path, data, style),
    )


def _from_saved(db: Database, request: Request, name: str) -> Given:
    from ..library.saved import changes, completing, finding, store

    if (playlist_id := store.id_named(db, name)) is None:
        raise SoundalikeError(
            f"there is no file and no saved playlist named {name}: check the path"
        )
    opened = finding.open_playlist(db, playlist_id, finder := Finder(db))
    members = opened.playlist.contents.entries()
    unmatched = [m.song.location or m.song.label for m in members if m.key not in opened.found]
    _check_matches(name, len(members), unmatched)
    return Given(
        completing.request_for(opened, request),
        finding.slots_of(db, opened),
        partial(changes.fill, db, playlist_id, finder),
    )


def _check_matches(playlist: str, entries: int, unmatched: list[str]) -> None:
    if not entries:
        raise SoundalikeError(f"{playlist} lists no tracks")
    if unmatched:
        heading = f"No one track in the library fits {len(unmatched):,} of {entries:,} entries:"
        tell(listed(heading, unmatched, most=MOST_NAMED))
    if len(unmatched) == entries:
        raise SoundalikeError(f"no entry of {playlist} is in the library: import its music first")
