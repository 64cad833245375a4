"""Store analyses by audio key, and their descriptors by name and version. Link items to them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from beets.dbcore.db import Transaction

from ..arrays import Floats
from ..audio import Analysis, Descriptor, Stored
from ..audio.descriptors import DESCRIPTORS
from ..errors import SoundalikeError
from . import HAS_ITEM, cache, old_keys, sources
from .database import IN_LIST, OF_KEY, Database, has_descriptor, id_list
from .files import File

DELETED_AT_ONCE = 2000
LENGTH_TOLERANCE = 2


class Outcome(NamedTuple):
    """What a worker found in a file: the fields of `audio.Heard`, or a problem."""

    file: File
    key: bytes | None = None
    analysis: Analysis | None = None
    old_key: bytes | None = None
    problem: str | None = None
    retry: bool = False
    """The problem may pass without the file changing."""


def keys(db: Database, *, lacking: Descriptor | None = None) -> list[bytes]:
    lacks = f"AND NOT {has_descriptor(lacking)}" if lacking else ""
    statement = f"SELECT audio_key FROM soundalike_analyses a WHERE version = ? {lacks}"
    return db.column(statement, db.excerpts)


def stored(db: Database) -> Stored:
    gaps = tuple((one.name, b"".join(keys(db, lacking=one))) for one in DESCRIPTORS)
    return Stored(b"".join(keys(db)), gaps, old_keys.waiting_traces(db))


def lacking(db: Database, descriptor: Descriptor) -> set[int]:
    # SQLite would go by the index of keys, whose random order takes four times as long.
    in_order = "SELECT id FROM soundalike_analyses a NOT INDEXED"
    return set(db.integers(f"{in_order} WHERE NOT {has_descriptor(descriptor)}"))


def save(db: Database, outcomes: Sequence[Outcome]) -> None:
    if not outcomes:
        return
    had_other_audio = """SELECT 1 FROM soundalike_files JOIN soundalike_analyses a
        ON a.id = analysis_id WHERE item_id = ? AND audio_key != ?"""
    with db.writing() as tx:
        for file, key, analysis, old_key, problem, retry in outcomes:
            if key and analysis:
                seconds, fingerprint, values = analysis
                encoded = {d: d.encode(values[d.name]) for d in DESCRIPTORS if d.name in values}
                write(db, tx, key, seconds, fingerprint, encoded)
            elif key and old_key:
                old_keys.replace(db, tx, old_key, key)
            if tx.query(had_other_audio, [file.item_id, key]):
                sources.expire(tx)  # A list that names the file now has another song.
            size, mtime_ns = file.stamp if file.stamp and not retry else (None, None)
            tx.mutate(
                f"""REPLACE INTO soundalike_files
                    SELECT id, ?, added, ?, ?, ?, {OF_KEY}, ? FROM items WHERE id = ?""",
                [file.stored_path, size, mtime_ns, db.version, key, problem, file.item_id],
            )
        cache.note_change(tx, "files")


def write(
    db: Database,
    tx: Transaction,
    key: bytes,
    seconds: float,
    fingerprint: bytes,
    encoded: Mapping[Descriptor, bytes],
) -> None:
    """The analysis keeps its id, and its other descriptors if they are of the same excerpts."""
    earlier = tx.query("SELECT id, version FROM soundalike_analyses WHERE audio_key = ?", [key])
    analysis_id, excerpts = earlier[0] if earlier else (None, None)
    if excerpts != db.excerpts:
        analysis_id = tx.mutate(
            "REPLACE INTO soundalike_analyses VALUES (?, ?, ?, ?, ?)",
            [analysis_id, key, db.excerpts, seconds, fingerprint],
        )
        tx.mutate("DELETE FROM soundalike_descriptors WHERE analysis_id = ?", [analysis_id])
    else:
        tx.mutate_many(
            "DELETE FROM soundalike_descriptors WHERE analysis_id = ? AND name = ?",
            [(analysis_id, descriptor.name) for descriptor in encoded],
        )
    tx.mutate("UPDATE soundalike_measures SET version = 0 WHERE analysis_id = ?", [analysis_id])
    tx.mutate_many(
        "INSERT INTO soundalike_descriptors VALUES (?, ?, ?, ?)",
        [(analysis_id, d.name, d.version, data) for d, data in encoded.items()],
    )


def ids_in_use(db: Database) -> list[int]:
    """The analyses that some item has."""
    return sorted(set(db.integers(f"SELECT analysis_id AS id FROM {db.linked} WHERE analysis_id")))


def in_order_of_audio(db: Database, ids: Sequence[int]) -> list[int]:
    """Keys are hashes, so this order is the same anywhere and any start of it is a fair sample."""
    statement = f"SELECT id FROM soundalike_analyses WHERE id {IN_LIST} ORDER BY audio_key"
    return db.column(statement, id_list(ids))


def fingerprint(db: Database, audio_key: bytes) -> bytes:
    """Empty where no analysis has the key."""
    statement = "SELECT fingerprint FROM soundalike_analyses WHERE audio_key = ?"
    return b"".join(db.column(statement, audio_key))


def load(db: Database, descriptor: Descriptor, ids: Sequence[int]) -> Floats:
    """Return one descriptor of these analyses, in their order."""
    by_id = encoded(db, descriptor, ids)
    if by_id.keys() != set(ids):
        raise SoundalikeError("analyses were pruned during the query: try again")
    return descriptor.decode(b"".join(by_id[i] for i in ids))


def load_where_stored(db: Database, descriptor: Descriptor, ids: Sequence[int]) -> Floats:
    """The same, with NaN for the analyses that lack it."""
    by_id, values = (
        encoded(db, descriptor, ids),
        np.full((len(ids), *descriptor.shape), np.nan, "f4"),
    )
    values[[i in by_id for i in ids]] = descriptor.decode(b"".join(by_id.get(i, b"") for i in ids))
    return values


def encoded(db: Database, descriptor: Descriptor, ids: Sequence[int]) -> dict[int, bytes]:
    rows = db.rows(
        f"""SELECT analysis_id, data FROM soundalike_descriptors
            WHERE analysis_id {IN_LIST} AND name = ? AND version = ?""",
        *(id_list(ids), descriptor.name, descriptor.version),
    )
    return dict(map(tuple, rows))


def orphans(db: Database) -> list[int]:
    """The analyses that no item has, or may turn out to have. No file is looked at.

    An item that is not linked yet, as after a re-import or a read error, may be on a
    drive that is out of reach. It keeps any analysis of its length, or made at its path.
    Versions do not count: going back to an earlier `excerpts` setting finds them again.
    """
    unlinked = f"""FROM items WHERE NOT EXISTS (
        SELECT 1 FROM soundalike_files f WHERE {HAS_ITEM} AND size IS NOT NULL)"""
    rows = db.rows(
        f"""SELECT id, seconds FROM soundalike_analyses WHERE id NOT IN (
                SELECT analysis_id FROM soundalike_files f WHERE analysis_id AND (
                    EXISTS (SELECT 1 FROM items WHERE {HAS_ITEM})
                    OR path IN (SELECT CAST(path AS BLOB) {unlinked})))"""
    )
    lengths = db.column(f"SELECT CAST(coalesce(length, 0) AS REAL) {unlinked} ORDER BY 1")
    return [i for i, seconds in rows if not _any_within(lengths, seconds, LENGTH_TOLERANCE)]


def _any_within(ordered: list[float], value: float, tolerance: float) -> bool:
    return bisect_left(ordered, value - tolerance) < bisect_left(ordered, value + tolerance)


def delete(db: Database, ids: list[int]) -> None:
    """An analysis that an item has been linked to meanwhile stays."""
    for start in range(0, len(ids), DELETED_AT_ONCE):
        with db.writing() as tx:
            for statement in (
                f"""DELETE FROM soundalike_files AS f WHERE analysis_id {IN_LIST}
                    AND NOT EXISTS (SELECT 1 FROM items WHERE {HAS_ITEM})""",
                f"""DELETE FROM soundalike_analyses AS a WHERE id {IN_LIST}
                    AND NOT EXISTS (SELECT 1 FROM soundalike_files WHERE analysis_id = a.id)""",
                *(
                    f"""DELETE FROM soundalike_{table} WHERE analysis_id {IN_LIST} AND NOT EXISTS (
                        SELECT 1 FROM soundalike_analyses WHERE id = analysis_id)"""
                    for table in ("descriptors", "measures", "plays")
                ),
            ):
                tx.mutate(statement, [id_list(ids[start : start + DELETED_AT_ONCE])])
            cache.note_change(tx, "files")
    old_keys.forget_unused(db)
