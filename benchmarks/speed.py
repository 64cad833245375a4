"""The speed of analysis, of every command and of the page, beside bliss, Musly and `beet ls`."""

import argparse
import random
import tempfile
from pathlib import Path

import synthetic
import time_analysis
import time_commands
import time_listeners
import time_page
import time_queries
import time_subsonic

PARTS = ("analysis", "commands", "queries", "page", "subsonic", "listeners")
TRACKS_A_PLAYLIST = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="real music")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--seed", type=int, default=1, help="for the large libraries")
    options = parser.parse_args()
    if "analysis" in options.only:
        time_analysis.measure(options.folders)
    if set(options.only) == {"analysis"}:
        return
    real = synthetic.real_analyses(options.folders)
    for size in options.sizes:
        playlists, rng = size // TRACKS_A_PLAYLIST, random.Random(options.seed)
        print(f"## {size:,} tracks and {playlists:,} playlists\n", flush=True)
        with tempfile.TemporaryDirectory() as home:
            soundalike = synthetic.build(
                Path(home), real, tracks=size, playlists=playlists, seed=options.seed
            )
            if "queries" in options.only:
                time_queries.measure(soundalike, options.folders, rng)
            if "commands" in options.only:
                time_commands.measure(soundalike, options.folders, rng)
            if "page" in options.only:
                time_page.measure(rng)
            if "subsonic" in options.only:
                time_subsonic.measure(soundalike, rng)
            if "listeners" in options.only:
                time_listeners.measure(soundalike, rng)


if __name__ == "__main__":
    main()
