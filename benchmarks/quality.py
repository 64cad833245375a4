"""Album completion and similarity across artists, beside bliss and Musly."""

import argparse
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import peers
from beets.library import Item
from sandbox import beet, library_of, print_table

from beetsplug.soundalike import model
from beetsplug.soundalike.arrays import Floats, Ints
from beetsplug.soundalike.library import analyses, files, items
from beetsplug.soundalike.names import name_key
from beetsplug.soundalike.recommend import evaluation
from beetsplug.soundalike.recommend.evaluation import Scorer
from beetsplug.soundalike.recommend.methods import COMBINERS, METHODS

BASELINE = "Musly, min"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument(
        "--group",
        choices=["album", "genres"],
        default="album",
        help="what counts as a match across artists",
    )
    options = parser.parse_args()

    with library_of([options.folder]) as db:
        beet("soundalike", "analyze")
        found = {f.item_id: f.analysis_id for f in files.survey(db) if f.analysis_id}
        tracks = {os.fsdecode(item.path): item for item in items.fetch(db, list(found))}
        print(f"soundalike analysed {len(found)} of {files.coverage(db).tracks} tracks")
        bliss, musly = peers.bliss_analyses(list(tracks)), peers.musly_analyses(list(tracks))
        paths = sorted(bliss.keys() & musly.keys())
        common = [tracks[path] for path in paths]
        features, halves = analyses.load(db, [found[item["id"]] for item in common])

    def placed(hidden: Sequence[int] | Ints = ()) -> model.Model:
        rows = np.random.default_rng(0).permutation(np.delete(np.arange(len(paths)), list(hidden)))
        sample = rows[: model.SAMPLE_SIZE]
        return model.place(model.fit(features[sample], halves[sample]), features, halves)

    peer_similarities = {
        "bliss": peers.bliss_similarities([bliss[path] for path in paths]),
        "Musly": peers.musly_similarities([musly[path] for path in paths]),
    }
    whole = placed()

    def scorers(hidden: Sequence[int] | Ints) -> dict[str, Scorer]:
        fitted = placed(hidden)
        table: dict[str, Scorer] = {}
        for combine in ("min", "mean"):
            for name, matrix in peer_similarities.items():
                table[f"{name}, {combine}"] = partial(_from_matrix, matrix, combine)
        for name in ("content", "sound"):
            for combine in COMBINERS:
                table[f"{name}, {combine}"] = partial(METHODS[name].scores, fitted, combine=combine)
        table["sound, default, fitted on the hidden audio too"] = partial(
            METHODS["sound"].scores, whole
        )
        return dict(sorted(table.items()))

    albums, held_out = _albums(common)
    print(f"All can read {len(paths)} tracks, with {len(albums)} albums of four or more.\n")
    _album_completion(scorers, albums, held_out, options.draws)
    _across_artists(
        scorers(()),
        common,
        options.group,
        [r for a, h in zip(albums, held_out, strict=True) if h for r in a],
    )


def _from_matrix(similarities: Floats, combine: str, seeds: list[int]) -> Floats:
    return COMBINERS[combine](similarities[seeds], axis=0)


def _albums(tracks: Sequence[Item]) -> tuple[list[list[int]], list[bool]]:
    """Return the albums, and which are held out: the first by path, the third, and so on."""
    by_folder = defaultdict(list)
    for row, item in enumerate(tracks):
        by_folder[item.album_id].append(row)
    large = [
        (rows, i % 2 == 0)
        for i, rows in enumerate(by_folder.values())
        if len(rows) >= evaluation.SMALLEST_ALBUM
    ]
    if len(large) < 4:
        raise SystemExit("this needs four albums of four or more tracks")
    return [rows for rows, _ in large], [held_out for _, held_out in large]


def _album_completion(
    scorers: Callable[[Ints], dict[str, Scorer]],
    albums: list[list[int]],
    held_out: list[bool],
    draws: int,
) -> None:
    rng, ranks = np.random.default_rng(0), defaultdict(list)
    for _ in range(draws):
        hidden = evaluation.hide_one_each(albums, rng)
        for name, scorer in scorers(hidden).items():
            ranks[name].append(evaluation.album_ranks(scorer, albums, hidden))

    def hits(name: str, top: int) -> Floats:
        return np.mean(np.array(ranks[name]) <= top, axis=0)

    rows = []
    for name in ranks:
        gain = hits(name, 1) - hits(BASELINE, 1)
        margin = 1.96 * gain.std(ddof=1) / np.sqrt(len(gain))  # Paired by album.
        shares = [
            hits(name, top)[part].mean() for part in (slice(None), held_out) for top in (1, 5)
        ]
        rows.append(
            [
                name,
                *(f"{share:.1%}" for share in shares),
                f"{100 * gain.mean():+.0f} ± {100 * margin:.0f}",
            ]
        )
    print_table(
        [
            "Album completion",
            "Top 1",
            "Top 5",
            "Held out: top 1",
            "Held out: top 5",
            "Top 1 over Musly's",
        ],
        rows,
    )


def _across_artists(
    scorers: dict[str, Scorer], tracks: Sequence[Item], field: str, held_out: list[int]
) -> None:
    def codes(labels: list[str]) -> Ints:
        # A missing tag matches no other.
        return np.unique([label or f"#{i}" for i, label in enumerate(labels)], return_inverse=True)[
            1
        ]

    groups = codes([item.formatted()[field] for item in tracks])
    artists = codes([name_key(item.artist) for item in tracks])
    rng = np.random.default_rng(0)
    # With one seed, all ways to combine are the same.
    single = {name.removesuffix(", min"): s for name, s in scorers.items() if name.endswith("min")}
    rows = []
    for name, scorer in {"chance": lambda _: rng.random(len(tracks)), **single}.items():
        precisions = evaluation.across_artists(scorer, groups, artists)
        parts = list(precisions.values()), [precisions[r] for r in held_out if r in precisions]
        rows.append([name, *(f"{np.mean(part):.1%}" if part else "no data" for part in parts)])
    print_table(["Across artists", "Mean average precision", "Held out"], rows)


if __name__ == "__main__":
    main()
