"""What plays, skips and ratings say of each track."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

STARS = 5
SCALES = (1, STARS, 10, 100, 255)  # The last is that of ID3's POPM frame.
STRAYS = 0.1
LOWEST = 0.2  # One star of five.
FAVOUR = 0.3
REST = 0.6
REST_SECONDS = 3 * 86_400


class Listening(NamedTuple):
    """Each array has a value for each row of the model."""

    plays: Floats
    skips: Floats
    idle_seconds: Floats
    """Since it was last played, or infinity."""
    ratings: Floats
    """From 0 to 1, or NaN."""

    def liking(self) -> Floats:
        """From -1 to 1. A rating says more than plays do."""
        by_plays = (self.plays - self.skips) / (self.plays + self.skips + 2)
        by_rating = 2 * self.ratings - 1
        return np.where(np.isnan(by_rating), by_plays, 0.75 * by_rating + 0.25 * by_plays)

    def is_unheard(self) -> np.ndarray:
        untouched = (self.plays + self.skips == 0) & np.isnan(self.ratings)
        return np.asarray(untouched & np.isinf(self.idle_seconds))

    def handicaps(self) -> Floats:
        """Favour what is liked, and rest what was played lately. See `selection.choose`."""
        return REST * np.exp(-self.idle_seconds / REST_SECONDS) - FAVOUR * self.liking()


def numbers_in(texts: Mapping[int, str]) -> dict[int, float]:
    """What is no number, or a negative one, is left out."""
    number_of = {}
    for text in set(texts.values()):
        with suppress(ValueError):
            if 0 <= (number := float(text.replace(",", "."))) < np.inf:
                number_of[text] = number
    return {i: number_of[text] for i, text in texts.items() if text in number_of}


def ratings_in(texts: Mapping[int, str]) -> dict[int, float]:
    """Put one field's ratings on a scale from 0 to 1. Several programs may have written them."""
    numbers = numbers_in(texts)
    values = np.array(list(numbers.values()))
    highest = values.max(initial=0)
    top = next((scale for scale in SCALES if scale >= highest), highest)
    if set(texts.values()) == {"1"}:  # A program that rates from 0 to 1 writes 1.0.
        top = STARS
    # Players write 0 for "not rated", and then most tracks have it. There is no star 0.
    zero_rates = top in {1, 100} and np.count_nonzero(values) > len(values) / 2
    # `mpdstats` goes on writing fractions, whatever stars a user has given.
    has_fractions = top == 1 or bool(np.any(values[values < 1] % 0.5))
    is_out_of_ten = top == 10 and np.mean(values[values >= 1] > STARS) > STRAYS

    def scale_of(x: float) -> float:
        if x < 1 and has_fractions:
            return 1
        return top if x > STARS or top == 1 or is_out_of_ten else STARS

    return {i: x / scale_of(x) for i, x in numbers.items() if x or zero_rates}
