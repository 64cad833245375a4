"""How good a match each track is, and which tracks stay on the seeds' topic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from . import signals
from .collection import Collection
from .methods import METHODS, Method, Query
from .methods.blend import Blend, Sound

# A logistic fit to albums and artists, which benchmarks/kinds.py checks on genres.
SLOPE = 0.75
MIDDLING = -3.1
LEAST_MATCH = 0.1  # That of a track taken at random.
GOOD_MATCH = 0.35
FEWEST_TO_JUDGE = 40  # Fewer tracks may all belong together.
# A topic is the genres of a set that keeps to few, and counts in full where all share one.
LEAST_AGREEMENT = 0.5
OFF_TOPIC = 1.6
UNTAGGED = 0.6  # A track without a genre may be on topic, and counts as this far off.


@dataclass(frozen=True)
class Relevance:
    collection: Collection
    method: Method
    query: Query
    scores: Floats
    """The method's."""

    @cached_property
    def matches(self) -> Floats:
        """The chance that each row is of a kind with the seeds, if one row in ten is.

        The papers' scores are on scales of their own, so the blend judges for them.
        """
        judge, scores = self.method, self.scores
        if not isinstance(judge, Sound):
            judge = Blend()
            scores = judge.scores(self.collection, self.query._replace(combine=None))
        odds = SLOPE * judge.log_odds(self.collection) * (scores - np.median(scores)) + MIDDLING
        matches: Floats = 0.5 + np.tanh(odds / 2) / 2
        return matches

    def good_rows(self) -> Ints:
        """Whoever names the candidates wants the best of those, however far they are."""
        if self.query.candidates is not None:
            return self.query.candidates
        if len(self.scores) < FEWEST_TO_JUDGE:
            return np.arange(len(self.scores))
        return np.flatnonzero(self.matches >= LEAST_MATCH)

    def handicaps(self) -> Floats:
        """These outweigh the rules for artists and albums, which thus give way first."""
        handicaps: Floats = (1 - self.matches / GOOD_MATCH).clip(0) + OFF_TOPIC * self._off_topic()
        return handicaps

    def _off_topic(self) -> Floats | float:
        """From 0 to 1 for each row. Only the blend heeds tags."""
        if self.method is not METHODS["blend"]:
            return 0
        tags = self.collection.taste.tags
        shares = signals.shares(tags.genres, tags.counts.genres, self.query.seeds)
        agreement = (shares[1:].max(initial=0) - LEAST_AGREEMENT) / (1 - LEAST_AGREEMENT)
        if agreement <= 0:
            return 0
        on_topic = np.append(1 - UNTAGGED, shares[1:] > 0)
        off_topic: Floats = agreement * (1 - signals.of_best_genre(on_topic, tags.genres))
        return off_topic
