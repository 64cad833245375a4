"""The CPU time of analysis beside bliss and Musly, and of queries beside `beet ls`."""

import argparse
import os
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import peers
from sandbox import beet, library_of, print_table

from beetsplug.soundalike.library import files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=40, help="runs of each query")
    options = parser.parse_args()
    with library_of(options.folders) as db:
        paths = [os.fsdecode(file.path) for file in files.survey(db)]

        def analyse() -> int:
            beet("soundalike", "analyze")
            return files.coverage(db).analysed

        _compare_analyses(
            {
                "bliss": lambda: len(peers.bliss_analyses(paths)),
                "Musly, from files": lambda: len(peers.musly_analyses(paths)),
                "`beet soundalike analyze`": analyse,
            }
        )
        _compare_queries([f.item_id for f in files.survey(db) if f.analysis_id], options.repeats)


def _compare_analyses(analysers: dict[str, Callable[[], int]]) -> None:
    counts, costs = {}, {}
    for name, analyse in analysers.items():
        before = sum(os.times()[:4])  # User and system time, with all children's.
        counts[name] = analyse()
        costs[name] = (sum(os.times()[:4]) - before) / counts[name]
    rows = [
        [name, str(counts[name]), f"{1000 * cost:.0f} ms", f"{cost / costs['bliss']:.3f}"]
        for name, cost in costs.items()
    ]
    print_table(["Analysis", "Tracks", "CPU time a track", "Share of bliss's"], rows)


def _compare_queries(ids: list[int], repeats: int) -> None:
    timings = defaultdict(list)
    for i in range(repeats):  # Taking turns spreads the machine's noise evenly.
        seed = ids[i * len(ids) // repeats]
        commands = {
            "`beet ls id:1`, plugin off": ["-P", "soundalike", "ls", "id:1"],
            "`beet ls id:1`": ["ls", "id:1"],
            "`beet similar`, one seed": ["similar", f"id:{seed}"],
            "`beet completeset`, 20 seeds": ["completeset", f"id:{seed}..{seed + 19}"],
            "`beet soundalike status`": ["soundalike", "status"],
            "`beet soundalike analyze`, nothing to do": ["soundalike", "analyze"],
        }
        for name, arguments in commands.items():
            start = time.perf_counter()
            beet(*arguments)
            timings[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(values) for name, values in timings.items()}
    base = medians["`beet ls id:1`, plugin off"]
    rows = [[name, f"{1000 * t:.0f} ms", f"{t / base:.2f}"] for name, t in medians.items()]
    print_table(["Command", "Median time", "Ratio"], rows)


if __name__ == "__main__":
    main()
