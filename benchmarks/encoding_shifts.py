"""Measure how encoders and limiters move the descriptors, and write the package's file of it.

The file that is shipped was measured on the music in Debian's packages nexuiz-music, ufoai-music
and warzone2100-music, a folder each. Their copyright files name its composers and free licences.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from sandbox import files_in
from treatments import LOUD, LOW_RATE, MONO, halves_of

from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.audio.space_inputs import LOW_RATE_DIRECTIONS, SHIFTS_FILE
from beetsplug.soundalike.model.space import knots_of, normal_scores

TRACKS_A_FOLDER = 20
LOW_RATE_WEIGHT = 2
MEAN_WEIGHT = 0.18


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--copies", type=Path, help="keep the treated files in this folder")
    parser.add_argument("--output", type=Path, default=SHIFTS_FILE)
    options = parser.parse_args()

    tracks = [track for folder in options.folders for track in spread_over(folder)]
    with tempfile.TemporaryDirectory() as scratch:
        copies = options.copies or Path(scratch)
        halves = np.array([halves_of(track, [LOW_RATE, MONO, LOUD], copies) for track in tracks])
    np.save(options.output, shifts_of(halves).astype("<f2"))
    print(f"Measured {len(tracks)} tracks, and wrote {options.output}.")


def spread_over(folder: Path) -> list[Path]:
    tracks = sorted(files_in([folder]))
    if not tracks:
        raise SystemExit(f"{folder} holds no music")
    places = np.linspace(0, len(tracks) - 1, TRACKS_A_FOLDER).astype(int)
    return [tracks[place] for place in np.unique(places)]


def shifts_of(halves: Floats) -> Floats:
    """Take shape (tracks, copies, 2, width), with the plain copy first."""
    scores = normal_scores(halves, knots_of(halves[:, 0])).mean(axis=2)
    plain, low_rate, *others = scores.swapaxes(0, 1)
    # A low bit rate does different things to different music, so its mean would not be enough.
    _, sizes, directions = np.linalg.svd(low_rate - plain, full_matrices=False)
    main_ways = (sizes[:, None] * directions)[:LOW_RATE_DIRECTIONS] / np.sqrt(len(plain))
    means = np.array([(treated - plain).mean(axis=0) for treated in others])
    return np.vstack([np.sqrt(LOW_RATE_WEIGHT) * main_ways, np.sqrt(MEAN_WEIGHT) * means])


if __name__ == "__main__":
    main()
