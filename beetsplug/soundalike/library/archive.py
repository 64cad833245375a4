"""Analyses as one file: a ZIP of a JSON manifest and MessagePack parts."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ..aspects import FEATURE_ASPECTS, TEXTURE_ASPECTS
from ..audio import SIGNATURE_SHAPE
from ..audio.fingerprint import BYTES
from ..errors import NotAnalysedError, SoundalikeError, naming
from ..replacing import replacing
from . import old_keys
from .analyses import COMPACT_TYPE, FEATURES_TYPE, STORE, ids_in_use, known_keys
from .database import IN_LIST, Database, id_list

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
ROWS_A_PART = 2000
LARGEST_PART = 50 * 10**6
OLD_KEYS = "SELECT old_key FROM soundalike_old_keys"
Key = Annotated[bytes, Meta(min_length=16, max_length=16)]


class Heading(Struct):
    format: Literal["beets-soundalike"]
    version: int


class Manifest(Heading):
    analysis_version: str
    parts: Annotated[int, Meta(ge=0)]


class Analysed(NamedTuple):
    audio_key: Key
    seconds: Annotated[float, Meta(ge=0, le=10**9)]
    fingerprint: Annotated[bytes, Meta(min_length=BYTES, max_length=BYTES)]
    features: bytes
    halves: bytes
    signature: bytes


class Proposed(NamedTuple):
    audio_key: Key
    field: str
    value: str


class Part(Struct):
    analyses: list[Analysed]
    proposals: list[Proposed]
    """The labels that `tag` gave these tracks, which travel with the files' tags."""
    old_keys: list[Key] | None = None
    """Those of its keys that release 0.1.0 made. In version 1, which lacks this, all are."""


def export(db: Database, path: Path) -> int:
    if not (ids := ids_in_use(db)):
        raise NotAnalysedError
    starts = range(0, len(ids), ROWS_A_PART)
    manifest = Manifest("beets-soundalike", FORMAT_VERSION, db.version, len(starts))
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        for number, start in enumerate(starts):
            part = _part(db, id_list(ids[start : start + ROWS_A_PART]))
            archive.writestr(f"{number}.msgpack", msgspec.msgpack.encode(part))
    return len(ids)


def _part(db: Database, ids: str) -> Part:
    those = f"FROM soundalike_analyses WHERE id {IN_LIST}"
    analyses = db.rows(f"SELECT {', '.join(Analysed._fields)} {those}", ids)
    proposals = db.rows(
        f"""SELECT audio_key, field, value FROM soundalike_proposals
            WHERE audio_key IN (SELECT audio_key {those})""",
        ids,
    )
    old = db.column(f"SELECT audio_key {those} AND audio_key IN ({OLD_KEYS})", ids)
    return Part(list(map(Analysed._make, analyses)), list(map(Proposed._make, proposals)), old)


def load(db: Database, path: Path) -> tuple[int, int]:
    """Store the analyses that the library lacks. Return how many those are, and all."""
    with naming(path):
        total = sum(len(part.analyses) for part in _parts(path, db.version))  # Checks it all first.
    known = known_keys(db)
    return sum(_store(db, part, known) for part in _parts(path, db.version)), total


def _store(db: Database, part: Part, known: frozenset[bytes]) -> int:
    old = {one.audio_key for one in part.analyses} if part.old_keys is None else {*part.old_keys}
    renewed = {key: new for key, new in old_keys.successors(db, old).items() if new in known}
    new = [a for a in part.analyses if a.audio_key not in known and a.audio_key not in renewed]
    with db.writing() as tx:
        tx.mutate_many(STORE, [(one.audio_key, one.audio_key, db.version, *one[1:]) for one in new])
        tx.mutate_many(
            "REPLACE INTO soundalike_old_keys VALUES (?, NULL)",
            [(one.audio_key,) for one in new if one.audio_key in old],
        )
        tx.mutate_many(
            "INSERT OR IGNORE INTO soundalike_proposals VALUES (?, ?, ?, NULL)",
            [(renewed.get(key, key), field, value) for key, field, value in part.proposals],
        )
    return len(new)


def _parts(path: Path, analysis_version: str) -> Iterator[Part]:
    try:
        with zipfile.ZipFile(path) as archive:
            data = _member(archive, MANIFEST)
            if msgspec.json.decode(data, type=Heading).version > FORMAT_VERSION:
                raise SoundalikeError("a newer release wrote it: upgrade the plugin")
            manifest = msgspec.json.decode(data, type=Manifest)
            if manifest.analysis_version != analysis_version:
                raise SoundalikeError(
                    f"its analyses are of version {manifest.analysis_version}, not "
                    f"{analysis_version}: use one release and one `excerpts` setting on both sides"
                )
            for number in range(manifest.parts):
                part = msgspec.msgpack.decode(_member(archive, f"{number}.msgpack"), type=Part)
                _check(part)
                yield part
    except IsADirectoryError as error:
        raise SoundalikeError("it is a folder: to add music, use `beet import`") from error
    except (FileNotFoundError, PermissionError) as error:
        raise SoundalikeError(f"it cannot be read: {error.strerror}") from error
    except (
        *(zipfile.BadZipFile, zlib.error, OSError, EOFError),
        *(msgspec.DecodeError, KeyError, ValueError, RuntimeError),
    ) as error:
        raise SoundalikeError(
            "it is damaged, or `beet soundalike export` did not write it"
        ) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_PART:
        raise ValueError(name)
    return archive.read(name)


def _check(part: Part) -> None:
    for name, dtype, width in (
        ("features", FEATURES_TYPE, len(FEATURE_ASPECTS)),
        ("halves", COMPACT_TYPE, 2 * len(TEXTURE_ASPECTS)),
        ("signature", COMPACT_TYPE, int(np.prod(SIGNATURE_SHAPE))),
    ):
        for analysed in part.analyses:
            values = np.frombuffer(getattr(analysed, name), dtype)
            if len(values) != width or not np.isfinite(values).all():
                raise ValueError(name)
