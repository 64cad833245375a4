"""Tell plays from skips, by one look at the player after another."""

from typing import NamedTuple

from .state import Player

ENOUGH_SECONDS = 240
START_SECONDS = 3


class Listen(NamedTuple):
    uri: str
    event: str


class Listens:
    """A song is played as it passes its middle, so a restart neither loses nor repeats a play."""

    def __init__(self) -> None:
        self._last = Player()
        self._is_settled = False
        self._has_gap = True

    def note_gap(self) -> None:
        """What happened while MPD was out of sight is not guessed."""
        self._has_gap = True

    def since_last_look(self, now: Player) -> list[Listen]:
        last, has_gap = self._last, self._has_gap
        self._last, self._has_gap = now, False
        listens = []
        if now.current != last.current:
            if last.current and not (self._is_settled or has_gap):
                listens += [Listen(last.current, event) for event in _ending(last, now)]
            self._is_settled = has_gap and _is_enough(now.elapsed, now.duration)
        elif now.elapsed < min(last.elapsed, START_SECONDS) and not has_gap:
            self._is_settled = False  # It has begun again.
        if now.current and not self._is_settled and _is_enough(now.elapsed, now.duration):
            self._is_settled = True
            listens.append(Listen(now.current, "played"))
        return listens


def _ending(last: Player, now: Player) -> list[str]:
    """To stop, to start another queue, or to fail to play a file says nothing against it."""
    if not now.current or (now.has_error and not last.has_error):
        return []
    unseen = now.seen_at - last.seen_at - now.elapsed if last.state == "play" else 0
    if _is_enough(last.elapsed + max(unseen, 0), last.duration):
        return ["played"]
    return ["skipped"] if now.current in last.queue else []


def _is_enough(elapsed: float, duration: float) -> bool:
    return elapsed >= min(duration / 2 or ENOUGH_SECONDS, ENOUGH_SECONDS)
