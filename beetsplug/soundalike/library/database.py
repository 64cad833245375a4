"""Reads and all-or-nothing writes on the beets library."""

import json
import os
import sqlite3
import threading
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from beets.dbcore.db import DBAccessError, Transaction
from beets.library import Library
from beets.util import syspath

from ..audio import ANALYSIS_VERSION
from ..errors import LibraryBusyError, SoundalikeError
from ..settings import Settings
from .schema import MIGRATIONS

# Takes any number of ids as one parameter, made by `id_list`.
IN_LIST = "IN (SELECT value FROM json_each(?))"
# Joins `items` to `soundalike_files f`. An item that has taken a removed one's id differs
# from it in both path and date; a moved one in path alone.
HAS_ITEM = """f.item_id = items.id
    AND (f.path = CAST(items.path AS BLOB) OR f.added = items.added)"""
# The same, given the analysis version.
LINKED = f"{HAS_ITEM} AND f.version = ?"
CURES = {
    "full": "free some space, and try again",
    "readonly": "allow writing to its file and folder",
    "malformed": "restore it from a backup",
}


def id_list(ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, ids)))


def as_text(*columns: str) -> str:
    """SQL for columns that other programs may have left null, or of another type."""
    return ", ".join(f"CAST(coalesce({column}, '') AS TEXT)" for column in columns)


class Database:
    def __init__(self, lib: Library, settings: Settings) -> None:
        self._lib = lib
        self.settings = settings
        self.version = f"{ANALYSIS_VERSION}/{settings.excerpts}"
        """Only analyses of this version are used."""
        if self._schema_version() < len(MIGRATIONS):
            self._migrate()

    @property
    def lib(self) -> Library:
        return self._lib

    def rows(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with explained_errors(), self.lib.transaction() as tx:
            return tx.query(statement, values)

    def column(self, statement: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(statement, *values)]

    def integers(self, statement: str, *values: Any) -> list[int]:
        """Return the column named `id`, in no set order. One string is quicker than many rows."""
        (ids,) = self.column(f"SELECT json_group_array(id) FROM ({statement})", *values)
        return list(json.loads(ids))

    def is_empty(self) -> bool:
        return not self.rows("SELECT 1 FROM items LIMIT 1")

    def has_saved_playlists(self) -> bool:
        return bool(self.rows("SELECT 1 FROM soundalike_playlists LIMIT 1"))

    def file_at(self, stored_path: bytes) -> Path:
        return Path(os.fsdecode(os.path.join(self.lib.directory, stored_path)))

    def has_file(self, stored_path: bytes) -> bool:
        return os.path.isfile(syspath(os.path.join(self.lib.directory, stored_path)))

    def state(self, name: str) -> int:
        return int(self.column("SELECT value FROM soundalike_state WHERE name = ?", name)[0])

    def revision(self) -> str:
        """Changes when files are analysed, and when beets changes tags."""
        return f"{self.state('files_revision')}.{self.state('tags_revision')}"

    def note_changed_tags(self) -> None:
        with self.writing() as tx:
            raise_revision(tx, "tags")

    @contextmanager
    def writing(self, *, exclusive: bool = False) -> Generator[Transaction]:
        """With `exclusive`, not even a reader can hold up the commit."""
        # beets commits even after an exception, and keeps its lock for ever if that
        # commit fails. Ending the transaction here leaves it nothing to commit.
        with explained_errors(), self.lib.transaction() as tx:
            # This fails if beets has a transaction open, which is not ours to roll back.
            tx.mutate("BEGIN EXCLUSIVE" if exclusive else "BEGIN IMMEDIATE")
            try:
                yield tx
                tx.mutate("COMMIT")
            except BaseException:
                with suppress(sqlite3.OperationalError):  # It may have ended already.
                    tx.mutate("ROLLBACK")
                raise

    def _schema_version(self) -> int:
        if not is_set_up(self.lib):
            return 0
        version = self.state("schema_version")
        if version > len(MIGRATIONS):
            raise SoundalikeError(
                "a newer release of beets-soundalike has used this library: upgrade the plugin"
            )
        return version

    def _migrate(self) -> None:
        with self.writing() as tx:
            # Asked again under the lock, as another process may have come first.
            for migration in MIGRATIONS[self._schema_version() :]:
                for statement in migration:
                    tx.mutate(statement)
            tx.mutate(
                "UPDATE soundalike_state SET value = ? WHERE name = 'schema_version'",
                [len(MIGRATIONS)],
            )


def is_set_up(lib: Library) -> bool:
    with explained_errors(), lib.transaction() as tx:
        return bool(tx.query("SELECT 1 FROM sqlite_master WHERE name = 'soundalike_state'"))


def raise_revision(tx: Transaction, of: str) -> None:
    tx.mutate("UPDATE soundalike_state SET value = value + 1 WHERE name = ?", [f"{of}_revision"])


class SharedDatabase(Database):
    """For many threads. Each has a Library of its own, as they would queue for a shared one."""

    def __init__(self, lib: Library, settings: Settings) -> None:
        self._own = threading.local()
        super().__init__(lib, settings)

    @property
    def lib(self) -> Library:
        if not hasattr(self._own, "lib"):
            # This also tells beets the music folder, which each thread must do for itself.
            with explained_errors():
                self._own.lib = Library(self._lib.path, os.fsdecode(self._lib.directory))
        lib: Library = self._own.lib
        return lib


class Writes:
    """Notices any write to the library, in WAL mode too, through a connection that makes none."""

    def __init__(self, db: Database) -> None:
        self._connection = sqlite3.connect(db.lib.path, db.lib.timeout, check_same_thread=False)

    def count(self) -> int:
        with explained_errors():
            return int(self._connection.execute("PRAGMA data_version").fetchone()[0])


@contextmanager
def explained_errors() -> Generator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, DBAccessError) as error:
        if "locked" in str(error):
            raise LibraryBusyError from error
        cure = next((f": {cure}" for sign, cure in CURES.items() if sign in str(error)), "")
        raise SoundalikeError(f"cannot use the library: {error}{cure}") from error
