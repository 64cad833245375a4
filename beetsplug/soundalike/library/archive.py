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
from ..errors import NotAnalysedError, SoundalikeError, naming
from ..replacing import replacing
from .analyses import COMPACT_TYPE, FEATURES_TYPE, STORE, ids_in_use
from .database import IN_LIST, Database, id_list

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
ROWS_A_PART = 2000
LARGEST_PART = 50 * 10**6
Key = Annotated[bytes, Meta(min_length=1, max_length=64)]


class Heading(Struct):
    format: Literal["beets-soundalike"]
    version: int


class Manifest(Heading):
    analysis_version: str
    parts: Annotated[int, Meta(ge=0)]


class Analysed(NamedTuple):
    audio_key: Key
    seconds: Annotated[float, Meta(ge=0, le=10**9)]
    fingerprint: Annotated[bytes, Meta(max_length=1000)]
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
    return Part(list(map(Analysed._make, analyses)), list(map(Proposed._make, proposals)))


def load(db: Database, path: Path, known: frozenset[bytes]) -> tuple[int, int]:
    """Store the analyses that are not `known`. Return how many those are, and all."""
    with naming(path):
        total = sum(len(part.analyses) for part in _parts(path, db.version))  # Checks it all first.
    added = 0
    for part in _parts(path, db.version):
        new = [
            (a.audio_key, a.audio_key, db.version, *a[1:])
            for a in part.analyses
            if a[0] not in known
        ]
        with db.writing() as tx:
            tx.mutate_many(STORE, new)
            remember = "INSERT OR IGNORE INTO soundalike_proposals VALUES (?, ?, ?, NULL)"
            tx.mutate_many(remember, part.proposals)
        added += len(new)
    return added, total


def _parts(path: Path, analysis_version: str) -> Iterator[Part]:
    try:
        with zipfile.ZipFile(path) as archive:
            data = _member(archive, MANIFEST)
            if msgspec.json.decode(data, type=Heading).version != FORMAT_VERSION:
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
