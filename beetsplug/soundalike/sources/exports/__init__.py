"""Read what players and services export. `collecting.read_history` is the way in.

To add a format, write a module that yields `Record`s, and have `formats.records_in` recognise it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import SoundalikeError
from ...playlists import Entry, Song
from ...store.plays import Plays


class Listen(NamedTuple):
    time: float
    """When it began."""
    artist: str
    title: str
    album: str = ""
    recording_id: str = ""
    is_skip: bool = False


class Playlist(NamedTuple):
    members: Sequence[Song | Entry]


class Tally(NamedTuple):
    """What a player has counted for one of its tracks."""

    entry: Entry
    plays: Plays


class Fault(NamedTuple):
    """A row that is left out."""

    message: str


Record = Listen | Playlist | Tally | Fault


class UnknownKindError(SoundalikeError):
    def __init__(self, sign: str) -> None:
        super().__init__(
            f"it is an unknown kind of history ({sign}): use an export of Spotify, Exportify, "
            "iTunes, Last.fm or ListenBrainz, a scrobble CSV or a Rockbox log"
        )


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise SoundalikeError(f"it is over the limit of {most:,} {things}: split it")
