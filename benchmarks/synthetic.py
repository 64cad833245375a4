"""A large beets library whose descriptors are real ones, mixed and perturbed.

Artists have albums and albums have tracks, each near the one above it. The files are empty.
"""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from beets.library import Album, Item
from sandbox import beet, library_in, library_of

from beetsplug.soundalike.audio import SIGNATURE_SHAPE, Analysis
from beetsplug.soundalike.audio.logan import COEFFICIENTS
from beetsplug.soundalike.library import analyses, files
from beetsplug.soundalike.library.database import Database
from beetsplug.soundalike.model import emd

SYLLABLES = "la ve mo ri tan sel dor ki ny bé jö rø an the ou stra ge wil pa lu son mi fa er"
GENRES = 40
ARTIST_SPREAD, ALBUM_SPREAD, TRACK_SPREAD = 0.3, 0.25, 0.4
SAVED_AT_ONCE = 2000


def real_analyses(music: Sequence[Path]) -> list[Analysis]:
    with library_of(music) as db:
        beet("soundalike", "analyze")
        ids = analyses.in_order_of_audio(db, analyses.ids_in_use(db))
        columns = (*analyses.load(db, ids), analyses.signatures(db, ids))
        return [Analysis(0, b"", *values) for values in zip(*columns, strict=True)]


def build(
    home: Path, real: Sequence[Analysis], *, tracks: int, playlists: int, seed: int
) -> Database:
    rng = np.random.default_rng(seed)
    music, lists = home / "music", home / "playlists"
    lists.mkdir(parents=True)
    db = library_in(home, str(music), playlists=str(lists))
    made = islice(_tracks(real, rng), tracks)
    while batch := list(islice(made, SAVED_AT_ONCE)):
        _add(db, batch, rng)
    paths = [os.fsdecode(file.path) for file in files.survey(db)]
    for number in range(playlists):
        # Neighbouring artists share a genre, so such lists have something to teach.
        places = rng.normal(rng.integers(tracks), 300, rng.integers(10, 60)).astype(int) % tracks
        (lists / f"{number}.m3u8").write_text("".join(f"{paths[i]}\n" for i in places), "utf-8")
    beet("soundalike", "learn")
    return db


def _tracks(real: Sequence[Analysis], rng: np.random.Generator) -> Iterator[tuple[dict, Analysis]]:
    words = ["".join(rng.choice(SYLLABLES.split(), rng.integers(1, 5))) for _ in range(30_000)]
    timbres = emd.summaries(np.array([one.signature for one in real]))[:, :COEFFICIENTS]
    flat = np.hstack([[a.features for a in real], [a.halves.mean(axis=0) for a in real], timbres])
    width = len(real[0].features)

    def name(most: int) -> str:  # Some words are common, as in real titles.
        chosen = len(words) ** rng.random(rng.integers(1, most + 1))
        return " ".join(words[int(i) - 1] for i in chosen).title()

    def near(values: np.ndarray, spread: float) -> np.ndarray:
        weights = rng.standard_normal(8, np.float32)
        return values + spread / 8**0.5 * (weights - weights.mean()) @ rng.choice(flat, 8)

    for number in range(10**9):
        if number % 20 == 0:
            scene, genre = rng.integers(len(real)), words[rng.integers(GENRES)].title()
        artist, sound = f"{name(2)} {rng.choice(words).title()}", near(flat[scene], ARTIST_SPREAD)
        for _ in range(rng.geometric(0.35)):
            album, album_sound = name(3), near(sound, ALBUM_SPREAD)
            tags = {"artist": artist, "albumartist": artist, "album": album, "genres": genre}
            tags["year"] = int(rng.integers(1960, 2026))
            for track in range(1, rng.integers(8, 16)):
                values, other = near(album_sound, TRACK_SPREAD), real[rng.integers(len(real))]
                halves = values[width:-COEFFICIENTS] + other.halves - other.halves.mean(axis=0)
                length = float(rng.lognormal(5.4, 0.35))
                signature = real[scene].signature * rng.lognormal(0, 0.1, SIGNATURE_SHAPE)
                signature[:, 1 : 1 + COEFFICIENTS] += values[-COEFFICIENTS:] - timbres[scene]
                yield (
                    tags | {"title": name(4), "track": track, "length": length},
                    Analysis(length, rng.bytes(71), values[:width], halves, signature),
                )


def _add(db: Database, batch: list[tuple[dict, Analysis]], rng: np.random.Generator) -> None:
    """Adding through beets' models would take an hour, so this writes the rows that they would."""
    ids = []
    with db.writing() as tx:

        def insert(model: type[Item] | type[Album], values: dict) -> int:
            row = {
                name: values.get(name, kind.to_sql(kind.null))
                for name, kind in model._fields.items()
            }
            columns, marks = ", ".join(row), ", ".join("?" * len(row))
            return tx.mutate(
                f"INSERT INTO {model._table} ({columns}) VALUES ({marks})", [*row.values()]
            )

        for tags, _ in batch:
            album_id = db.column("SELECT max(id) FROM albums")[0]
            album_id = insert(Album, tags) if tags["track"] == 1 else album_id
            path = "{artist}/{album} {0}/{track:02} {title}.flac".format(album_id, **tags)
            (file := db.file_at(os.fsencode(path))).parent.mkdir(parents=True, exist_ok=True)
            file.touch()
            own = {
                "format": "FLAC",
                "album_id": album_id,
                "path": os.fsencode(path),
                "added": 1.7e9 + rng.random(),
            }
            ids.append(insert(Item, tags | own))
    found = zip(files.survey(db, ids), batch, strict=True)
    analyses.save(db, [analyses.Outcome(file, rng.bytes(16), made) for file, (_, made) in found])
