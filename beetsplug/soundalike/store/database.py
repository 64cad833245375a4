"""Reads and all-or-nothing writes on the beets library."""

import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from beets.dbcore.db import Transaction
from beets.library import Library

from ..audio import EXCERPTS_VERSION, Descriptor
from ..audio.descriptors import DESCRIPTORS
from ..errors import using_library
from ..settings import Settings
from . import HAS_ITEM

# Takes any number of ids as one parameter, made by `id_list`.
IN_LIST = "IN (SELECT value FROM json_each(?))"
OF_KEY = "(SELECT id FROM soundalike_analyses WHERE audio_key = ?)"
STORED_PATH = "CAST(coalesce(items.path, '') AS BLOB)"


def id_list(ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, ids)))


def as_text(*columns: str) -> str:
    """SQL for columns that other programs may have left null, or of another type."""
    return ", ".join(f"CAST(coalesce({column}, '') AS TEXT)" for column in columns)


def has_descriptor(descriptor: Descriptor) -> str:
    """SQL for whether `soundalike_analyses a` has it, in its current version."""
    return f"""EXISTS (SELECT 1 FROM soundalike_descriptors d WHERE d.analysis_id = a.id
        AND d.name = '{descriptor.name}' AND d.version = {descriptor.version})"""


class Database:
    """Any thread may use it. `schema.open_database` makes one whose tables are in place."""

    def __init__(self, lib: Library, settings: Settings) -> None:
        self._first_lib, self._own = lib, threading.local()
        self._own.lib, self._watching = lib, threading.Lock()
        self.settings = settings
        self.listener = settings.listener
        self.mine = f"listener = '{self.listener}'"
        """SQL for this listener's rows. A name holds no quote."""
        self.music_folder = os.fsdecode(lib.directory)
        self._inside = os.path.join(self.music_folder, "")
        self.excerpts = f"{EXCERPTS_VERSION}/{settings.excerpts}"
        """Only analyses of these excerpts are used."""
        needed = sorted(f"{d.name}{d.version}" for d in DESCRIPTORS if d.needed)
        self.version = "/".join([self.excerpts, *needed])
        """A file that was linked under this version has all that the model needs."""
        self.link = f"{HAS_ITEM} AND f.version = '{self.version}'"
        self.linked = f"items JOIN soundalike_files f ON {self.link}"

    @property
    def lib(self) -> Library:
        """Each thread has a Library of its own, as threads would queue for a shared one."""
        if not hasattr(self._own, "lib"):
            # This also tells beets the music folder, which each thread must do for itself.
            with using_library():
                self._own.lib = Library(self._first_lib.path, self.music_folder)
        lib: Library = self._own.lib
        return lib

    def of(self, listener: str) -> "Database":
        if listener == self.listener:
            return self
        other = Database(self._first_lib, self.settings.of(listener))
        other._own = self._own  # Else each thread would open the library again for each.
        return other

    def others(self) -> list["Database"]:
        return [self.of(name) for name in self.settings.listeners if name != self.listener]

    def path_of(self, stored_path: bytes) -> str:
        path = os.fsdecode(stored_path)  # `os.path.join` takes twice as long as all of this.
        return os.path.normpath(path if os.path.isabs(path) else self._inside + path)

    def rows(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with using_library(), self.lib.transaction() as tx:
            return tx.query(statement, values)

    def column(self, statement: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(statement, *values)]

    def integers(self, statement: str, *values: Any) -> list[int]:
        """Return the column named `id`, in no set order. One string is quicker than many rows."""
        (ids,) = self.column(f"SELECT json_group_array(id) FROM ({statement})", *values)
        return list(json.loads(ids))

    @contextmanager
    def writing(self, *, exclusive: bool = False) -> Generator[Transaction]:
        """With `exclusive`, not even a reader can hold up the commit."""
        # beets commits even after an exception, and keeps its lock for ever if that
        # commit fails. Ending the transaction here leaves it nothing to commit.
        with using_library(), self.lib.transaction() as tx:
            # This fails if beets has a transaction open, which is not ours to roll back.
            tx.mutate("BEGIN EXCLUSIVE" if exclusive else "BEGIN IMMEDIATE")
            try:
                yield tx
                tx.mutate("COMMIT")
            except BaseException:
                with suppress(sqlite3.OperationalError):  # It may have ended already.
                    tx.mutate("ROLLBACK")
                raise

    def data_version(self) -> int:
        """Changes with any write to the library, by any program, in WAL mode too."""
        with using_library(), self._watching:
            (version,) = self._watcher.execute("PRAGMA data_version").fetchone()
        return int(version + self._first_lib.revision)  # No other connection sees one in memory.

    @cached_property
    def _watcher(self) -> sqlite3.Connection:
        """A connection is told only of the writes of others, so this one makes none."""
        connection = sqlite3.connect(self.lib.path, self.lib.timeout, check_same_thread=False)
        # Closing it at exit would crash a daemon thread that is using it.
        weakref.finalize(self, connection.close).atexit = False
        return connection
