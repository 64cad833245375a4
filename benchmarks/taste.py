"""What is learned from playlists made up on real music: planted, random or very few."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sandbox import laboratory_of, library_of, print_table, suggested

from beetsplug.soundalike.arrays import Floats, Ints
from beetsplug.soundalike.audio.descriptors import SHAO
from beetsplug.soundalike.evaluation.experiments import FIRST, Estimate, complete_albums, top_shares
from beetsplug.soundalike.evaluation.laboratory import Laboratory
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.recommend.collection import Collection
from beetsplug.soundalike.recommend.methods import METHODS, Query

PLANTED = [
    "centroid_mean",
    "rms_mean",
    "flux_mean",
    "mfcc4_mean_of_mean",
    "mfcc0_variance_of_mean",
    "wavelet7_energy",
]
LENGTH = 12
TRIALS = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="tune on 100 and up only")
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    with library_of([options.folder]) as soundalike:
        lab = laboratory_of(soundalike)
        find_planted_aspects(lab, rng)
        compare_with_no_lists(lab, rng, options.draws)
        serve_two_moods(lab, rng)


def planted(values: Floats, count: int, rng: np.random.Generator) -> Lists:
    """Lists whose tracks each lie within a sixth of the library's range of one value."""
    order, width = np.argsort(values), len(values) // 6
    starts = rng.integers(len(values) - width, size=count)
    return Lists.of((rng.choice(order[i : i + width], LENGTH, replace=False), 1) for i in starts)


def drawn_from(pools: Sequence[Ints], count: int, rng: np.random.Generator) -> Lists:
    chosen = (pools[i] for i in rng.integers(len(pools), size=count))
    return Lists.of((rng.permutation(pool)[:LENGTH], 1) for pool in chosen)


def by_album_sets(lab: Laboratory, count: int, rng: np.random.Generator) -> Lists:
    """Lists that tags predict better than sound: each mixes one of five sets of albums."""
    sets = np.array_split(rng.permutation(len(lab.albums)), 5)
    return drawn_from([np.concatenate([lab.albums[i] for i in s]) for s in sets], count, rng)


def find_planted_aspects(lab: Laboratory, rng: np.random.Generator) -> None:
    features, rows = lab.model["features"], []
    for name in PLANTED:
        column, aspect = list(SHAO.columns).index(name), SHAO.columns[name]
        learned = [
            lab.with_lists(planted(features[:, column], 20, rng)).taste.weights
            for _ in range(TRIALS)
        ]
        leaders = [next(iter(SHAO.by_aspect(w - 1))) for w in learned]
        found = sum(w.argmax() == column for w in learned)
        rows.append([f"{name} ({aspect})", str(found), str(leaders.count(aspect))])
    title = f"Planted in 20 playlists, {TRIALS} trials"
    print_table([title, "The feature weighs most", "Its aspect gains most"], rows)


def compare_with_no_lists(lab: Laboratory, rng: np.random.Generator, draws: int) -> None:
    everything = [np.arange(len(lab.analysis_ids))]
    makers: dict[str, Callable[[], Lists]] = {
        "3 random": lambda: drawn_from(everything, 3, rng),
        "30 random": lambda: drawn_from(everything, 30, rng),
        "3 from sets of albums": lambda: by_album_sets(lab, 3, rng),
        "30 from sets of albums": lambda: by_album_sets(lab, 30, rng),
    }

    def top_1(make: Callable[[], Lists]) -> dict[str, Floats]:
        def without(hidden: Ints) -> Collection:
            lab.lists = make()
            return lab.without(hidden)

        scorers = {name: METHODS[name].scores for name in ("blend", "dwa")}
        ranks = complete_albums(without, scorers, lab.albums, lab.tags.artist, draws=range(draws))
        return {name: 100 * top_shares(strict, 1) for name, (strict, _) in ranks.items()}

    base = top_1(lambda: Lists.of([]))
    rows = [["none", *(f"{hits.mean():.1f}" for hits in base.values())]]
    for name, make in makers.items():
        changes = (Estimate.of(hits - base[method]) for method, hits in top_1(make).items())
        rows.append([name, *("{:+.1f} ± {:.1f}".format(*change) for change in changes)])
    print_table(["Album completion, top 1 in %, with playlists", "blend", "dwa"], rows)


def serve_two_moods(lab: Laboratory, rng: np.random.Generator) -> None:
    """Give seeds from two albums, and see whether the first ten have a track of each."""
    large, rows = [album for album in lab.albums if len(album) >= 10], []
    for name, count in ("none", 0), ("30 from sets of albums", 30):
        collection, shares = lab.with_lists(by_album_sets(lab, count, rng)), []
        for sizes in (3, 3), (6, 2):
            served = []
            for _ in range(10 * TRIALS):
                pair = [large[i] for i in rng.permutation(len(large))[:2]]
                seeds = [
                    int(r)
                    for album, n in zip(pair, sizes, strict=True)
                    for r in rng.permutation(album)[:n]
                ]
                found = suggested(collection, lab.tracks, Query(seeds), FIRST)
                served.append(all(set(found) & set(album) for album in pair))
            shares.append(f"{np.mean(served):.0%}")
        rows.append([name, *shares])
    print_table(["Both albums served, with playlists", "3 and 3 seeds", "6 and 2 seeds"], rows)


if __name__ == "__main__":
    main()
