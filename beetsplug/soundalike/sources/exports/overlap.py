"""Count a listen once, though several files tell of it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from . import Listen

# Some exports give only the minute.
SAME_LISTEN_SECONDS = 60


def once_each(numbered: Iterable[tuple[Listen, int]]) -> Iterator[tuple[Listen, int]]:
    """Take listens with the numbers of their files, oldest first.

    Within one file, a song that starts twice in a minute was started twice.
    """
    latest: dict[str, tuple[Listen, int]] = {}
    for listen, file in numbered:
        earlier, its_file = latest.get(song := _song(listen), (None, file))
        is_near = earlier and listen.time - earlier.time <= SAME_LISTEN_SECONDS
        if listen != earlier and not (is_near and its_file != file):
            latest[song] = listen, file
            yield listen, file


class Heard:
    """When each song of one history was heard."""

    def __init__(self, oldest_first: Iterable[Listen] = ()) -> None:
        self._times: dict[str, list[float]] = defaultdict(list)
        for listen in oldest_first:
            self._times[_song(listen)].append(listen.time)

    def __contains__(self, listen: Listen) -> bool:
        times = self._times.get(_song(listen), [])
        at = bisect_left(times, listen.time - SAME_LISTEN_SECONDS)
        return at < len(times) and times[at] <= listen.time + SAME_LISTEN_SECONDS


def _song(listen: Listen) -> str:
    return f"{listen.artist}\n{listen.title}".casefold()
