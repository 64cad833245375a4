"""What MPD has, and what it is doing. A song is named by its URI, which outlasts a restart."""

from collections.abc import Sequence
from typing import NamedTuple


class Song(NamedTuple):
    """One of MPD's database."""

    uri: str
    seconds: float = 0
    title: str = ""
    artist: str = ""


class Player(NamedTuple):
    queue: Sequence[str] = ()
    position: int | None = None
    state: str = "stop"
    elapsed: float = 0
    duration: float = 0
    has_next: bool = False
    is_random: bool = False
    is_looping: bool = False
    """Whether what is played will come round again."""
    has_error: bool = False
    seen_at: float = 0

    @property
    def current(self) -> str | None:
        """What is playing or paused."""
        return None if self.position is None or self.state == "stop" else self.queue[self.position]

    @property
    def wants_more(self) -> bool:
        """A stream has no end to follow on from, and a loop is the user's whole choice."""
        return self.state == "play" and not self.is_looping and "://" not in (self.current or "")
