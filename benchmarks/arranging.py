"""Journeys and flow order on real music."""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
from sandbox import laboratory_of, library_of, print_table

from beetsplug.soundalike import Soundalike
from beetsplug.soundalike.evaluation.laboratory import Laboratory
from beetsplug.soundalike.model.space import distances, unit
from beetsplug.soundalike.recommend.variety import share_an_artist

PAIRS, JOURNEY = 300, 12
SETS, SMALL_SET, LARGE_SET = 100, 9, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    with library_of(parser.parse_args().folders) as soundalike:
        lab = laboratory_of(soundalike)
        _journeys(soundalike, lab)
        _flow(soundalike, lab)


def _journeys(soundalike: Soundalike, lab: Laboratory) -> None:
    sound, rng = lab.model["sound"], np.random.default_rng(0)
    lengths, apart = distances(sound), lab.tags.album[:, None] != lab.tags.album
    row_of = {track.analysis_id: track.row for track in lab.tracks}

    def ours(start: int, end: int) -> list[int]:
        found = soundalike.journey(lab.tracks[start].id, lab.tracks[end].id, JOURNEY)
        return [row_of[one.track.analysis_id] for one in found]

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
        return float(longest[end])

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


def _flow(soundalike: Soundalike, lab: Laboratory) -> None:
    for item in soundalike.lib.items():  # The best orders know nothing of keeping works whole.
        item.update({"title": "", "work": ""})
        item.store()
    tracks, rng, lengths = lab.tracks, np.random.default_rng(0), distances(lab.model["sound"])
    orders = np.array(list(itertools.permutations(range(SMALL_SET))))
    steps = orders[:, :-1], orders[:, 1:]
    excesses, free_excesses = [], []
    for _ in range(SETS):
        rows = rng.choice(len(tracks), SMALL_SET, replace=False)
        some, jumps = [tracks[row] for row in rows], lengths[np.ix_(rows, rows)]
        totals, clashes = jumps[steps].sum(axis=1), share_an_artist(some)[steps].sum(axis=1)
        ids = [track.id for track in some]
        order = [ids.index(i) for i in soundalike.order(ids).ids]
        ours = jumps[order[:-1], order[1:]].sum()
        excesses.append(ours / totals[clashes == clashes.min()].min() - 1)
        free_excesses.append(ours / totals.min() - 1)
    large = [tracks[row].id for row in rng.permutation(len(tracks))[:LARGE_SET]]
    start = time.perf_counter()
    soundalike.order(large)
    print(f"{len(large)} tracks are ordered in {time.perf_counter() - start:.2f} s.\n")
    against = {"that keeps artists apart": excesses, "of all": free_excesses}
    table = [[name, f"{np.mean(x):.1%}", f"{np.max(x):.1%}"] for name, x in against.items()]
    print_table(["Longer than the best order", "Mean", "Worst"], table)


if __name__ == "__main__":
    main()
