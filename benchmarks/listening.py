"""Whether `beet mix` follows a listener who plays one genre of a folder, for each large genre."""

import argparse
import csv
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from sandbox import library_of, print_table, tracks_of

from beetsplug.soundalike import Soundalike

FEWEST_TRACKS = 20
HEARD_SHARE = 0.6
LISTENS = 500
MIXES = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with library_of([parser.parse_args().folder]) as soundalike:
        measure(soundalike)


def measure(soundalike: Soundalike) -> None:
    by_genre, rng, rows = defaultdict(list), np.random.default_rng(0), []
    for track in tracks_of(soundalike):
        by_genre[track.genre].append(track)
    history = Path(soundalike.lib.path).with_name("listens.csv")
    for genre, tracks in sorted(by_genre.items()):
        if not genre or len(tracks) < FEWEST_TRACKS:
            continue
        heard = [tracks[i] for i in rng.permutation(len(tracks))[: int(HEARD_SHARE * len(tracks))]]
        times = np.sort(time.time() - rng.uniform(0, 365 * 86_400, LISTENS)).astype(int)
        played = [heard[i] for i in rng.integers(len(heard), size=LISTENS)]
        with history.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                (track.artist, track.title, when) for track, when in zip(played, times, strict=True)
            )
        listener = Soundalike(
            soundalike.lib, settings=soundalike.settings._replace(history=[history])
        )
        mixes = [listener.mix(seed=seed).tracks.ids for seed in range(MIXES)]
        of_genre = np.array([np.isin(mix, [t.id for t in tracks]).mean() for mix in mixes])
        unheard = np.array([1 - np.isin(mix, [t.id for t in played]).mean() for mix in mixes])
        cells = (f"{100 * x.mean():.0f} ({100 * x.min():.0f})" for x in (of_genre, unheard))
        rows.append([genre, str(len(tracks)), *cells])
    print_table(["Genre", "Tracks", "Of that genre, % (least)", "Unheard, % (least)"], rows)


if __name__ == "__main__":
    main()
