"""Turn the ways in which a user names tracks into their ids."""

import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias, cast

from beets.dbcore.query import Query
from beets.library import Item

from ..errors import NoMatchError, SoundalikeError
from ..limits import PLAYLIST_EXTENSIONS
from ..store import queries, tracks
from ..store.database import Database
from .suggestions import Suggestion
from .tracklists import Tracklist

One: TypeAlias = int | Item | Suggestion
Selection: TypeAlias = str | Sequence[str] | Query | Tracklist | One | Iterable[One]
"""A beets query as text, as words or parsed; a `Tracklist`; or items, their ids or suggestions."""


def ids_of(db: Database, selection: Selection, *, as_listed: bool = False) -> list[int]:
    """A query must match something. Its ids rise, or come `as_listed` by `beet ls`."""
    if isinstance(selection, Tracklist):
        return selection.ids
    if isinstance(selection, Query):
        return queries.matching_ids(db, selection)
    if isinstance(selection, str):
        return _matching(db, queries.split_query(selection), as_listed=as_listed)
    # An item is iterable too, by the names of its fields.
    is_many = isinstance(selection, Iterable) and not isinstance(selection, Item)
    each: list[Any] = list(cast(Iterable[Any], selection)) if is_many else [selection]
    if each and isinstance(each[0], str):
        return _matching(db, each, as_listed=as_listed)
    return [int(getattr(one, "id", one)) for one in each]


def ids_on_albums(db: Database, words: Sequence[str]) -> list[int]:
    """Those of the albums that a query matches, as it does in `beet ls -a`."""
    if ids := [track.id for track in tracks.on_albums(db, queries.find_albums(db, words))]:
        return ids
    raise NoMatchError(f"no album matches {shlex.join(words)}: try a wider query")


def _matching(db: Database, words: Sequence[str], *, as_listed: bool) -> list[int]:
    if ids := (queries.find_as_listed if as_listed else queries.find)(db, words):
        return ids
    raise NoMatchError(f"no track matches {shlex.join(words)}: {_cure_for(db, words)}")


def _cure_for(db: Database, words: Sequence[str]) -> str:
    from .browsing import Search
    from .catalogue import Catalogue

    if not tracks.count(db):
        return "add music with `beet import`"
    if len(words) == 1 and Path(words[0]).suffix.lower() in PLAYLIST_EXTENSIONS:
        return "for a playlist, use `beet completeset --playlist`"
    # The page's search overlooks accents, punctuation and the dash in "artist - title".
    with suppress(SoundalikeError):
        search, text = Search(db, Catalogue.read(db)), " ".join(words)
        for track in tracks.required(db, search.ranked(text, search.scores(text))[:1].tolist()):
            return f"did you mean id:{track.id} ({track.label})?"
    for field in sorted(queries.parse(words)[0].field_names - {"similar"}):
        if not queries.is_in_use(db, field):
            return f"no track has a field named {field}"
    return "try a wider query"
