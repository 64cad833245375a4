"""Whether files that were encoded or mastered alike find each other."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from sandbox import files_in, print_table
from treatments import LOUD, LOW_RATE, MONO, halves_of

from beetsplug.soundalike.arrays import Floats, Ints
from beetsplug.soundalike.audio.descriptors import TEXTURE
from beetsplug.soundalike.audio.space_inputs import encoding_shifts
from beetsplug.soundalike.evaluation.experiments import Estimate
from beetsplug.soundalike.model.space import SoundSpace, without_hubs

TESTED = {
    LOW_RATE: "MP3 at 64 kbit/s",
    MONO: "Mono MP3 at 64 kbit/s",
    LOUD: "9 dB louder, and limited",
}
PARTS = 5
NEIGHBOURS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--copies", type=Path, help="keep the treated files in this folder")
    parser.add_argument("--draws", type=int, default=4)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        copies = options.copies or Path(scratch)
        tracks = sorted(files_in(options.folders))
        halves = np.array([halves_of(track, list(TESTED), copies) for track in tracks])

    plain, rows = halves[:, 0], []
    for label, treated in zip(["None", *TESTED.values()], halves.swapaxes(0, 1), strict=True):
        shares = [like_shares(plain, treated, s, options.draws) for s in (encoding_shifts(), None)]
        rows.append([label, *("{:.1f} ± {:.1f}".format(*Estimate.of(100 * s)) for s in shares)])
    print_table([f"Treatment, {len(tracks)} tracks", "Treated neighbours, %", "Uncorrected"], rows)


def like_shares(plain: Floats, treated: Floats, shifts: Floats | None, draws: int) -> Floats:
    """For each track, the share of its neighbours that are treated when it is too.

    A draw cuts the library into fifths, and treats each in turn.
    """
    shares = np.zeros((draws, len(plain)))
    for draw in range(draws):
        parts = np.random.default_rng(draw).permutation(len(plain)) % PARTS
        for part in range(PARTS):
            chosen = parts == part
            library = np.where(chosen[:, None, None], treated, plain)
            shares[draw, chosen] = chosen[neighbours(library, shifts)[chosen]].mean(axis=1)
    return shares.mean(axis=0)


def neighbours(halves: Floats, shifts: Floats | None) -> Ints:
    space = SoundSpace.fit(halves, halves.shape[-1] - len(TEXTURE.columns), shifts)
    vectors = space.project(halves)
    hubness = space.hubness(vectors)
    similarity = without_hubs(vectors @ vectors.T, hubness, hubness)
    np.fill_diagonal(similarity, -np.inf)
    return np.argsort(-similarity)[:, :NEIGHBOURS]


if __name__ == "__main__":
    main()
