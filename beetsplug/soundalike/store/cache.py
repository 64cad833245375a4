"""Keep what is slow to work out, with a record of the versions that it was made from."""

import json
from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from beets.dbcore.db import Transaction
from numpy.typing import NDArray

from ..errors import SoundalikeError
from ..settings import DEFAULT_LISTENER
from . import blobs
from .database import Database

Arrays = Mapping[str, NDArray[Any]]


class Versions(NamedTuple):
    """The inputs of a result. Those that it does not depend on are left at their defaults."""

    code: int = 0
    analyses: str = ""
    """Of the excerpts and the descriptors."""
    files: int = 0
    """Rises when files are analysed."""
    tags: int = 0
    """Rises when beets changes tags."""
    model: int = 0
    """The id of a fit."""
    parts: int = 0
    """Rises when tracks are added to that fit."""
    tracks: str = ""
    """This and the rest are digests."""
    lists: str = ""
    borrowed: str = ""
    """Of the other listeners' lists."""
    weights: str = ""
    settings: str = ""

    def only(self, *names: str) -> "Versions":
        return Versions(**{name: getattr(self, name) for name in names})

    def agree(self, other: "Versions", *names: str) -> bool:
        return self.only(*names) == other.only(*names)

    def text(self) -> str:
        return json.dumps({name: value for name, value in self._asdict().items() if value})


class Cached(NamedTuple):
    versions: Versions
    arrays: Arrays


def library_versions(db: Database) -> Versions:
    state = dict(map(tuple, db.rows("SELECT name, value FROM soundalike_state")))
    return Versions(analyses=db.version, files=state["files_revision"], tags=state["tags_revision"])


def own(db: Database, kind: str) -> str:
    """The name under which a listener's own result of this kind is kept."""
    return kind if db.listener == DEFAULT_LISTENER else f"{kind} of {db.listener}"


def note_change(tx: Transaction, of: Literal["files", "tags"]) -> None:
    tx.mutate("UPDATE soundalike_state SET value = value + 1 WHERE name = ?", [f"{of}_revision"])


def digest(parts: Iterable[bytes]) -> str:
    return blake2b(b"".join(parts), digest_size=8).hexdigest()


def cached(
    db: Database,
    kind: str,
    inputs: Versions,
    build: Callable[[Cached | None], Arrays],
    *,
    must_store: bool = False,
) -> Arrays:
    """Return what is stored of this kind if it was made from `inputs`, or else build and store it.

    `build` is given the outdated result, of which it may use what still holds. Unless
    `must_store`, a library that is locked or read-only is no error.
    """
    if (earlier := load(db, kind)) and earlier.versions == inputs:
        return earlier.arrays
    encoded = {name: blobs.encode(array) for name, array in build(earlier).items()}
    try:
        store(db, kind, inputs, encoded)
    except SoundalikeError:
        if must_store:
            raise
    # As they will be read back, so that every query agrees.
    return {name: blobs.decode(data) for name, data in encoded.items()}


def store(db: Database, kind: str, versions: Versions, encoded: Mapping[str, bytes]) -> None:
    with db.writing() as tx:
        tx.mutate("DELETE FROM soundalike_learned WHERE kind = ?", [kind])
        tx.mutate_many(
            "INSERT INTO soundalike_learned VALUES (?, ?, ?, ?)",
            [(kind, name, versions.text(), data) for name, data in encoded.items()],
        )


def versions_of(db: Database, kind: str) -> Versions | None:
    stored = load(db, kind, names="")
    return stored.versions if stored else None


def load(db: Database, kind: str, names: str = "*") -> Cached | None:
    """Return what is stored, however old, with only the arrays whose names fit a glob."""
    rows = db.rows(
        """SELECT basis, name, CASE WHEN name GLOB ? THEN data END
           FROM soundalike_learned WHERE kind = ?""",
        *(names, kind),
    )
    arrays = {name: blobs.decode(data) for _, name, data in rows if data}
    return Cached(Versions(**json.loads(rows[0]["basis"])), arrays) if rows else None
