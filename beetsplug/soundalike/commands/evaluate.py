"""`beet soundalike evaluate`."""

import json
import optparse
from collections.abc import Iterator
from typing import Any

from beets import ui

from ..errors import SoundalikeError
from ..library import experiments
from ..library.database import Database
from ..recommend.methods import METHODS
from .checks import one_of

HEADINGS = {
    "albums": "Album completion (Logan): how often the hidden track is among the first, in %",
    "across_artists": "Across artists: average precision at finding a track's genre, in %",
    "playlists": "Playlist completion (Shao): 5 seeds and 50 suggestions. Recall and rounds won "
    "are in %;\nartists, distance and clusters measure the variety of the first 10",
}


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    names = [one_of("--method", name, METHODS) for name in options.method or METHODS]
    if options.combine:
        one_of("--combine", options.combine, METHODS["emd"].combines)
        names = [name for name in names if options.combine in METHODS[name].combines]
        if not names:
            raise SoundalikeError(f"--combine {options.combine} does not apply to these methods")
    results = experiments.evaluate(db, names, options.combine)
    ui.print_(json.dumps(results, indent=2) if options.json else "\n".join(_as_text(results)))


def _as_text(results: dict[str, Any]) -> Iterator[str]:
    used, total = results["tracks"], results["library_tracks"]
    yield f"Measured on {used:,} of {total:,} analysed tracks, with 95% intervals."
    for kind, heading in HEADINGS.items():
        yield f"\n{heading}"
        yield results[kind]["note"]
        if methods := results[kind]["methods"]:
            measures = list(next(iter(methods.values())))
            # Eight columns would not fit a terminal, so Logan's relaxed scores go below.
            for some in ([m for m in measures if ("relaxed" in m) == r] for r in (False, True)):
                if some:
                    yield from _table(methods, some)


def _table(methods: dict[str, dict[str, dict[str, float]]], measures: list[str]) -> Iterator[str]:
    yield f"\n{'':12}" + "".join(f"{measure.replace('_', ' '):>15}" for measure in measures)
    for name, row in methods.items():
        cells = (f"{row[m]['mean']:.1f} ±{row[m]['margin']:4.1f}" for m in measures)
        yield f"{name:12}" + "".join(f"{cell:>15}" for cell in cells).rstrip()
