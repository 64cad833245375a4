"""Edit saved playlists, so that no client's edit undoes another's."""

import threading
from collections.abc import Callable, Generator, Iterable, Set
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from ...errors import LibraryBusyError, NotFoundError
from ...store import playlists, tracks
from ...store.database import Database
from ...store.playlists import Summary
from .. import edits
from ..contents import Member, Reference
from ..edits import AnyEdit, Edit
from ..matching import Matcher
from . import Playlist, binding
from .finding import find_songs, open_playlist

LEAST_WAIT_SECONDS = 5
_one_at_a_time = threading.RLock()


class Changed(NamedTuple):
    playlist: Playlist
    undo: Edit | None


class SavedPlaylists:
    """A request that is sent again with the same `token` changes nothing more."""

    def __init__(self, db: Database, matcher: Matcher) -> None:
        self.db, self.matcher = db, matcher

    def summaries(self) -> list[Summary]:
        return playlists.summaries(self.db)

    def deleted(self) -> list[Summary]:
        return playlists.deleted(self.db)

    def version(self) -> str:
        return playlists.version(self.db)

    def open(self, playlist_id: int) -> Playlist:
        return open_playlist(self.db, playlist_id, self.matcher)

    def create(self, name: str, item_ids: Iterable[int], token: str = "") -> Playlist:
        playlist = Playlist(name)
        playlist.contents.add(map(Reference.to, tracks.required(self.db, item_ids)))
        return self.add(playlist, token)

    def add(self, playlist: Playlist, token: str = "") -> Playlist:
        with self.turn():
            playlist_id = playlists.create(self.db, *playlist.as_stored(), token)
        return self.open(playlist_id)

    def delete(self, playlist_id: int) -> None:
        playlists.delete(self.db, playlist_id)

    def restore(self, playlist_id: int) -> Playlist:
        playlists.restore(self.db, playlist_id)
        return self.open(playlist_id)

    def edit(self, playlist_id: int, edit: AnyEdit, token: str = "") -> Changed:
        return self.change(playlist_id, lambda playlist: self._apply(playlist, edit), token)

    def fill(
        self, playlist_id: int, ids: list[int], before: int | None = None, token: str = ""
    ) -> Changed:
        """Add tracks as suggestions, not as the user's choice."""

        def add(playlist: Playlist) -> Edit | None:
            songs = self._new_songs(playlist, playlist.contents.entries(), ids)
            return playlist.contents.add(songs, before, suggested=True)

        return self.change(playlist_id, add, token)

    def follow_library(self, changed_ids: Set[int] | None = None) -> None:
        """Store what is now known of each song, for the day that its item is replaced.

        Given the items that have changed, look only at the playlists that hold one.
        """
        for summary in self.summaries():
            with suppress(NotFoundError):  # Deleted just now.
                if changed_ids is None or self._holds_any(summary.id, changed_ids):
                    self.change(summary.id, lambda _: None)

    def change(
        self,
        playlist_id: int,
        apply: Callable[[Playlist], Edit | None],
        token: str = "",
        *,
        from_file: bool = False,
    ) -> Changed:
        """`apply` edits the playlist and returns what undoes that.

        What is taken `from_file` is no edit of the playlist's own, and is always stored.
        """
        db, matcher = self.db, self.matcher
        with self.turn():
            while True:
                outdated = find_songs(db, playlist := Playlist.load(db, playlist_id), matcher)
                if earlier := self.repeated(playlist, token):
                    return earlier
                if playlist.file and playlist.contents.filed is None:
                    binding.state_of(db, playlist, matcher)  # Notes the file's entries, to merge.
                before = playlist.contents.order()
                undo = apply(playlist)
                if playlist.contents.order() != before and not from_file:
                    playlist.unsaved, playlist.only_opened = True, False
                if undo:  # Before it is stored, so that an error means that nothing was changed.
                    find_songs(db, playlist, matcher)
                if not (undo or outdated or from_file) or self._update(playlist, undo, token):
                    return Changed(playlist, undo)

    def repeated(self, playlist: Playlist, token: str) -> Changed | None:
        """The answer to a request that has been carried out already."""
        undo = playlists.undo_given(self.db, token, playlist.id)
        return Changed(playlist, msgspec.json.decode(undo, type=AnyEdit)) if undo else None

    @contextmanager
    def turn(self) -> Generator[None]:
        """Queue this process's writers here, as SQLite would have them poll."""
        if not _one_at_a_time.acquire(timeout=max(self.db.lib.timeout, LEAST_WAIT_SECONDS)):
            raise LibraryBusyError
        try:
            yield
        finally:
            _one_at_a_time.release()

    def _update(self, playlist: Playlist, undo: Edit | None, token: str) -> bool:
        summary, contents = playlist.as_stored()
        with self.db.writing() as tx:
            written = playlists.update(tx, summary, contents, edited=bool(undo))
            if written and undo:
                playlists.write_receipt(tx, token, playlist.id, msgspec.json.encode(undo))
        playlist.revision += written
        return written

    def _holds_any(self, playlist_id: int, item_ids: Set[int]) -> bool:
        members = Playlist.load(self.db, playlist_id).contents.members
        return any(member.song.item_id in item_ids for member in members)

    def _new_songs(
        self, playlist: Playlist, members: list[Member], ids: list[int]
    ) -> list[Reference]:
        """The songs of those items that are not among `members`."""
        present = set(playlist.ids(members))
        return [Reference.to(one) for one in tracks.required(self.db, ids) if one.id not in present]

    def _apply(self, playlist: Playlist, edit: AnyEdit) -> Edit | None:
        contents = playlist.contents
        match edit:
            case edits.Add(ids, before):
                if songs := self._new_songs(playlist, contents.entries(), ids):
                    return contents.add(songs, before)
                # To add what was filled in is to choose it.
                wanted = set(ids)
                return contents.keep([k for k, t in playlist.found.items() if t.id in wanted], True)
            case edits.Dismiss(ids):
                songs = self._new_songs(playlist, contents.dismissals(), ids)
                return contents.add(songs, dismissed=True)
            case edits.Move(key, before):
                return contents.move(key, before)
            case edits.Rename(name):
                old, playlist.name = (
                    playlist.name,
                    playlists.checked_name(self.db, name, playlist.id),
                )
                return edits.Rename(old) if old != playlist.name else None
            case edits.Several(several):
                return contents.several(several)
            case _:
                return contents.apply(edit)
