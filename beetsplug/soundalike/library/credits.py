"""The artists that beets' tags credit on a track."""

from ..names.artists import Roster
from .database import Database, as_text

MULTI_VALUE_SEPARATOR = "\\\N{SYMBOL FOR NULL}"
CREDIT_TAGS = ("artist", "artists", "albumartist")


class Credits:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._roster = Roster(self._read)

    def artists(self, artist: str, listed: str, album_artist: str) -> tuple[str, ...]:
        """Takes the values of `CREDIT_TAGS`."""
        return self._roster.artists(artist, values_of(listed), album_artist)

    def _read(self) -> list[str]:
        credit = f"coalesce(nullif({as_text('artists')}, ''), {as_text('artist')})"
        (every,) = self._db.column(
            f"SELECT group_concat(credit, ?) FROM (SELECT DISTINCT {credit} AS credit FROM items)",
            MULTI_VALUE_SEPARATOR,
        )
        return list(values_of(every or ""))


def values_of(text: str) -> tuple[str, ...]:
    """The values of a tag that has several."""
    return tuple(text.split(MULTI_VALUE_SEPARATOR)) if text else ()
