"""Named arrays of each kind that is learned, with what they were learned from."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from . import blobs
from .database import Database

Arrays = Mapping[str, NDArray[Any]]


def basis(db: Database, kind: str) -> str:
    return "".join(db.column("SELECT basis FROM soundalike_learned WHERE kind = ? LIMIT 1", kind))


def load(db: Database, kind: str, names: str = "*") -> tuple[str, Arrays]:
    """Return the basis, and the arrays whose names fit a glob."""
    statement = "SELECT basis, name, data FROM soundalike_learned WHERE kind = ? AND name GLOB ?"
    rows = db.rows(statement, kind, names)
    return rows[0]["basis"] if rows else "", {name: blobs.decode(data) for _, name, data in rows}


def store(db: Database, kind: str, basis: str, encoded: Mapping[str, bytes]) -> None:
    rows = [(kind, name, basis, data) for name, data in encoded.items()]
    with db.writing() as tx:
        tx.mutate("DELETE FROM soundalike_learned WHERE kind = ?", [kind])
        tx.mutate_many("INSERT INTO soundalike_learned VALUES (?, ?, ?, ?)", rows)
