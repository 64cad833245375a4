"""Whether playlists that follow a mood teach something about artists who are in none.

The table has a column `file`, with paths from its own folder, and then columns of numbers, such as
energy. The top and the bottom fifth of each column is a mood.
"""

import argparse
import csv
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sandbox import laboratory_of, library_of, print_table
from taste import drawn_from

from beetsplug.soundalike.arrays import Ints
from beetsplug.soundalike.evaluation.experiments import Estimate, chance, new_artists
from beetsplug.soundalike.evaluation.laboratory import Laboratory
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.recommend.methods import METHODS

QUERIES_A_MOOD = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--splits", type=int, default=100)
    parser.add_argument("--first-split", type=int, default=0, help="tune on 100 and up only")
    options = parser.parse_args()
    with library_of([options.folder]) as soundalike:
        lab = laboratory_of(soundalike)
        splits = range(options.first_split, options.first_split + options.splits)
        compare(lab, moods_in(options.table, lab), splits)


def moods_in(table: Path, lab: Laboratory) -> list[Ints]:
    with table.open(encoding="utf-8", newline="") as file:
        by_path = {(table.parent / row.pop("file")).resolve(): row for row in csv.DictReader(file)}
    rows = (by_path[Path(os.fsdecode(track.path)).resolve()] for track in lab.tracks)
    orders = np.array([list(row.values()) for row in rows], float).T.argsort(kind="stable")
    fifth = len(lab.tracks) // 5
    return [end for order in orders for end in (order[:fifth], order[-fifth:])]


def lists_from(pools: Sequence[Ints], count: int, known: Ints, rng: np.random.Generator) -> Lists:
    return drawn_from([np.intersect1d(pool, known) for pool in pools], count, rng)


def compare(lab: Laboratory, moods: list[Ints], splits: range) -> None:
    scorers = {name: METHODS[name].scores for name in ("blend", "sound")} | {"chance": chance}
    kinds, rows = {"by mood": moods, "random": [np.arange(len(lab.tracks))]}, []
    for kind, pools in kinds.items():
        for count in 40, 8:
            found = new_artists(
                lab.with_lists,
                scorers,
                partial(lists_from, pools, count),
                moods * QUERIES_A_MOOD,
                lab.tags.artist,
                splits=splits,
            )
            means = {name: 100 * np.nanmean(values, axis=1) for name, values in found.items()}
            columns = [*means.values(), means["blend"] - means["sound"]]
            cells = ("{:.1f} ± {:.1f}".format(*Estimate.of(column)) for column in columns)
            rows.append([f"{count} {kind}", *cells])
    print_table(["Precision at 10 in %, with playlists", *scorers, "blend less sound"], rows)


if __name__ == "__main__":
    main()
