"""Album completion and similarity across artists, beside bliss, Musly and MusiCNN."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import peers
from sandbox import laboratory_of, library_of, print_table, tracks_of

from beetsplug.soundalike.arrays import Floats, Ints, codes_of
from beetsplug.soundalike.evaluation import experiments
from beetsplug.soundalike.evaluation.experiments import (
    Estimate,
    Scorer,
    chance,
    scorer_of,
    top_shares,
)
from beetsplug.soundalike.evaluation.laboratory import Laboratory
from beetsplug.soundalike.names import name_key
from beetsplug.soundalike.recommend.collection import Collection
from beetsplug.soundalike.recommend.combine import COMBINERS, EVERY_ROW
from beetsplug.soundalike.recommend.methods import METHODS, Query
from beetsplug.soundalike.recommend.methods.logan import EarthMovers
from beetsplug.soundalike.track import Track

BASELINE = "Musly, min"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument(
        "--group", choices=["album", "genres"], default="album", help="a match across artists"
    )
    options = parser.parse_args()

    with library_of([options.folder]) as soundalike:
        status = soundalike.status()
        print(f"soundalike analysed {status.analysed} of {status.tracks} tracks.")
        # A copy of a seed would be a free hit, so one file of each recording is kept.
        kept = {t.analysis_id: t.path for t in tracks_of(soundalike) if t.analysis_id}
        bliss, musly = peers.bliss_analyses(kept.values()), peers.musly_analyses(kept.values())
        lab = laboratory_of(soundalike, [i for i in kept if kept[i] in bliss and kept[i] in musly])
        paths = [kept[i] for i in lab.analysis_ids.tolist()]
        print(f"All can read {len(paths)} distinct tracks.\n")

        lab.recordings.decode(range(len(paths)))
        whole = lab.untagged()
        scorers = _scorers(
            whole,
            {
                "bliss": peers.bliss_similarities([bliss[path] for path in paths]),
                "Musly": peers.musly_similarities([musly[path] for path in paths]),
                "MusiCNN": peers.musicnn_similarities(paths),
                "emd": EarthMovers().similarity(whole, range(len(paths)), EVERY_ROW),
            },
        )
        members, held_out = _albums(lab.tracks)
        _album_completion(lab, scorers, members, held_out, options.draws)
        held_out_rows = [row for i in held_out for row in members[i]]
        _across_artists(lab, scorers, options.group, held_out_rows)


def _scorers(whole: Collection, fixed_similarities: dict[str, Floats]) -> dict[str, Scorer]:
    def from_matrix(matrix: Floats, how: str) -> Scorer:
        return lambda _, query: COMBINERS[how](matrix[query.seeds], axis=0)

    remembered: dict[tuple[int, ...], Floats] = {}

    def set_model(_: Collection, query: Query) -> Floats:
        if (seeds := tuple(query.seeds)) not in remembered:
            remembered[seeds] = METHODS["emd"].scores(whole, Query(query.seeds, combine="model"))
        return remembered[seeds]

    scorers: dict[str, Scorer] = {"chance": chance}
    for name, matrix in fixed_similarities.items():
        scorers |= {f"{name}, {how}": from_matrix(matrix, how) for how in ("min", "median", "mean")}
    scorers["emd, model"] = set_model
    for name, ways in {"content": ["min", "mean"], "dwa": ["mean"], "sound": COMBINERS}.items():
        scorers |= {f"{name}, {how}": scorer_of(METHODS[name], how) for how in ways}
    return scorers


def _albums(tracks: Sequence[Track]) -> tuple[list[list[int]], list[int]]:
    """Return the albums, and which are held out: the first by path, the third, and so on.

    Unlike `Laboratory.albums`, these keep every version of a song.
    """
    by_folder = defaultdict(list)
    for track in sorted(tracks, key=lambda track: track.path):
        by_folder[track.album_id].append(track.row)
    every = enumerate(by_folder.values())
    large = {i: rows for i, rows in every if len(rows) >= experiments.SMALLEST_ALBUM}
    if len(large) < 4:
        raise SystemExit("this needs four albums of four or more tracks")
    return list(large.values()), [place for place, i in enumerate(large) if i % 2 == 0]


def _album_completion(
    lab: Laboratory,
    scorers: dict[str, Scorer],
    members: list[list[int]],
    held_out: list[int],
    draws: int,
) -> None:
    ranks = experiments.complete_albums(
        lab.untagged, scorers, members, lab.tags.artist, draws=range(draws)
    )
    rows = []
    for name, (strict, _) in ranks.items():
        top_1, top_5 = top_shares(strict, 1), top_shares(strict, 5)
        shares = [f"{hits.mean():.1%}" for hits in (top_1, top_5, top_1[held_out], top_5[held_out])]
        gain = Estimate.of(100 * (top_1 - top_shares(ranks[BASELINE].strict, 1)))
        rows.append([name, *shares, "{:+.0f} ± {:.0f}".format(*gain)])
    columns = ["Top 1", "Top 5", "Held out: top 1", "Held out: top 5", "Top 1 less Musly's"]
    print_table([f"{len(members)} albums", *columns], rows)


def _across_artists(
    lab: Laboratory, scorers: dict[str, Scorer], field: str, held_out: list[int]
) -> None:
    groups = _codes([getattr(track, field) for track in lab.tracks])
    artists = _codes([name_key(track.artist) for track in lab.tracks])
    whole, seeds, rows = lab.untagged(), experiments.testable_rows(1 + groups, artists), []
    for name, scorer in scorers.items():
        if name == "chance" or name.endswith("mean"):  # With one seed, all ways are the same.
            found = np.array(experiments.across_artists(whole, scorer, seeds, groups, artists))
            parts = found, found[np.isin(seeds, held_out)]
            rows.append(
                [name.split(",")[0], *(f"{p.mean():.1%}" if len(p) else "no data" for p in parts)]
            )
    print_table(["Across artists", "Mean average precision", "Held out"], rows)


def _codes(labels: list[str]) -> Ints:
    """A missing tag matches no other."""
    return codes_of(label or i for i, label in enumerate(labels))


if __name__ == "__main__":
    main()
