"""Whether a similar listener's playlists help, with listeners that are made of real playlists.

The playlists are clustered by their mean descriptors, and each cluster stands for one taste. It is
dealt to a newcomer, who gets three playlists, and a veteran. A third of it is kept for the test.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from playlists import load
from sandbox import print_table

from beetsplug.soundalike import model
from beetsplug.soundalike.arrays import Floats, Ints
from beetsplug.soundalike.evaluation.experiments import SEEDS, SUGGESTIONS, Estimate
from beetsplug.soundalike.model.kmeans import cluster
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.recommend import kinship
from beetsplug.soundalike.recommend.collection import MemoryCollection
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.taste import Tags

TASTES = 5
NEWCOMERS_LISTS = 3
FEWEST_LISTS = 12
# Each line of the table, and the one that it is compared with.
COMPARED = {
    "A newcomer, with a similar listener": "A newcomer alone",
    "A newcomer, with a dissimilar listener": "A newcomer alone",
    "A newcomer, with all listeners": "A newcomer, all lists pooled",
    "A veteran, with all listeners": "A veteran, all lists pooled",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument("--first-split", type=int, default=0, help="tune on 100 and up only")
    options = parser.parse_args()

    tracks, features, lists = load(options.folder)
    rows, tags, members = np.arange(len(tracks)), Tags.of(tracks, len(tracks)), lists.each()
    placed = model.place_all(features, np.stack([features] * 2, axis=1), fit_on=rows)
    centres, taste_of = cluster(np.array([placed["features"][m].mean(0) for m in members]), TASTES)
    tastes = [t for t in range(TASTES) if np.count_nonzero(taste_of == t) >= FEWEST_LISTS]

    def lists_of(chosen: Iterable[int]) -> Lists:
        return Lists.of((members[i], 1) for i in chosen)

    def borrowing(own: Ints, others: Iterable[Ints]) -> Lists:
        return kinship.with_borrowed(lists_of(own), list(map(lists_of, others)), tags.artist)

    recalls: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for split in range(options.first_split, options.first_split + options.splits):
        rng = np.random.default_rng(split)
        tested, new, old = _dealt(lists, taste_of, tastes, len(rows), rng)
        pooled = MemoryCollection(placed, tags, lists_of(np.hstack([*new.values(), *old.values()])))
        for taste in tastes:
            farthest = max(tastes, key=lambda t: float(np.linalg.norm(centres[t] - centres[taste])))
            others = [one[t] for one in (new, old) for t in tastes if t != taste]
            known = {
                "A newcomer alone": lists_of(new[taste]),
                "A newcomer, with a similar listener": borrowing(new[taste], [old[taste]]),
                "A newcomer, with a dissimilar listener": borrowing(new[taste], [old[farthest]]),
                "A newcomer, with all listeners": borrowing(new[taste], [old[taste], *others]),
                "A veteran, with all listeners": borrowing(old[taste], [new[taste], *others]),
            }
            collections = {name: MemoryCollection(placed, tags, one) for name, one in known.items()}
            collections |= {name: pooled for name in COMPARED.values() if name not in known}
            for i in tested[taste]:
                seeds, hidden = np.split(rng.permutation(members[i]), [SEEDS])
                for name, collection in collections.items():
                    recalls[name][i].append(_recall(collection, seeds, hidden))

    means = {name: 100 * np.array([*map(np.mean, by.values())]) for name, by in recalls.items()}
    lines = [
        [
            name,
            f"{means[name].mean():.1f}",
            base,
            f"{means[base].mean():.1f}",
            _gain(means, name, base),
        ]
        for name, base in COMPARED.items()
    ]
    print_table([f"{len(tastes)} tastes", "Recall at 50, %", "Beside", "%", "Difference"], lines)


def _dealt(
    lists: Lists, taste_of: Ints, tastes: Sequence[int], tracks: int, rng: np.random.Generator
) -> list[dict[int, Ints]]:
    """For each taste, the tested playlists, the newcomer's and the veteran's."""
    shuffled = {taste: rng.permutation(np.flatnonzero(taste_of == taste)) for taste in tastes}
    tested = {taste: some[: len(some) // 3] for taste, some in shuffled.items()}
    members = lists.each()
    # A near copy of a tested playlist would give it away.
    barred = np.hstack([lists.twins(members[i], tracks) for some in tested.values() for i in some])
    rest = {taste: some[~np.isin(some, barred)] for taste, some in shuffled.items()}
    parts = slice(NEWCOMERS_LISTS), slice(NEWCOMERS_LISTS, None)
    return [tested, *({taste: some[part] for taste, some in rest.items()} for part in parts)]


def _recall(collection: MemoryCollection, seeds: Ints, hidden: Ints) -> float:
    scores = METHODS["blend"].scores(collection, Query(seeds.tolist()))
    scores[seeds] = -np.inf
    return float(np.isin(hidden, np.argsort(-scores)[:SUGGESTIONS]).mean())


def _gain(means: dict[str, Floats], name: str, base: str) -> str:
    return "{:+.1f} ± {:.1f}".format(*Estimate.of(means[name] - means[base]))


if __name__ == "__main__":
    main()
