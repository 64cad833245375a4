"""One query in a running process beside Musly's, and what the shortcuts miss."""

import random
import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from timeit import timeit
from unittest.mock import patch

import numpy as np
import peers
from sandbox import files_in, print_table

from beetsplug.soundalike import Soundalike
from beetsplug.soundalike.recommend.methods import logan

QUERIES = 50
MUSLY_TRACKS = 60
EXACT_QUERIES = [1] * 6 + [3, 10]  # The seeds of each.


def measure(soundalike: Soundalike, music: Sequence[Path], rng: random.Random) -> None:
    complete = partial(Soundalike(soundalike.lib, resident=True).complete, explain=False)
    count, paths = soundalike.status().analysed, map(str, files_in(music)[:MUSLY_TRACKS])
    musly = peers.musly_query_seconds(list(peers.musly_analyses(paths).values()), count)
    rows = [["Musly", f"{1000 * musly:.1f} ms", ""]]
    for method in "blend", "sound":
        queries = (partial(complete, rng.randint(1, count), method=method) for _ in range(QUERIES))
        ours = statistics.median(timeit(query, number=1) for query in queries)
        rows.append([f"`{method}`", f"{1000 * ours:.1f} ms", f"{musly / ours:.1f}"])
    print_table(["One query", "Median time", "Times as fast as Musly"], rows)

    shares = []
    for seeds in EXACT_QUERIES:
        top_ten = partial(complete, rng.sample(range(1, count + 1), seeds), method="emd", variety=0)
        quick = {one.id for one in top_ten()}
        with patch.multiple(logan, BOUNDED=(count, count * seeds), EXACT=(count, count * seeds)):
            shares.append(len(quick & {one.id for one in top_ten()}) / 10)
    print(f"`emd`'s shortlist finds {np.mean(shares):.0%} of the exact top 10.\n")
