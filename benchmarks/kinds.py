"""How well the nearest tracks share a genre or an artist, beside MusiCNN alone, Musly and bliss.

Give one folder whose files are named GENRE-NUMBER, and one with several tagged albums an artist.
"""

import argparse
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import peers
from sandbox import laboratory_of, library_of, print_table

from beetsplug.soundalike.arrays import Floats, Ints, codes_of
from beetsplug.soundalike.evaluation.experiments import Estimate
from beetsplug.soundalike.evaluation.laboratory import Laboratory
from beetsplug.soundalike.recommend.combine import EVERY_ROW
from beetsplug.soundalike.recommend.methods import Query
from beetsplug.soundalike.recommend.methods.blend import Sound
from beetsplug.soundalike.recommend.relevance import Relevance
from beetsplug.soundalike.track import Track

NEAREST = 4
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genres", type=Path)
    parser.add_argument("artists", type=Path)
    options = parser.parse_args()
    _calibration(_compare(options.genres, f"Same genre in {NEAREST}", _same_genre))
    _compare(options.artists, "Same artist nearest, on other albums", _same_artist)


def _compare(
    folder: Path, heading: str, measure: Callable[[Floats, Sequence[Track]], Floats]
) -> Laboratory:
    with library_of([folder]) as soundalike:
        lab = laboratory_of(soundalike)
        tracks = sorted({track.row: track for track in lab.tracks}.values(), key=lambda t: t.row)
        paths, rows = [track.path for track in tracks], range(len(tracks))
        soundalike.settings = soundalike.settings._replace(musicnn=False)
        matrices = {
            "sound": Sound().similarity(lab.untagged(), rows, EVERY_ROW),
            "sound, `musicnn: no`": Sound().similarity(
                laboratory_of(soundalike).untagged(), rows, EVERY_ROW
            ),
            "MusiCNN alone": peers.musicnn_similarities(paths),
            "Musly": peers.musly_similarities([*peers.musly_analyses(paths).values()]),
            "bliss": peers.bliss_similarities([*peers.bliss_analyses(paths).values()]),
        }
    results = {name: 100 * measure(matrix, tracks) for name, matrix in matrices.items()}
    lines = [
        [
            name,
            f"{values.mean():.1f}",
            "{:+.1f} ± {:.1f}".format(*Estimate.of(values - results["sound"])),
        ]
        for name, values in results.items()
    ]
    print_table([f"{heading}, {len(results['sound'])} seeds", "%", "Less `sound`'s"], lines)
    return lab


def _calibration(lab: Laboratory) -> None:
    """With ten genres of one size, a match should be the chance of sharing the seed's genre."""
    collection, genres, stated = lab.untagged(), _genres(lab.tracks), []
    for query in (Query([row]) for row in range(len(genres))):
        stated.append(
            Relevance(collection, Sound(), query, Sound().scores(collection, query)).matches
        )
    others = ~np.eye(len(genres), dtype=bool)
    matches, is_same = np.array(stated)[others], (genres[:, None] == genres)[others]
    lines = []
    for low, high in pairwise(BANDS):
        inside = (low <= matches) & (matches < high)
        shares = (f"{values[inside].mean():.2f}" for values in (matches, is_same))
        lines.append([f"{low} to {high}", str(inside.sum()), *shares])
    print_table(["Match", "Pairs", "Mean match", "Share of the same genre"], lines)


def _genres(tracks: Sequence[Track]) -> Ints:
    return codes_of(Path(track.path).stem.partition("-")[0] for track in tracks)


def _same_genre(similarity: Floats, tracks: Sequence[Track]) -> Floats:
    genres = _genres(tracks)
    others = np.where(np.eye(len(tracks), dtype=bool), -np.inf, similarity)
    return (genres[np.argsort(-others)[:, :NEAREST]] == genres[:, None]).mean(axis=1)


def _same_artist(similarity: Floats, tracks: Sequence[Track]) -> Floats:
    artists = codes_of(track.artist for track in tracks)
    albums = codes_of((track.artist, track.album) for track in tracks)
    same_album = albums[:, None] == albums
    testable = ((artists[:, None] == artists) & ~same_album).any(axis=1)
    nearest = np.where(same_album, -np.inf, similarity).argmax(axis=1)
    return (artists[nearest] == artists)[testable].astype(float)


if __name__ == "__main__":
    main()
