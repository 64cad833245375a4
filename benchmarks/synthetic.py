"""A large beets library whose descriptors are real ones, mixed and perturbed.

Artists have albums and albums have tracks, each near the one above it. The files are empty.
"""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from beets.library import Album, Item
from sandbox import library_in, library_of, tracks_of

from beetsplug.soundalike import Soundalike
from beetsplug.soundalike.audio import Analysis
from beetsplug.soundalike.audio.descriptors import DESCRIPTORS, LOGAN, MUSICNN, PULSE, SHAO, TEXTURE
from beetsplug.soundalike.audio.descriptors.logan import COEFFICIENTS
from beetsplug.soundalike.model import emd
from beetsplug.soundalike.store import analyses, files
from beetsplug.soundalike.store.database import Database
from beetsplug.soundalike.store.schema import open_database

SYLLABLES = "la ve mo ri tan sel dor ki ny bé jö rø an the ou stra ge wil pa lu son mi fa er"
GENRES = 40
ARTIST_SPREAD, ALBUM_SPREAD, TRACK_SPREAD = 0.3, 0.25, 0.4
SAVED_AT_ONCE = 2000
Real = dict[str, np.ndarray]
"""Each descriptor by name, with a row for each real track."""
Made = tuple[dict[str, Any], Analysis]


def real_analyses(music: Sequence[Path]) -> Real:
    with library_of(music) as soundalike:
        db = open_database(soundalike.lib, soundalike.settings)
        ids = analyses.in_order_of_audio(db, analyses.ids_in_use(db))
        return {d.name: analyses.load(db, d, ids) for d in DESCRIPTORS}


def build(home: Path, real: Real, *, tracks: int, playlists: int, seed: int) -> Soundalike:
    rng = np.random.default_rng(seed)
    music, lists = home / "music", home / "playlists"
    lists.mkdir(parents=True)
    soundalike = library_in(home, str(music), playlists=str(lists))
    db = open_database(soundalike.lib, soundalike.settings)
    made = islice(_tracks(real, rng), tracks)
    while batch := list(islice(made, SAVED_AT_ONCE)):
        _add(db, batch, rng)
    paths = [track.path for track in tracks_of(soundalike)]
    for number in range(playlists):
        # Neighbouring artists share a genre, so such lists have something to teach.
        places = rng.normal(rng.integers(tracks), 300, rng.integers(10, 60)).astype(int) % tracks
        (lists / f"{number}.m3u8").write_text("".join(f"{paths[i]}\n" for i in places), "utf-8")
    soundalike.analyse()  # This works out the tempo, key, energy and sounds.
    soundalike.learn()
    return soundalike


def _tracks(real: Real, rng: np.random.Generator) -> Iterator[Made]:
    words = ["".join(rng.choice(SYLLABLES.split(), rng.integers(1, 5))) for _ in range(30_000)]
    features, textures, signatures = (real[d.name] for d in (SHAO, TEXTURE, LOGAN))
    timbres = emd.summaries(signatures)[:, :COEFFICIENTS]
    flat, width = np.hstack([features, textures.mean(axis=1), timbres]), features.shape[1]

    def name(most: int) -> str:  # Some words are common, as in real titles.
        chosen = len(words) ** rng.random(rng.integers(1, most + 1))
        return " ".join(words[int(i) - 1] for i in chosen).title()

    def near(values: np.ndarray, spread: float) -> np.ndarray:
        weights = rng.standard_normal(8, np.float32)
        return np.array(values + spread / 8**0.5 * (weights - weights.mean()) @ rng.choice(flat, 8))

    for number in range(10**9):
        if number % 20 == 0:
            scene, genre = rng.integers(len(flat)), words[rng.integers(GENRES)].title()
        artist, sound = f"{name(2)} {rng.choice(words).title()}", near(flat[scene], ARTIST_SPREAD)
        for _ in range(rng.geometric(0.35)):
            album, album_sound = name(3), near(sound, ALBUM_SPREAD)
            tags = {"artist": artist, "albumartist": artist, "album": album, "genres": genre}
            year = int(rng.integers(1960, 2026))
            for track in range(1, rng.integers(8, 16)):
                values, other = near(album_sound, TRACK_SPREAD), textures[rng.integers(len(flat))]
                halves = values[width:-COEFFICIENTS] + other - other.mean(axis=0)
                length = float(rng.lognormal(5.4, 0.35))
                signature = signatures[scene] * rng.lognormal(0, 0.1, LOGAN.shape)
                signature[:, 1 : 1 + COEFFICIENTS] += values[-COEFFICIENTS:] - timbres[scene]
                made = {SHAO.name: values[:width], TEXTURE.name: halves, LOGAN.name: signature}
                made[PULSE.name] = real[PULSE.name][rng.integers(len(flat))]
                made[MUSICNN.name] = (
                    real[MUSICNN.name][scene] + rng.normal(0, 4, MUSICNN.shape)
                ).clip(-127, 127)
                yield (
                    tags | {"year": year, "title": name(4), "track": track, "length": length},
                    Analysis(length, rng.bytes(71), made),
                )


def _add(db: Database, batch: list[Made], rng: np.random.Generator) -> None:
    """Adding through beets' models would take an hour, so this writes the rows that they would."""
    ids = []
    with db.writing() as tx:

        def insert(model: type[Item] | type[Album], values: dict[str, Any]) -> Any:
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
            (file := Path(db.music_folder, path)).parent.mkdir(parents=True, exist_ok=True)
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
