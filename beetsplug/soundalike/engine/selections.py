"""Turn the ways in which a user names tracks into their ids."""

import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import Any, Protocol, TypeAlias, cast, runtime_checkable

import numpy as np
from beets.dbcore.query import Query
from beets.library import Album, LibModel

from ..errors import RUN_ANALYZE, NoMatchError, SoundalikeError
from ..limits import PLAYLIST_EXTENSIONS
from ..store import fields, queries, tracks
from ..store.database import Database
from ..track import Track

# More seeds than these change the answer little, and slow it down.
MOST_SEEDS = 32
LATEST_SEEDS = 8


@runtime_checkable
class Listed(Protocol):
    """Such as a `Tracklist`."""

    @property
    def ids(self) -> list[int]: ...


class Identified(Protocol):
    """Such as an item, a `Track` or a `Suggestion`. An album stands for its tracks."""

    @property
    def id(self) -> int | None: ...


One: TypeAlias = int | Identified
Selection: TypeAlias = str | Sequence[str] | Query | Listed | One | Iterable[One] | None
"""A beets query as text, as words or parsed; or tracks in any form, one or many."""


def ids_of(db: Database, selection: Selection, *, as_listed: bool = False) -> list[int]:
    """A query must match something. Its ids rise, or come `as_listed` by `beet ls`."""
    if selection is None:
        return []
    if isinstance(selection, Listed) and not isinstance(selection, LibModel):
        return selection.ids
    if isinstance(selection, Query):
        return queries.matching_ids(db, selection)
    if isinstance(selection, str):
        return _matching(db, queries.split_query(selection), as_listed=as_listed)
    # An item and a track are iterable too, by their fields.
    is_many = isinstance(selection, Iterable) and not isinstance(selection, LibModel | Track)
    each: list[Any] = list(cast(Iterable[Any], selection)) if is_many else [selection]
    if (kinds := set(map(type, each))) == {str}:
        return _matching(db, each, as_listed=as_listed)
    return each if kinds == {int} else [i for one in each for i in _ids_in(one)]


def spread(ids: list[int], most: int = MOST_SEEDS) -> list[int]:
    """Take the latest few, so that every edit shows, and others evenly from the rest."""
    if len(ids) <= most:
        return ids
    places = np.linspace(0, len(ids) - LATEST_SEEDS - 1, most - LATEST_SEEDS)
    return [ids[int(place)] for place in places] + ids[-LATEST_SEEDS:]


def _ids_in(one: Any) -> list[int]:
    if isinstance(one, Album):
        return [item["id"] for item in one.items()]
    if not isinstance(item_id := getattr(one, "id", one), Integral):
        raise SoundalikeError(f"{one!r} names no track: give a query, items or their ids")
    return [int(item_id)]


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
    from . import measuring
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
    named = queries.parse(words)[0].field_names
    if named & fields.FIELDS.keys() and measuring.count_incomplete(db):
        return f"not all tracks are measured yet: {RUN_ANALYZE}"
    if "sounds" in named and not db.settings.musicnn:
        return "with `musicnn: no`, the only sounds are calm and energetic"
    for field in sorted(named - {"similar"}):
        if not queries.is_in_use(db, field):
            return f"no track has a field named {field}"
    return "try a wider query"
