"""What a listener asks of a list of suggestions."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    count: int = 10
    variety: float = 0.3
    """How much a track loses by sounding like one chosen. 0 ends all default filters."""
    per_artist: int | None = None
    """Replaces the default of eight artists in any ten tracks. 0 sets no limit on artists."""
    same_album: bool = True
    versions: bool = False
    shuffle_seed: int | None = None
    seconds: float = float("inf")
    """How long the suggestions are to play in all, where that comes before `count`."""
