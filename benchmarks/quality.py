"""Album completion and similarity across artists, beside bliss and Musly."""

import argparse
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import peers
from beets.library import Item
from sandbox import beet, library_of, print_table

from beetsplug.soundalike import model
from beetsplug.soundalike.arrays import Floats, Ints
from beetsplug.soundalike.library import analyses, files, items
from beetsplug.soundalike.library.recordings import StoredRecordings
from beetsplug.soundalike.model.lists import Lists
from beetsplug.soundalike.names import name_key
from beetsplug.soundalike.recommend.collection import Collection, MemoryCollection
from beetsplug.soundalike.recommend.combine import COMBINERS, EVERY_ROW
from beetsplug.soundalike.recommend.evaluation import Estimate, Scorer, across, albums, chance
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.taste import Tags

BASELINE = "Musly, min"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument(
        "--group", choices=["album", "genres"], default="album", help="a match across artists"
    )
    options = parser.parse_args()

    with library_of([options.folder]) as db:
        beet("soundalike", "analyze")
        coverage = files.coverage(db)
        print(f"soundalike analysed {coverage.analysed} of {coverage.tracks} tracks.")
        # A copy of a seed would be a free hit, so one file of each recording is kept.
        by_path = {
            os.fsdecode(f.path): f for f in {f.analysis_id: f for f in files.survey(db)}.values()
        }
        paths = [path for path, file in by_path.items() if file.analysis_id]
        bliss, musly = peers.bliss_analyses(paths), peers.musly_analyses(paths)
        paths = sorted(bliss.keys() & musly.keys())
        ids = np.array([by_path[path].analysis_id for path in paths])
        tracks = items.fetch(db, [by_path[path].item_id for path in paths])
        print(f"All can read {len(paths)} distinct tracks.\n")

        features, halves = analyses.load(db, ids.tolist())
        recordings = StoredRecordings(db, ids)
        recordings.decode(range(len(ids)))

        def without(hidden: Ints) -> Collection:
            fitted = model.place_all(
                features, halves, fit_on=np.delete(np.arange(len(ids)), hidden)
            )
            return MemoryCollection(fitted, Tags.of([], len(ids)), Lists.of([]), recordings)

        whole = without(np.empty(0, int))
        scorers = _scorers(
            whole,
            {
                "bliss": peers.bliss_similarities([bliss[path] for path in paths]),
                "Musly": peers.musly_similarities([musly[path] for path in paths]),
                "emd": METHODS["emd"].similarity(whole, range(len(ids)), EVERY_ROW),
            },
        )
        members, held_out = _albums(tracks)
        _album_completion(without, scorers, members, held_out, options.draws)
        held_out_rows = [row for i in held_out for row in members[i]]
        _across_artists(whole, scorers, tracks, options.group, held_out_rows)


def _scorers(whole: Collection, fixed_similarities: dict[str, Floats]) -> dict[str, Scorer]:
    def from_matrix(matrix: Floats, how: str) -> Scorer:
        return lambda _, query: COMBINERS[how](matrix[query.seeds], axis=0)

    def from_method(name: str, how: str) -> Scorer:
        return lambda collection, query: METHODS[name].scores(
            collection, query._replace(combine=how)
        )

    remembered: dict[tuple[int, ...], Floats] = {}

    def set_model(_: Collection, query: Query) -> Floats:
        if (seeds := tuple(query.seeds)) not in remembered:
            remembered[seeds] = METHODS["emd"].scores(
                whole, Query(seeds=list(seeds), combine="model")
            )
        return remembered[seeds]

    scorers = {"chance": chance}
    for name, matrix in fixed_similarities.items():
        scorers |= {f"{name}, {how}": from_matrix(matrix, how) for how in ("min", "median", "mean")}
    scorers["emd, model"] = set_model
    for name, ways in {"content": ["min", "mean"], "dwa": ["mean"], "sound": COMBINERS}.items():
        scorers |= {f"{name}, {how}": from_method(name, how) for how in ways}
    return scorers


def _albums(tracks: Sequence[Item]) -> tuple[list[list[int]], list[int]]:
    """Return the albums, and which are held out: the first by path, the third, and so on."""
    by_folder = defaultdict(list)
    for row, item in enumerate(tracks):
        by_folder[item.album_id].append(row)
    large = {
        i: rows for i, rows in enumerate(by_folder.values()) if len(rows) >= albums.SMALLEST_ALBUM
    }
    if len(large) < 4:
        raise SystemExit("this needs four albums of four or more tracks")
    return list(large.values()), [place for place, i in enumerate(large) if i % 2 == 0]


def _album_completion(
    without: Callable[[Ints], Collection],
    scorers: dict[str, Scorer],
    members: list[list[int]],
    held_out: list[int],
    draws: int,
) -> None:
    no_artists = np.arange(max(map(max, members)) + 1)
    ranks = albums.complete_albums(without, scorers, members, no_artists, draws=range(draws))
    rows = []
    for name, (strict, _) in ranks.items():
        top_1, top_5 = albums.hits(strict, 1), albums.hits(strict, 5)
        shares = [f"{hits.mean():.1%}" for hits in (top_1, top_5, top_1[held_out], top_5[held_out])]
        gain = Estimate.of(100 * (top_1 - albums.hits(ranks[BASELINE].strict, 1)))
        rows.append([name, *shares, "{:+.0f} ± {:.0f}".format(*gain)])
    columns = ["Top 1", "Top 5", "Held out: top 1", "Held out: top 5", "Top 1 less Musly's"]
    print_table([f"{len(members)} albums", *columns], rows)


def _across_artists(
    whole: Collection,
    scorers: dict[str, Scorer],
    tracks: Sequence[Item],
    field: str,
    held_out: list[int],
) -> None:
    groups = _codes([item.formatted()[field] for item in tracks])
    artists = _codes([name_key(item.artist) for item in tracks])
    seeds, rows = across.testable(1 + groups, artists), []
    for name, scorer in scorers.items():
        if name == "chance" or name.endswith("mean"):  # With one seed, all ways are the same.
            found = np.array(across.precisions(whole, scorer, seeds.tolist(), groups, artists))
            parts = found, found[np.isin(seeds, held_out)]
            rows.append(
                [name.split(",")[0], *(f"{p.mean():.1%}" if len(p) else "no data" for p in parts)]
            )
    print_table(["Across artists", "Mean average precision", "Held out"], rows)


def _codes(labels: list[str]) -> Ints:
    """A missing tag matches no other."""
    _, codes = np.unique([label or f"#{i}" for i, label in enumerate(labels)], return_inverse=True)
    return codes


if __name__ == "__main__":
    main()
