"""Analyses as one file: a ZIP of a JSON manifest and MessagePack parts."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ..audio import Descriptor
from ..audio.descriptors import DESCRIPTORS
from ..audio.fingerprint import BYTES
from ..disk import replacing
from ..errors import NotAnalysedError, SoundalikeError, naming
from . import analyses, old_keys
from .database import IN_LIST, Database, id_list

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
ROWS_A_PART = 2000
LARGEST_PART = 50 * 10**6
DAMAGED = "it is damaged, or `beet soundalike export` did not write it"
Key = Annotated[bytes, Meta(min_length=16, max_length=16)]
Seconds = Annotated[float, Meta(ge=0, le=10**9)]
Fingerprint = Annotated[bytes, Meta(min_length=BYTES, max_length=BYTES)]


class Heading(Struct):
    format: Literal["beets-soundalike"]
    version: int


class Manifest(Heading):
    analysis_version: str
    parts: Annotated[int, Meta(ge=0)]


class Analysed(NamedTuple):
    audio_key: Key
    seconds: Seconds
    fingerprint: Fingerprint
    descriptors: dict[str, tuple[int, bytes]]
    """By name, with their versions."""

    def usable(self, wanted: Sequence[Descriptor]) -> dict[Descriptor, bytes]:
        """The bytes of those that it has, in the version that this release measures."""
        given = ((d, *self.descriptors[d.name]) for d in wanted if d.name in self.descriptors)
        return {d: data for d, version, data in given if version == d.version}


class Proposed(NamedTuple):
    audio_key: Key
    field: str
    value: str


class Part(Struct):
    analyses: list[Analysed]
    proposals: list[Proposed]
    """The labels that `tag` gave these tracks, which travel with the files' tags."""
    old_keys: list[Key]
    """Those of its keys that release 0.1.0 made."""


class FirstPart(Struct):
    """A part of an export of version 1."""

    analyses: list[tuple[Key, Seconds, Fingerprint, bytes, bytes, bytes]]
    proposals: list[Proposed]

    def upgraded(self) -> Part:
        named = [
            Analysed(key, seconds, bits, {"shao": (1, a), "texture": (1, b), "logan": (1, c)})
            for key, seconds, bits, a, b, c in self.analyses
        ]
        return Part(named, self.proposals, [one.audio_key for one in named])


def export(db: Database, path: Path) -> int:
    if not (ids := analyses.ids_in_use(db)):
        raise NotAnalysedError
    starts = range(0, len(ids), ROWS_A_PART)
    manifest = Manifest("beets-soundalike", FORMAT_VERSION, db.excerpts, len(starts))
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        for number, start in enumerate(starts):
            part = _part(db, ids[start : start + ROWS_A_PART])
            archive.writestr(f"{number}.msgpack", msgspec.msgpack.encode(part))
    return len(ids)


def _part(db: Database, ids: list[int]) -> Part:
    those, listed = f"FROM soundalike_analyses WHERE id {IN_LIST}", id_list(ids)
    values: dict[int, dict[str, tuple[int, bytes]]] = defaultdict(dict)
    every = f"SELECT * FROM soundalike_descriptors WHERE analysis_id {IN_LIST}"
    for analysis_id, name, version, data in db.rows(every, listed):
        values[analysis_id][name] = version, data
    rows = db.rows(f"SELECT id, audio_key, seconds, fingerprint {those}", listed)
    analysed = [Analysed(key, seconds, bits, values[i]) for i, key, seconds, bits in rows]
    proposals = db.rows(
        f"""SELECT audio_key, field, value FROM soundalike_proposals
            WHERE audio_key IN (SELECT audio_key {those})""",
        listed,
    )
    is_old = "audio_key IN (SELECT old_key FROM soundalike_old_keys)"
    old = db.column(f"SELECT audio_key {those} AND {is_old}", listed)
    return Part(analysed, list(map(Proposed._make, proposals)), old)


def load(db: Database, path: Path) -> tuple[int, int]:
    """Store what the library lacks. Return how many analyses had some of that, and all."""
    total = 0
    with naming(path):
        for part in _parts(path, db.excerpts):  # All of it is checked before any is stored.
            _check(part)
            total += len(part.analyses)
    known = set(analyses.keys(db))
    gaps = {one: set(analyses.keys(db, lacking=one)) for one in DESCRIPTORS}
    return sum(_store(db, part, known, gaps) for part in _parts(path, db.excerpts)), total


def _store(db: Database, part: Part, known: set[bytes], gaps: dict[Descriptor, set[bytes]]) -> int:
    """`gaps` has, for each descriptor, those of the known keys that lack it."""
    old, added = set(part.old_keys), 0
    renewed = old_keys.successors(db, old)
    with db.writing() as tx:
        for one in part.analyses:
            key = renewed.get(one.audio_key, one.audio_key)
            wanted = [d for d in DESCRIPTORS if key not in known or key in gaps[d]]
            if new := one.usable(wanted):
                analyses.write(db, tx, key, one.seconds, one.fingerprint, new)
                added += 1
                if key in old:
                    tx.mutate("REPLACE INTO soundalike_old_keys VALUES (?, NULL)", [key])
        tx.mutate_many(
            "INSERT OR IGNORE INTO soundalike_proposals VALUES (?, ?, ?, NULL)",
            [(renewed.get(key, key), field, value) for key, field, value in part.proposals],
        )
    return added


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
                data = _member(archive, f"{number}.msgpack")
                if manifest.version == 1:
                    yield msgspec.msgpack.decode(data, type=FirstPart).upgraded()
                else:
                    yield msgspec.msgpack.decode(data, type=Part)
    except IsADirectoryError as error:
        raise SoundalikeError("it is a folder: to add music, use `beet import`") from error
    except (FileNotFoundError, PermissionError) as error:
        raise SoundalikeError(f"it cannot be read: {error.strerror}") from error
    except (
        *(zipfile.BadZipFile, zlib.error, OSError, EOFError),
        *(msgspec.DecodeError, KeyError, ValueError, RuntimeError),
    ) as error:
        raise SoundalikeError(DAMAGED) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_PART:
        raise ValueError(name)
    return archive.read(name)


def _check(part: Part) -> None:
    for descriptor in DESCRIPTORS:
        given = (one.descriptors.get(descriptor.name, (0, b"")) for one in part.analyses)
        each = [data for version, data in given if version == descriptor.version]
        size = len(descriptor.encode(np.zeros(descriptor.shape)))
        if set(map(len, each)) - {size} or not np.isfinite(descriptor.decode(b"".join(each))).all():
            raise SoundalikeError(DAMAGED)
