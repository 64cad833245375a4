"""Ratings and counts in MPD's stickers, as myMPD and other clients write them."""

from collections.abc import Mapping
from contextlib import suppress

from ..api import Plays

NAMES = "playCount", "skipCount", "lastPlayed", "rating", "like"
TOP_RATING = 10
DISLIKE, LIKE = 0, 2
LARGEST = 2**40


def plays_in(stickers: Mapping[str, Mapping[str, str]]) -> dict[str, Plays]:
    """Take each name's values by URI. What is no sensible number is left out."""
    numbers: dict[str, dict[str, float]] = {}
    for name, values in stickers.items():
        for uri, text in values.items():
            with suppress(ValueError):
                if 0 <= (number := float(text)) < LARGEST:
                    numbers.setdefault(uri, {})[name] = number
    every = {uri: _plays(of_song) for uri, of_song in numbers.items()}
    return {uri: plays for uri, plays in every.items() if plays != Plays()}


def _plays(numbers: Mapping[str, float]) -> Plays:
    plays, skips = (int(numbers.get(name, 0)) for name in ("playCount", "skipCount"))
    return Plays(plays, skips, numbers.get("lastPlayed", 0), _rating(numbers))


def _rating(numbers: Mapping[str, float]) -> float | None:
    if numbers.get("like") == DISLIKE:
        return 0
    if 0 < numbers.get("rating", 0) <= TOP_RATING:  # 0 is "not rated".
        return numbers["rating"] / TOP_RATING
    return 1 if numbers.get("like") == LIKE else None
