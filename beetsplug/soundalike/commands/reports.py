"""What `learn` and `status` say about playlists and taste."""

import json
from collections.abc import Iterator

from beets.util import displayable_path

from ..arrays import Floats
from ..aspects import leanings
from ..library.collection import StoredCollection
from ..library.database import Database
from ..library.sources.looking import Changes
from ..phrases import counted, one_line
from ..playlists.text import readable
from ..recommend.signals import DEFAULT_WEIGHTS
from . import listed


def sources_read(db: Database, changes: Changes, *, examples: bool = False) -> Iterator[str]:
    if not (db.settings.playlists or db.settings.history or changes.sources):
        yield "No playlists to learn from: set soundalike.playlists or soundalike.history."
        return
    used = [source for source in changes.sources if source.has_lists]
    tracks = {i for source in used for i in source.analysis_ids()}
    read = counted(len({source.lists for source in used if not source.is_history}), "playlist")
    if db.settings.history:
        runs = sum(len(source.weighted_lists()) for source in used if source.is_history)
        read += f" and {counted(runs, 'listening run')}"
    yield f"Learned from {read}, with {counted(len(tracks), 'track')}."
    for path in changes.unreachable:
        yield f"  {displayable_path(path)}: not found"
    if ours := sum(source.is_all_suggested for source in changes.sources):
        yield f"  {counted(ours, 'playlist')} with only this plugin's suggestions: left out"
    for source in changes.sources:
        if not source.is_all_suggested and (notes := list(source.notes())):
            yield f"  {displayable_path(source.path)}: {'; '.join(notes)}"
        if examples:
            yield from (f"    {one_line(readable(x))}" for x in json.loads(source.examples))


def changes(found: Changes) -> Iterator[str]:
    groups = {
        "New": [source.path for source in found.new()],
        "Changed": [source.path for source in found.altered()],
        "Gone or ignored": found.removed(),
    }
    for heading, paths in groups.items():
        if paths:
            names = [displayable_path(path) for path in sorted(paths)]
            yield listed(f"{heading}: {counted(len(names), 'file')}", names)
    if not any(groups.values()) and found.sources:
        yield "No file has changed since it was last learned from."


def taste(collection: StoredCollection, weights_before: Floats | None = None) -> Iterator[str]:
    if not collection.has_lists:
        return
    weights, blend = collection.taste.weights, collection.taste.blend
    if (weights == 1).all():
        yield "Your playlists show no clear leaning to any aspect of sound yet."
    else:
        yield "Aspects of sound that your playlists weigh most, as % of the weight gained or lost:"
        before = leanings(weights if weights_before is None else weights_before)
        for aspect, leaning in leanings(weights).items():
            now, old = f"{100 * leaning:+.0f}", f"{100 * before[aspect]:+.0f}"
            yield f"  {aspect:12}{now:>4}" + f"  (was {old})" * (old != now)
    shown = ", ".join(f"{name} {x:.1f}" for name, x in zip(DEFAULT_WEIGHTS, blend, strict=True))
    yield f"Weights in the blend: {shown}."
