"""Playlist completion on a table of tracks and one of playlists, with no audio.

The folder holds `tracks.csv` (track_id, artist, album, title, then descriptors) and
`playlists.csv` (playlist_id, track_id).
"""

import argparse
import csv
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from sandbox import print_table, suggested

from beetsplug.soundalike import model
from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.evaluation import experiments
from beetsplug.soundalike.evaluation.experiments import Estimate, Scorer, chance
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.recommend.collection import Collection, MemoryCollection
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.taste import Tags
from beetsplug.soundalike.track import Track


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=30)
    parser.add_argument("--first-split", type=int, default=0, help="tune on 100 and up only")
    parser.add_argument("--learn-from", type=int, metavar="N", help="only N of the known playlists")
    options = parser.parse_args()

    tracks, features, lists = load(options.folder)
    # With no audio there are no halves: the sound space gets the same values twice.
    placed = model.place_all(
        features, np.stack([features] * 2, axis=1), fit_on=np.arange(len(tracks))
    )
    tags, rng = Tags.of(tracks, len(tracks)), np.random.default_rng(0)

    def collection_with(known: Lists) -> Collection:
        some = rng.permutation(len(known.weights))[: options.learn_from]
        members = known.each()
        return MemoryCollection(placed, tags, Lists.of((members[i], 1) for i in np.sort(some)))

    scorers: dict[str, Scorer] = {name: METHODS[name].scores for name in METHODS if name != "emd"}
    scorers["blend, default variety"] = partial(with_variety, tracks)
    scorers["control"] = unlisted_first
    scorers["chance"] = chance
    splits = range(options.first_split, options.first_split + options.splits)
    results = experiments.complete_playlists(
        collection_with, scorers, lists, tags.artist, splits=splits
    )

    def percent(values: Floats) -> str:
        return "{:.1f} ± {:.1f}".format(*Estimate.of(100 * values))

    recall = {name: result["recall"] for name, result in results.items()}
    rows = [
        [
            name,
            percent(r),
            percent(r - recall["blend"]),
            percent(r - recall["content"]),
            f"{results[name]['artists'].mean():.1f}",
        ]
        for name, r in recall.items()
    ]
    print_table(
        ["Method", "Recall at 50, %", "Less blend's", "Less content's", "Artists in 10"], rows
    )


def load(folder: Path) -> tuple[list[Track], Floats, Lists]:
    with (folder / "tracks.csv").open(encoding="utf-8", newline="") as file:
        table = list(csv.DictReader(file))
    # The order of the file could tell which tracks share a playlist.
    table = [table[i] for i in np.random.default_rng(0).permutation(len(table))]
    row_of = {entry.pop("track_id"): row for row, entry in enumerate(table)}
    tracks = [
        Track(
            id=row,
            row=row,
            artist=entry.pop("artist"),
            title=entry.pop("title"),
            album=entry.pop("album"),
            sound_seconds=float(entry.get("duration_ms", "inf")) / 1000,
        )
        for row, entry in enumerate(table)
    ]
    members = defaultdict(list)
    with (folder / "playlists.csv").open(encoding="utf-8", newline="") as file:
        for entry in csv.DictReader(file):
            members[entry["playlist_id"]].append(row_of[entry["track_id"]])
    long = (rows for rows in members.values() if len(set(rows)) >= experiments.SMALLEST_PLAYLIST)
    features = np.array([list(entry.values()) for entry in table], float)
    return tracks, features, Lists.of((rows, 1) for rows in long)


def with_variety(tracks: list[Track], collection: Collection, query: Query) -> Floats:
    """Score by the order in which `beet completeset -n 50` would list the tracks."""
    rows = suggested(collection, tracks, query, experiments.SUGGESTIONS)
    scores = np.full(len(tracks), -np.inf)
    scores[rows] = -np.arange(len(rows))
    return scores


def unlisted_first(collection: Collection, query: Query) -> Floats:
    """The control: what `content` gains by the protocol's bias toward unlisted tracks."""
    scores = METHODS["content"].scores(collection, query)
    scores[collection.taste.lists.members] -= 10
    return scores


if __name__ == "__main__":
    main()
