"""Put what two tracks have in common into a listener's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..audio import Descriptor
from ..audio.descriptors import SHAO, TEXTURE
from ..model import row_count
from ..model.space import SoundSpace
from .collection import Collection
from .combine import Rows

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SECOND_ASPECT_SHARE = 0.5
MOST_ASPECTS = 3


class Alike(NamedTuple):
    """Aspects of sound that two tracks share. All such reasons end up in one phrase."""

    aspects: Sequence[str]


Reason = Alike | str


@dataclass(frozen=True)
class Textures:
    """The descriptors of all the tracks that are to be compared, fetched in one go."""

    collection: Collection
    rows: Rows

    @cached_property
    def space(self) -> SoundSpace:
        return SoundSpace.within(self.collection.model)

    @cached_property
    def centred(self) -> dict[int, Floats]:
        if not (recordings := self.collection.recordings):
            return {}
        return dict(zip(self.rows, self.space.centred(recordings.halves(self.rows)), strict=True))


@dataclass(frozen=True)
class Comparison:
    """A suggestion and its closest seed. A method that has nothing to say returns ""."""

    collection: Collection
    seed: int
    track: int
    textures: Textures

    def rows_of(self, name: str) -> Floats:
        return self.collection.model[name][[self.seed, self.track]]

    def alike_in_sound(self) -> Reason:
        """The cosine in the sound space is a sum with a term for each descriptor."""
        if not (centred := self.textures.centred):
            return Alike(["sound"])
        pair = np.array([centred[self.seed], centred[self.track]])
        return _alike(self.textures.space.cosine_terms(pair), TEXTURE)

    def alike_in_features(self, weights: Floats | float = 1) -> Reason:
        """How much less each feature adds to the distance than for unrelated tracks."""
        ours, theirs = self.rows_of("features")
        return self.alike_by_feature(weights * (2 - (ours - theirs) ** 2))

    def alike_by_feature(self, terms: Floats) -> Reason:
        return _alike(terms, SHAO)

    def together(self, seeds: Rows) -> str:
        lists, rows = self.collection.taste.lists, row_count(self.collection.model)
        has_track = lists.seed_shares([self.track], rows) * lists.weights > 0
        for some, words in ([self.seed], "together"), (seeds, "with other seeds"):
            if count := int(np.count_nonzero(has_track * lists.seed_shares(some, rows))):
                number = NUMBERS[count] if count < len(NUMBERS) else count
                plural = "s" if count > 1 else ""
                runs = f" or listening run{plural}" if self.collection.has_history else ""
                return f"in {number} playlist{plural}{runs} {words}"
        return ""


def phrases(reasons: Sequence[Reason]) -> list[str]:
    """Drop empty reasons, and join those about sound into one."""
    aspects = [name for one in reasons if isinstance(one, Alike) for name in one.aspects]
    sound = f"similar {_in_a_row(list(dict.fromkeys(aspects))[:MOST_ASPECTS])}"
    worded = (sound if isinstance(reason, Alike) else reason for reason in reasons if reason)
    return list(dict.fromkeys(worded)) or ["among the closest that are left"]


def _in_a_row(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _alike(terms: Floats, descriptor: Descriptor) -> Reason:
    # An aspect with more columns would otherwise be named for every pair.
    totals = {
        aspect: total / len(descriptor.aspects[aspect]) ** 0.5
        for aspect, total in descriptor.by_aspect(terms).items()
    }
    first, second = sorted(totals, key=lambda aspect: -totals[aspect])[:2]
    names = [first, second] if totals[second] > SECOND_ASPECT_SHARE * totals[first] else [first]
    return Alike(names) if totals[first] > 0 else ""
