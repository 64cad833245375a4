"""The `similar:` query and the `similarity` field, for all of beets' commands and plugins."""

from __future__ import annotations

import json
import threading
from functools import cache, cached_property
from typing import TYPE_CHECKING, ClassVar

from beets import plugins
from beets.dbcore.query import FieldQuery
from beets.exceptions import UserError

from .commands import open_database, tell
from .errors import NoMatchError, NotAnalysedError, SoundalikeError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from beets.dbcore import Model
    from beets.library import Item, LibModel, Library


class _Running(threading.local):
    """beets tells a query nothing of its library, and a field nothing of the query."""

    lib: ClassVar[Library]
    changed: LibModel | None = None

    def __init__(self) -> None:
        self.scores: dict[int | None, float] = {}


_running = _Running()


def note_library(lib: Library) -> None:
    _Running.lib = lib


def note_change(lib: Library, model: LibModel) -> None:
    _running.changed = model
    _wake_smartplaylist()


@cache
def _wake_smartplaylist() -> None:
    """In beets 2.14.1 its `auto` does nothing, as only `splupdate` reads its queries."""
    for plugin in plugins.find_plugins():
        if plugin.name == "smartplaylist" and "similar:" in str(plugin.config["playlists"].get()):
            plugin.build_queries()  # type: ignore[attr-defined]


def scores_of(ranked_ids: Sequence[int]) -> dict[int | None, float]:
    """Scores can tie, and the order must be the one that keeps artists apart."""
    return {item_id: 1 - place / len(ranked_ids) for place, item_id in enumerate(ranked_ids)}


def note_results(ranked_ids: Sequence[int]) -> None:
    """Give a command's results their `similarity` too."""
    _running.scores.update(scores_of(ranked_ids))


def similarity(item: Item) -> float:
    """The item's score under the last command or `similar:` query to have found it."""
    return _running.scores.get(item.id, 0.0)


class SimilarQuery(FieldQuery[str]):
    """Is answered when it is run, since `smartplaylist` parses all its queries first."""

    def clause(self) -> tuple[str, Sequence[str]]:
        _running.scores.update(self._scores)
        return "items.id IN (SELECT value FROM json_each(?))", [json.dumps(list(self._scores))]

    def match(self, obj: Model) -> bool:
        if obj is _running.changed:
            # `smartplaylist` asks whether a change affects its list. Any may, and the answer
            # cannot be had in the midst of beets' transaction, or before the analysis.
            return True
        if found := obj.id in self._scores:
            _running.scores[obj.id] = self._scores[obj.id]
        return found

    @cached_property
    def _scores(self) -> dict[int | None, float]:
        from .library import items
        from .library.suggestions import Request, suggest
        from .recommend.rules import Rules

        try:
            db = open_database(_Running.lib)
            if not self.pattern.strip():
                raise SoundalikeError("give a query for the seed, as in similar:title:Yesterday")
            rules = Rules(db.settings.similar_limit, db.settings.variety, same_album=False)
            choices = suggest(db, Request(sorted(items.union(db, [self.pattern])), rules)).choices
        except (NoMatchError, NotAnalysedError) as error:
            # One lost seed must not stop every smart playlist, and the command that changed them.
            tell(f"similar: {error}")
            return {}
        except SoundalikeError as error:
            raise UserError(f"similar: {error}") from error
        return scores_of([choice.track.id for choice in choices])
