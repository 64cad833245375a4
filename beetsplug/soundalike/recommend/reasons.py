"""Put what two tracks have in common into a listener's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..aspects import FEATURE_ASPECTS, TEXTURE_ASPECTS, by_aspect
from ..model import row_count
from ..model.space import SoundSpace
from .collection import Collection
from .combine import Rows

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SECOND_ASPECT_SHARE = 0.5
SIMILAR = "similar "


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

    def alike_in_sound(self) -> str:
        """The cosine in the sound space is a sum with a term for each descriptor."""
        if not (centred := self.textures.centred):
            return "similar sound"
        pair = np.array([centred[self.seed], centred[self.track]])
        return _alike(self.textures.space.cosine_terms(pair), TEXTURE_ASPECTS)

    def alike_in_features(self, weights: Floats | float = 1) -> str:
        """How much less each feature adds to the distance than for unrelated tracks."""
        ours, theirs = self.rows_of("features")
        return self.alike_by_feature(weights * (2 - (ours - theirs) ** 2))

    def alike_in_taste(self) -> str:
        """The blend's weighted cosine is a sum with a term for each feature."""
        points = self.collection.taste.points
        return self.alike_by_feature(points[self.seed] * points[self.track])

    def alike_by_feature(self, terms: Floats) -> str:
        return _alike(terms, FEATURE_ASPECTS)

    def together(self, seeds: Rows) -> str:
        lists, rows = self.collection.taste.lists, row_count(self.collection.model)
        has_track = lists.seed_shares([self.track], rows) * lists.weights > 0
        for some, words in ([self.seed], "together"), (seeds, "with other seeds"):
            if count := int(np.count_nonzero(has_track * lists.seed_shares(some, rows))):
                number = NUMBERS[count] if count < len(NUMBERS) else count
                nouns = ["playlist", "listening run"][: 1 + self.collection.has_history]
                return (
                    f"in {number} {' or '.join(noun + 's' * (count > 1) for noun in nouns)} {words}"
                )
        return ""


def tidy(reasons: Sequence[str]) -> list[str]:
    """Drop empty reasons, and join those about sound into one."""
    aspects = [
        a for r in reasons if r.startswith(SIMILAR) for a in r.removeprefix(SIMILAR).split(" and ")
    ]
    *first, last = list(dict.fromkeys(aspects))[:3] or [""]
    sound = SIMILAR + " and ".join(filter(None, [", ".join(first), last]))
    merged = (sound if reason.startswith(SIMILAR) else reason for reason in reasons if reason)
    return list(dict.fromkeys(merged)) or ["among the closest that are left"]


def _alike(terms: Floats, aspects: Sequence[str]) -> str:
    # An aspect with more descriptors would otherwise be named for every pair.
    totals = {a: total / aspects.count(a) ** 0.5 for a, total in by_aspect(terms, aspects).items()}
    first, second = sorted(totals, key=lambda aspect: -totals[aspect])[:2]
    names = [first, second] if totals[second] > SECOND_ASPECT_SHARE * totals[first] else [first]
    return SIMILAR + " and ".join(names) if totals[first] > 0 else ""
