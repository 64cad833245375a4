"""Edit saved playlists, so that no client's edit undoes another's."""

import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from typing import NamedTuple

from ...errors import LibraryBusyError
from ...playlists.editing import (
    Add,
    AnyEdit,
    Arrange,
    Contents,
    Dismiss,
    Edit,
    Keep,
    Member,
    Move,
    Remove,
    Rename,
    Restore,
    Several,
    Song,
)
from .. import listings
from ..database import Database
from ..finder import Finder
from . import receipts, store, versions
from .finding import Opened, find_songs, open_playlist
from .store import Playlist

LEAST_WAIT_SECONDS = 5
_one_at_a_time = threading.RLock()


class Changed(NamedTuple):
    opened: Opened
    undo: Edit | None


def create(db: Database, name: str, item_ids: Iterable[int], token: str = "") -> int:
    contents = Contents()
    contents.add(listing.song() for listing in listings.required(db, item_ids))
    with turn(db):
        return store.create(db, Playlist(name, contents), token)


def edit(
    db: Database, playlist_id: int, finder: Finder, wanted: AnyEdit, token: str = ""
) -> Changed:
    return change(db, playlist_id, finder, lambda opened: _apply(db, opened, wanted), token)


def fill(
    db: Database,
    playlist_id: int,
    finder: Finder,
    ids: list[int],
    before: int | None = None,
    token: str = "",
) -> Changed:
    """Add tracks as suggestions, not as the user's choice."""

    def add(opened: Opened) -> Edit | None:
        contents = opened.playlist.contents
        return contents.add(_new_songs(db, opened, contents.entries(), ids), before, suggested=True)

    return change(db, playlist_id, finder, add, token)


def change(
    db: Database,
    playlist_id: int,
    finder: Finder,
    apply: Callable[[Opened], Edit | None],
    token: str = "",
    *,
    from_file: bool = False,
) -> Changed:
    """`apply` edits the playlist and returns what undoes that.

    What is taken `from_file` is no edit of the playlist's own, and is always stored.
    """
    with turn(db):
        while True:
            opened = open_playlist(db, playlist_id, finder)
            if earlier := repeated(db, opened, token):
                return earlier
            playlist = opened.playlist
            if playlist.file and playlist.contents.filed is None:
                versions.state_of(db, opened, finder)  # Notes what the file holds, for a merge.
            before = playlist.contents.order()
            undo = apply(opened)
            if playlist.contents.order() != before and not from_file:
                playlist.unsaved, playlist.only_opened = True, False
            # Found first, so that an error always means that nothing was changed.
            changed = Changed(find_songs(db, playlist, finder), undo)
            differs = undo or opened.outdated or from_file
            if not differs or store.update(db, playlist, undo, token):
                return changed


def repeated(db: Database, opened: Opened, token: str) -> Changed | None:
    """The answer to a request that has been carried out already."""
    undo = receipts.undo_given(db, token, opened.playlist.id)
    return Changed(opened, undo) if undo else None


def _new_songs(db: Database, opened: Opened, members: list[Member], ids: list[int]) -> list[Song]:
    """The songs of those items that are not among `members`."""
    present = set(opened.ids(members))
    return [one.song() for one in listings.required(db, ids) if one.id not in present]


@contextmanager
def turn(db: Database) -> Generator[None]:
    """Queue this process's writers here, as SQLite would have them poll."""
    if not _one_at_a_time.acquire(timeout=max(db.lib.timeout, LEAST_WAIT_SECONDS)):
        raise LibraryBusyError
    try:
        yield
    finally:
        _one_at_a_time.release()


def _apply(db: Database, opened: Opened, wanted: AnyEdit) -> Edit | None:
    playlist, contents = opened.playlist, opened.playlist.contents
    match wanted:
        case Add(ids, before):
            if songs := _new_songs(db, opened, contents.entries(), ids):
                return contents.add(songs, before)
            # To add what was filled in is to choose it.
            wanted_ids = set(ids)
            return contents.keep([k for k, t in opened.found.items() if t.id in wanted_ids], True)
        case Dismiss(ids):
            return contents.add(_new_songs(db, opened, contents.dismissals(), ids), dismissed=True)
        case Move(key, before):
            return contents.move(key, before)
        case Arrange(keys):
            return contents.arrange(keys)
        case Remove(keys):
            return contents.remove(keys)
        case Restore(keys):
            return contents.restore(keys)
        case Keep(keys, kept):
            return contents.keep(keys, kept)
        case Several(edits):
            return contents.several(edits)
        case Rename(name):
            old, playlist.name = playlist.name, store.checked_name(db, name, playlist.id)
            return Rename(old) if old != playlist.name else None
