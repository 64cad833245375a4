"""How good a match each track is, and which tracks stay on the seeds' topic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from . import signals
from .collection import Collection
from .combine import EVERY_ROW
from .methods import Method, Query
from .methods.blend import Blend, Sound
from .rules import Rules

# A logistic fit to albums and artists, which benchmarks/kinds.py checks on genres.
SLOPE = 0.7
MIDDLING = -3.0
SAMPLE = 5000
MOST_DEVIATION = 0.18  # That of one seed is about 0.12.
LEAST_MATCH = 0.1  # That of a track taken at random.
GOOD_MATCH = 0.35
FEWEST_TO_JUDGE = 40  # Fewer tracks may all belong together.
# A topic is the genres of a set that keeps to few, and counts in full where all share one.
LEAST_AGREEMENT = 0.5
OFF_TOPIC = 1.6
JUDGED_BY_RANK = 500
ONE_SHARED_LIST = 2.0  # What one playlist with all the seeds gives `in_the_same_lists`.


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
        scores = self.scores
        if not isinstance(self.method, Sound):
            scores = Blend().scores(self.collection, self.query._replace(combine=None))
        # Unrelated tracks set the scale. Where most are related, the median is not one of those.
        # Then the gap below it is wide, or the best tracks lie hardly above it.
        low, median, top = np.quantile(scores[:SAMPLE], [0.25, 0.5, 0.99]).tolist()
        deviation = min(median - low, MOST_DEVIATION, (top - median) / 2 or np.inf) + 1e-6
        odds = SLOPE * (scores - low - deviation) / deviation + MIDDLING
        matches: Floats = 0.5 + np.tanh(odds / 2) / 2
        return matches

    def is_good(self, rules: Rules) -> NDArray[np.bool_]:
        """Whether each row matches well enough to be suggested."""
        least = self._default_least(rules) if rules.min_match is None else rules.min_match
        return self.matches >= least if least else np.ones(len(self.scores), bool)

    def _default_least(self, rules: Rules) -> float:
        # Whoever names the candidates wants the best of those, however far they are.
        can_judge = self.query.candidates is None and len(self.scores) >= FEWEST_TO_JUDGE
        return LEAST_MATCH if rules.variety and can_judge and isinstance(self.method, Sound) else 0

    def handicaps(self) -> Floats | float:
        """These outweigh the rules for artists and albums, which thus give way first."""
        if not isinstance(self.method, Sound):
            return 0
        handicaps: Floats = (1 - self.matches / GOOD_MATCH).clip(0)
        if not isinstance(self.method, Blend):  # Only the blend heeds tags and playlists.
            return handicaps
        # What the listener puts together belongs together, whatever its genre or its sound.
        listed = signals.in_the_same_lists(self.collection.taste, self.query.seeds, EVERY_ROW)
        handicaps += OFF_TOPIC * self._off_topic()
        handicaps *= (1 - listed / ONE_SHARED_LIST).clip(0)
        return handicaps

    def _off_topic(self) -> Floats | float:
        """From 0 to 1 for each row."""
        tags = self.collection.taste.tags
        shares = signals.shares(tags.genres, tags.counts.genres, self.query.seeds)
        agreement = (shares[1:].max(initial=0) - LEAST_AGREEMENT) / (1 - LEAST_AGREEMENT)
        if agreement <= 0:
            return 0
        shares[0] = 0
        is_off = signals.of_best_genre(shares, tags.genres) == 0
        off_topic: Floats = agreement * _with_guesses(is_off, tags.genre > 0, self.scores)
        return off_topic


def _with_guesses(
    is_off: NDArray[np.bool_], is_tagged: NDArray[np.bool_], scores: Floats
) -> Floats:
    """A track without a genre is on topic as far as the tagged ones that outscore it are."""
    count, off_topic = min(JUDGED_BY_RANK, len(scores)), is_off.astype(np.float32)
    best = np.argpartition(-scores, count - 1)[:count]
    best = best[np.argsort(-scores[best])]
    tagged = is_tagged[best]
    share_off = np.cumsum(is_off[best] & tagged) / np.cumsum(tagged).clip(1)
    off_topic[best[~tagged]] = (4 * share_off[~tagged]).clip(max=1)
    return off_topic
