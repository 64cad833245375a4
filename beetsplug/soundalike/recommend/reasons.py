"""Put what two tracks have in common into a listener's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..audio import traits
from ..audio.descriptors import SHAO
from ..model import row_count
from .collection import Collection
from .combine import Rows

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SECOND_ASPECT_SHARE = 0.5
MOST_ASPECTS = 3
MOST_WORDS = 2


class Alike(NamedTuple):
    """Aspects of sound that two tracks share. All such reasons end up in one phrase."""

    aspects: Sequence[str]


Reason = Alike | str


@dataclass(frozen=True)
class Comparison:
    """A suggestion and its closest seed. A method that has nothing to say returns ""."""

    collection: Collection
    seed: int
    track: int
    strengths: Floats
    """Of `traits.WORDS`, for both."""

    def rows_of(self, name: str) -> Floats:
        return self.collection.model[name][[self.seed, self.track]]

    def alike_in_sound(self) -> Reason:
        words = traits.in_common(self.strengths)[:MOST_WORDS]
        return f"both {_in_a_row(words)}" if words else self.alike_in_features()

    def alike_in_features(self, weights: Floats | float = 1) -> Reason:
        """How much less each feature adds to the distance than for unrelated tracks."""
        ours, theirs = self.rows_of("features")
        return self.alike_by_feature(weights * (2 - (ours - theirs) ** 2))

    def alike_by_feature(self, terms: Floats) -> Reason:
        # An aspect with more columns would otherwise be named for every pair.
        totals = {
            aspect: total / len(SHAO.aspects[aspect]) ** 0.5
            for aspect, total in SHAO.by_aspect(terms).items()
        }
        first, second = sorted(totals, key=lambda aspect: -totals[aspect])[:2]
        both = totals[second] > SECOND_ASPECT_SHARE * totals[first]
        return Alike([first, second] if both else [first]) if totals[first] > 0 else ""

    def together(self, seeds: Rows) -> str:
        lists, rows = self.collection.taste.lists, row_count(self.collection.model)
        has_track = lists.seed_shares([self.track], rows) * lists.weights > 0
        has_track[self.collection.own_lists :] = False  # Others' playlists are their own affair.
        for some, words in ([self.seed], "together"), (seeds, "with other seeds"):
            if count := int(np.count_nonzero(has_track * lists.seed_shares(some, rows))):
                number = NUMBERS[count] if count < len(NUMBERS) else count
                runs = " or listening runs" if self.collection.has_history else ""
                return f"in {number} of your playlists{runs} {words}"
        return ""


def phrases(reasons: Sequence[Reason]) -> list[str]:
    """Drop empty reasons, and join those about sound into one."""
    aspects = [name for one in reasons if isinstance(one, Alike) for name in one.aspects]
    sound = f"similar {_in_a_row(list(dict.fromkeys(aspects))[:MOST_ASPECTS])}"
    worded = (sound if isinstance(reason, Alike) else reason for reason in reasons if reason)
    return list(dict.fromkeys(worded)) or ["among the closest that are left"]


def _in_a_row(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
