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
from sandbox import print_table

from beetsplug.soundalike.library.collection import StoredCollection
from beetsplug.soundalike.library.database import Database
from beetsplug.soundalike.library.folders import audio_in
from beetsplug.soundalike.library.suggestions import Request, suggest
from beetsplug.soundalike.model import row_count
from beetsplug.soundalike.recommend.methods import METHODS, Query, logan
from beetsplug.soundalike.recommend.rules import Rules
from beetsplug.soundalike.server.background import Held

QUERIES = 50
MUSLY_TRACKS = 60
EXACT_QUERIES = [1] * 6 + [3, 10]  # The seeds of each.


def measure(db: Database, music: Sequence[Path], rng: random.Random) -> None:
    held = Held(lambda _: StoredCollection(db))
    count = row_count(held.get().model)
    paths = [str(path) for folder in music for path in audio_in(folder)][:MUSLY_TRACKS]
    musly = peers.musly_query_seconds(list(peers.musly_analyses(paths).values()), count)
    rows = [["Musly", f"{1000 * musly:.1f} ms", ""]]
    for method in "blend", "sound":
        requests = [
            Request([rng.randint(1, count)], Rules(), method=method) for _ in range(QUERIES)
        ]
        ours = statistics.median(timeit(partial(suggest, db, r, held), number=1) for r in requests)
        rows.append([f"`{method}`", f"{1000 * ours:.1f} ms", f"{musly / ours:.1f}"])
    print_table(["One query", "Median time", "Times as fast as Musly"], rows)

    shares = []
    for seeds in EXACT_QUERIES:
        query = Query(rng.sample(range(count), seeds))
        quick = _top_ten(held.get(), query)
        with patch.multiple(logan, BOUNDED=(count, count * seeds), EXACT=(count, count * seeds)):
            shares.append(len(quick & _top_ten(held.get(), query)) / 10)
    print(f"`emd`'s shortlist finds {np.mean(shares):.0%} of the exact top 10.\n")


def _top_ten(collection: StoredCollection, query: Query) -> set[int]:
    scores = METHODS["emd"].scores(collection, query)
    scores[query.seeds] = -np.inf
    return set(np.argsort(-scores)[:10].tolist())
