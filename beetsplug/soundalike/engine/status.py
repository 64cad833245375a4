"""Report on what is analysed, and on what was learned."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..audio import traits
from ..audio.descriptors import SHAO
from ..phrases import shown
from ..playlists.text import readable
from ..recommend.signals import SIGNALS
from ..settings import DEFAULT_LISTENER
from ..sources import updating
from ..sources.history import playlists_and_runs
from ..sources.updating import Care, Changes
from ..store import cache, files, queries
from ..store.database import Database
from ..store.files import File, State
from ..store.sources import Source
from . import fitting, measuring, snapshot
from .snapshot import Snapshot

EQUAL = np.ones(SHAO.shape)
FEWEST_FOR_WORDS = 5  # Fewer tracks share a word by chance.
TRACKS_FOR_WORDS = 25
MOST_DESCRIBED = 100
MOST_WORDS = 6


class SourceReport(NamedTuple):
    name: str
    title: str
    kind: str
    tracks: int
    """How many were learned from."""
    notes: list[str]
    """What was left out, and why."""
    unmatched: list[str]
    """Some of the entries that match no track."""
    is_all_suggested: bool

    @classmethod
    def of(cls, source: Source, tracks: int) -> "SourceReport":
        return cls(
            name=shown(source.name),
            title=source.title or shown(os.path.basename(source.name)),
            kind=source.kind,
            tracks=tracks,
            notes=list(updating.notes_on(source)),
            unmatched=list(map(readable, json.loads(source.examples))) if source.unmatched else [],
            is_all_suggested=source.is_all_suggested,
        )


class Aspect(NamedTuple):
    """Its share of the weight of Shao's features: now, with equal weights, and before `learn`."""

    share: float
    equal: float
    before: float


class Learned(NamedTuple):
    playlists: int
    runs: int
    """Of listening."""
    tracks: int
    sources: list[SourceReport]
    unreachable: Sequence[Path]
    new: list[str]
    changed: list[str]
    gone: list[str]
    leans: bool
    """Whether the playlists show more than random ones would."""
    sounds: dict[str, int]
    """Words such as "mellow", with how many of the lists each fits best. The commonest is first."""
    aspects: dict[str, Aspect]
    signals: dict[str, tuple[float, float]]
    """Each one's weight in the blend, and its default. Empty with nothing to learn from."""


class Status(NamedTuple):
    tracks: int
    analysed: int
    incomplete: int
    """Analyses that lack tempo and key, or MusiCNN while that is on."""
    new: list[File]
    changed: list[File]
    failed: list[File]
    missing: list[File]
    idle_excludes: list[str]
    """The queries of the `exclude` setting that match nothing."""
    learned: Learned | None
    """None until something is analysed."""


def status(db: Database) -> Status:
    found, count = files.unsettled(db)
    by_state = defaultdict(list)
    for file in found:
        # One that could not be read is tried again, but its reason is still news.
        unreadable = file.state is State.CHANGED and file.problem
        by_state[State.FAILED if unreadable else file.state].append(file)
    analysed = files.coverage(db).analysed
    return Status(
        tracks=count,
        analysed=analysed,
        incomplete=measuring.count_incomplete(db),
        new=by_state[State.NEW],
        changed=by_state[State.CHANGED],
        failed=by_state[State.FAILED],
        missing=by_state[State.MISSING],
        idle_excludes=[text for text in db.settings.exclude if not queries.excluded_by(db, text)],
        learned=learned(snapshot.take(db, Care.EVERY_TRACK)) if analysed else None,
    )


def learn(db: Database) -> Learned:
    """Fit and learn everything afresh."""
    stored = cache.load(db, cache.own(db, "taste"), names="weights")
    fitting.refit(db)
    fresh = snapshot.take_for_all(db, Care.REREAD)
    # A graph is larger than all the rest, so other listeners get one only by using it.
    fresh.lessons.prepare(always_graph=db.listener == DEFAULT_LISTENER)
    return learned(fresh, stored.arrays["weights"] if stored else None)


def learned(now: Snapshot, weights_before: Floats | None = None) -> Learned:
    if not now.has_lists:
        return report(now.changes)
    found = report(now.changes, now.taste.weights, now.taste.blend.tolist(), weights_before)
    return found._replace(sounds=_sounds(now))


def _sounds(now: Snapshot) -> dict[str, int]:
    lists = now.taste.lists
    telling = np.flatnonzero((lists.sizes() >= FEWEST_FOR_WORDS) & (lists.weights > 0))
    telling = telling[telling < now.own_lists]
    chosen = telling[np.argsort(-lists.weights[telling], kind="stable")[:MOST_DESCRIBED]]
    members = lists.each()
    samples = (members[i][:TRACKS_FOR_WORDS].tolist() for i in chosen)
    words = (traits.in_common(now.recordings.traits(rows))[:2] for rows in samples)
    return dict(Counter(chain.from_iterable(words)).most_common(MOST_WORDS))


def report(
    changes: Changes,
    weights: Floats = EQUAL,
    blend: Sequence[float] = (),
    weights_before: Floats | None = None,
) -> Learned:
    members = [source.analysis_ids() for source in changes.sources]
    lists = list(map(playlists_and_runs, changes.sources))
    shares, equal, before = (
        SHAO.by_aspect(values / len(values))
        for values in (weights, EQUAL, weights if weights_before is None else weights_before)
    )
    return Learned(
        playlists=len({tuple(ids) for playlists, _ in lists for ids in playlists}),
        runs=sum(len(runs) for _, runs in lists),
        tracks=len(set().union(*members)),
        sources=list(map(SourceReport.of, changes.sources, map(len, members))),
        unreachable=changes.unreachable,
        new=_names(changes.new()),
        changed=_names(changes.altered()),
        gone=_names(changes.removed()),
        leans=bool((weights != 1).any()),
        sounds={},
        aspects={name: Aspect(shares[name], equal[name], before[name]) for name in shares},
        signals={name: (x, SIGNALS[name].weight) for name, x in zip(SIGNALS, blend, strict=False)},
    )


def _names(sources: list[Source]) -> list[str]:
    return [shown(source.name) for source in sorted(sources)]
