"""How sure `tag` says it is, against how often it is right, with fair and with skewed labels."""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
from beets.library import Item
from sandbox import laboratory_of, library_of, print_table

from beetsplug.soundalike import Soundalike, SoundalikeError
from beetsplug.soundalike.arrays import codes_of

DRAWS = 30
FIELD = "kind"
UNKNOWN = -1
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
    with library_of(options.folders) as soundalike:
        lab = laboratory_of(soundalike)
        items = list(soundalike.tracklist(track.id for track in lab.tracks))
        values = {name: [item.formatted()[name] for item in items] for name in options.fields}
        if options.csv:
            with options.csv.open(newline="") as file:
                rows = {(options.csv.parent / r["file"]).resolve(): r for r in csv.DictReader(file)}
            values |= {name: [rows[i.filepath][name] for i in items] for name in options.columns}
        table = []
        for name, kinds in zip(values, map(_kinds, values.values()), strict=True):
            for way, choice in CHOICES.items():
                rng = np.random.default_rng(0)
                draws = [choice(kinds, lab.tags.album, rng) for _ in range(DRAWS)]
                table.append(
                    [name, way, *_measure(soundalike, items, kinds, draws, options.confidence)]
                )
    header = [f"{x} at {c}" for c in options.confidence for x in ("Speaks", "Stated", "Right")]
    print_table(["Label", "Labelled", *header], table)


def _kinds(values: list[str]) -> np.ndarray:
    try:
        numbers = np.array(values, float)
    except ValueError:
        return np.where(np.array(values) == "", UNKNOWN, codes_of(values))
    return np.argsort(np.argsort(numbers)) * BANDS // len(numbers)


def _proposed(
    soundalike: Soundalike, items: list[Item], known: np.ndarray, least: float
) -> np.ndarray:
    """Label the items. Return the kind that `tag` proposes for each, and how sure it is."""
    with soundalike.lib.transaction():
        for item, kind in zip(items, known, strict=True):
            item[FIELD] = "" if kind == UNKNOWN else str(kind)
            item.store()
    try:
        proposals, _ = soundalike.labeller(FIELD).propose(None, least)
    except SoundalikeError as error:
        if "too little to learn from" not in str(error):
            raise
        proposals = []
    by_id = {one.item.id: (int(one.value), one.confidence) for one in proposals}
    return np.array([by_id.get(item.id, (UNKNOWN, 0)) for item in items])


def _measure(
    soundalike: Soundalike,
    items: list[Item],
    kinds: np.ndarray,
    draws: list[np.ndarray],
    thresholds: list[float],
) -> list[str]:
    known = np.where(draws, kinds, UNKNOWN)
    asked = (known == UNKNOWN) & (kinds != UNKNOWN)
    found = np.array([_proposed(soundalike, items, one, min(thresholds)) for one in known])
    right, stated, cells = (found[..., 0] == kinds)[asked], found[..., 1][asked], []
    for least in thresholds:
        sure = stated >= least
        cells += [f"{sure.mean():.1%} ({sure.sum()})"]
        cells += [f"{x[sure].mean():.0%}" if sure.any() else "" for x in (stated, right)]
    return cells


def _some(groups: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    count = int(groups.max()) + 1
    return np.take(rng.permutation(count) < share * count, groups)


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
    return np.where(_most_tracks(kinds, albums, rng), _some(kinds, 1 / 2, rng), False)


CHOICES: dict[str, Choice] = {
    "Two thirds of the tracks": _most_tracks,
    "Two thirds of the albums": _most_albums,
    "90% of one kind, 4 each of three": _mostly_one,
    "Two thirds of half the kinds": _half_the_kinds,
}

if __name__ == "__main__":
    main()
