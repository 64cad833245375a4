"""Shao's user study (V-D-4): the listener judges lists without knowing their methods."""

import random
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from ..engine.held import Held
from ..engine.snapshot import Snapshot
from ..errors import OptionError, SoundalikeError
from ..limits import Limit
from ..recommend.methods import METHODS
from ..recommend.rules import Kinds
from ..store import files, trials
from ..store.trials import Trial
from .experiments import Estimate

# The default, the paper's five, and stand-ins for those that have too little to offer.
CONTESTANTS = "blend", "dwa", "content", "hybrid", "cooccurrence", "artist", "sound", "minhash"
MOST_LISTS = 5
LENGTH = 10
SEEDS_TRIED = 50
FEWEST_ANSWERS = 10
SIGNIFICANCE = 0.05


class Round(NamedTuple):
    id: int
    seed: int
    lists: list[list[int]]
    """Item ids. The lists are of one length, and in random order."""


class Standing(NamedTuple):
    method: str
    shown: int
    by_position: list[int]
    """How often the track at each place was ticked: a column of the paper's Table V."""
    fitting: Estimate | None
    """The share of its tracks that were ticked, once there are answers enough."""
    best: int
    """How often it was picked: a bar of the paper's Figure 5."""
    best_interval: tuple[float, float]
    """Of that count's share of `shown`."""


class Results(NamedTuple):
    answers: int
    standings: list[Standing]
    """The one that is picked most often comes first."""
    winner: str | None
    """None while there are too few answers to tell."""


class BlindTest:
    def __init__(self, snapshots: Held[Snapshot], list_of: Callable[[int, str], list[int]]) -> None:
        """`list_of` takes a seed and a method, and gives `LENGTH` tracks if it can."""
        self._snapshots, self._list_of = snapshots, list_of

    def start(self, seed: int | None = None) -> Round:
        snapshot = self._snapshots.get()
        seed = _any_seed(snapshot) if seed is None else seed
        lists: dict[str, list[int]] = {}
        for method in CONTESTANTS:
            if len(lists) < MOST_LISTS and (snapshot.has_lists or not METHODS[method].needs_lists):
                ids = self._list_of(seed, method)
                # A short list would give its method away, and two that are equal cannot be judged.
                if len(ids) == LENGTH and ids not in lists.values():
                    lists[method] = ids
        if len(lists) < 2:
            raise SoundalikeError("too few tracks for a blind test: analyse more music")
        shuffled = dict(random.SystemRandom().sample(list(lists.items()), len(lists)))
        return Round(trials.add(snapshot.db, shuffled), seed, list(shuffled.values()))

    def answer(self, round_id: int, best: int, fitting: Collection[int]) -> list[str]:
        """Take the place of the best list and the ids that fit. Return each list's method."""
        db = self._snapshots.get().db
        lists = trials.load(db, round_id).lists
        methods = list(lists)
        Limit(0, len(methods) - 1).check("best", best)
        if set(fitting).difference(*lists.values()):
            raise OptionError("fitting", "must name only tracks of the round's lists")
        trials.answer(db, round_id, Trial(lists, methods[best], frozenset(fitting)))
        return methods

    def results(self) -> Results:
        return results_of(trials.answered(self._snapshots.get().db))


def results_of(answered: Sequence[Trial]) -> Results:
    standings = [
        _standing(method, shown)
        for method in CONTESTANTS
        if (shown := [trial for trial in answered if method in trial.lists])
    ]
    standings.sort(key=lambda one: -one.best)
    leader, *others = [one.method for one in standings] or [""]
    is_clear = len(answered) >= FEWEST_ANSWERS and all(_beats(leader, o, answered) for o in others)
    return Results(len(answered), standings, leader if is_clear else None)


def _standing(method: str, shown: Sequence[Trial]) -> Standing:
    ticks = np.array([[i in trial.fitting for i in trial.lists[method]] for trial in shown])
    fitting = Estimate.of(ticks.mean(axis=1)) if len(shown) >= FEWEST_ANSWERS else None
    best = sum(trial.best == method for trial in shown)
    low, high = binomtest(best, len(shown)).proportion_ci(1 - SIGNIFICANCE, "wilson")
    by_position = ticks.sum(axis=0).tolist()
    return Standing(method, len(shown), by_position, fitting, best, (float(low), float(high)))


def _beats(leader: str, other: str, answered: Sequence[Trial]) -> bool:
    """A sign test over the rounds that showed both. A rare rival need only not be ahead."""
    met = [trial.best for trial in answered if {leader, other} <= trial.lists.keys()]
    wins, losses = met.count(leader), met.count(other)
    if len(met) < len(answered) / 2:
        return wins >= losses
    return wins > losses and bool(binomtest(wins, wins + losses).pvalue < SIGNIFICANCE)


def _any_seed(snapshot: Snapshot) -> int:
    rows = np.random.default_rng().permutation(len(snapshot.rows.analysis_ids))[:SEEDS_TRIED]
    unwanted = snapshot.unwanted(None)
    for track in files.playable(snapshot.db, snapshot.rows.tracks_at(rows)):
        if track.id not in unwanted and Kinds([]).suit(track):
            return track.id
    raise SoundalikeError("no seed was found for a blind test: choose one")
