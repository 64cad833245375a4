"""Journeys and flow order on real music."""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
from sandbox import beet, library_of, print_table

from beetsplug.soundalike.arrays import codes_of
from beetsplug.soundalike.library.collection import StoredCollection
from beetsplug.soundalike.model.space import distances, unit
from beetsplug.soundalike.recommend import flow, journeys
from beetsplug.soundalike.recommend.tracks import Track

PAIRS, JOURNEY = 300, 12
SETS, SMALL_SET, LARGE_SET = 100, 9, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    with library_of(parser.parse_args().folders) as db:
        beet("soundalike", "analyze")
        collection = StoredCollection(db)
        tracks = collection.tracks.at_rows(np.arange(len(collection.model["sound"])))
        tracks = list({track.row: track for track in tracks}.values())
        _journeys(collection.model["sound"], tracks)
        _flow(collection.model["sound"], tracks)


def _journeys(sound: np.ndarray, tracks: list[Track]) -> None:
    lengths, rng = distances(sound), np.random.default_rng(0)
    albums = codes_of([track.album_key() for track in tracks])
    apart = albums[:, None] != albums

    def ours(start: int, end: int) -> list[int]:
        route = journeys.Route(tracks[start], tracks[end], JOURNEY, 0.3)
        rows = np.arange(len(tracks))
        return [
            t.row for t in journeys.journey(sound, rows, lambda r: [tracks[i] for i in r], route)
        ]

    def straight(start: int, end: int) -> list[int]:
        path = [start]
        for share in np.linspace(0, 1, JOURNEY)[1:-1]:
            cosines = sound @ unit(((1 - share) * sound[start] + share * sound[end])[None])[0]
            cosines[[*path, end]] = -np.inf
            path.append(int(cosines.argmax()))
        return [*path, end]

    def least_possible(start: int, end: int) -> float:
        longest = lengths[start]
        for _ in range(JOURNEY - 2):
            longest = np.maximum(longest[:, None], lengths).min(axis=0)
        return longest[end]

    rows = []
    for name, share in ("Farthest quarter", 0.75), ("Farthest tenth", 0.9):
        pairs = rng.choice(
            np.argwhere(apart & (lengths > np.quantile(lengths[apart], share))), PAIRS
        )
        paths = [np.array([way(*pair) for pair in pairs]) for way in (ours, straight)]
        steps = [lengths[path[:, :-1], path[:, 1:]].max(axis=1) for path in paths]
        steps.append(np.array([least_possible(*pair) for pair in pairs]))
        rows.append([name, *(f"{np.median(step / lengths[tuple(pairs.T)]):.3f}" for step in steps)])
    print_table(["Ends", "`journey`", "Straight line", "Least possible"], rows)


def _flow(sound: np.ndarray, tracks: list[Track]) -> None:
    rng, lengths = np.random.default_rng(0), distances(sound)
    orders = np.array(list(itertools.permutations(range(SMALL_SET))))
    steps = orders[:, :-1], orders[:, 1:]
    excesses, free_excesses = [], []
    for _ in range(SETS):
        rows = rng.choice(len(tracks), SMALL_SET, replace=False)
        some = [tracks[row]._replace(title="", work="") for row in rows]
        artists, jumps = codes_of([t.variety_key() for t in some]), lengths[np.ix_(rows, rows)]
        totals, clashes = jumps[steps].sum(axis=1), (artists[:, None] == artists)[steps].sum(axis=1)
        order = flow.in_flow(sound, some)
        ours = jumps[order[:-1], order[1:]].sum()
        excesses.append(ours / totals[clashes == clashes.min()].min() - 1)
        free_excesses.append(ours / totals.min() - 1)
    large = [tracks[row] for row in rng.permutation(len(tracks))[:LARGE_SET]]
    start = time.perf_counter()
    flow.in_flow(sound, large)
    print(f"{len(large)} tracks are ordered in {time.perf_counter() - start:.2f} s.\n")
    against = {"that keeps artists apart": excesses, "of all": free_excesses}
    rows = [[name, f"{np.mean(x):.1%}", f"{np.max(x):.1%}"] for name, x in against.items()]
    print_table(["Longer than the best order", "Mean", "Worst"], rows)


if __name__ == "__main__":
    main()
