"""How sure `tag` says it is, against how often it is right, with fair and with skewed labels."""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sandbox import beet, library_of, print_table

from beetsplug.soundalike.arrays import codes_of
from beetsplug.soundalike.library.collection import StoredCollection
from beetsplug.soundalike.model.propagation import UNKNOWN
from beetsplug.soundalike.recommend.tagging import propose

DRAWS = 30
BANDS = 3
COMMON_KINDS = 4
Choice = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]
"""Given each track's kind and album, says which tracks are labelled."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", type=Path, nargs="+")
    add("--fields", nargs="*", default=["album", "artist"], help="tags to use as labels")
    add("--csv", type=Path, help="more labels, with paths relative to it in a column `file`")
    add("--columns", nargs="*", default=[], help="of the CSV; numbers are cut into three bands")
    add("--confidence", type=float, nargs="+", default=[0.9, 0.7])
    options = parser.parse_args()
    with library_of(options.folders) as db:
        beet("soundalike", "analyze")
        collection = StoredCollection(db)
        model, albums = collection.model, collection.taste.tags.album
        tracks = collection.tracks.at_rows(np.arange(len(albums)))
        items = [db.lib.get_item(track.id) for track in {t.row: t for t in tracks}.values()]
        values = {name: [item.formatted()[name] for item in items] for name in options.fields}
        if options.csv:
            with options.csv.open(newline="") as file:
                rows = {(options.csv.parent / r["file"]).resolve(): r for r in csv.DictReader(file)}
            values |= {name: [rows[i.filepath][name] for i in items] for name in options.columns}
        table = [
            [name, way, *_measure(model, _kinds(values[name]), albums, choice, options.confidence)]
            for name in values
            for way, choice in CHOICES.items()
        ]
    header = [f"{x} at {c}" for c in options.confidence for x in ("Speaks", "Stated", "Right")]
    print_table(["Label", "Labelled", *header], table)


def _kinds(values: list[str]) -> np.ndarray:
    try:
        numbers = np.array(values, float)
    except ValueError:
        return np.where(np.array(values) == "", UNKNOWN, codes_of(values))
    return numbers.argsort().argsort() * BANDS // len(numbers)


def _measure(
    model: dict, kinds: np.ndarray, albums: np.ndarray, choice: Choice, thresholds: list[float]
) -> list[str]:
    rng, stated, right, has_kind = np.random.default_rng(0), [], [], kinds != UNKNOWN
    for _ in range(DRAWS):
        labelled = choice(kinds, albums, rng) & has_kind
        guesses, chances = propose(model, np.where(labelled, kinds, UNKNOWN), albums)
        stated.append(chances[~labelled & has_kind])
        right.append((guesses == kinds)[~labelled & has_kind])
    stated, right, cells = np.concatenate(stated), np.concatenate(right), []
    for least in thresholds:
        sure = stated >= least
        cells += [f"{sure.mean():.1%} ({sure.sum()})"]
        cells += [f"{x[sure].mean():.0%}" if sure.any() else "" for x in (stated, right)]
    return cells


def _some(groups: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    count = groups.max() + 1
    return (rng.permutation(count) < share * count)[groups]


def _most_tracks(kinds: np.ndarray, albums: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _some(np.arange(len(kinds)), 2 / 3, rng)


def _most_albums(kinds: np.ndarray, albums: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _some(albums, 2 / 3, rng)


def _mostly_one(kinds: np.ndarray, albums: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    sizes = np.bincount(kinds[kinds != UNKNOWN])
    first, *others = rng.permutation(np.argsort(-sizes)[:COMMON_KINDS])
    labelled = np.zeros(len(kinds), bool)
    for kind, count in {first: int(0.9 * sizes[first]), **dict.fromkeys(others, 4)}.items():
        labelled[rng.permutation(np.flatnonzero(kinds == kind))[:count]] = True
    return labelled


def _half_the_kinds(kinds: np.ndarray, albums: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _most_tracks(kinds, albums, rng) & _some(kinds, 1 / 2, rng)


CHOICES: dict[str, Choice] = {
    "Two thirds of the tracks": _most_tracks,
    "Two thirds of the albums": _most_albums,
    "90% of one kind, 4 each of three": _mostly_one,
    "Two thirds of half the kinds": _half_the_kinds,
}

if __name__ == "__main__":
    main()
