"""The `similar:` query and the `similarity` field, for all of beets' commands and plugins."""

from __future__ import annotations

import json
import threading
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from beets import plugins
from beets.dbcore.query import FieldQuery
from beets.exceptions import UserError

from ..errors import NoMatchError, NotAnalysedError, SoundalikeError
from . import tell

if TYPE_CHECKING:
    from collections.abc import Sequence

    from beets.dbcore import Model
    from beets.library import Item, LibModel, Library


class _Running(threading.local):
    """beets tells a query nothing of its library, and a field nothing of the query."""

    lib: ClassVar[Library | None] = None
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

    def __init__(self, field_name: str, pattern: str, fast: bool = True) -> None:
        super().__init__(field_name, pattern, fast)
        self._scores_in = cache(self._answer)

    def clause(self) -> tuple[str | None, Sequence[str]]:
        if (
            _Running.lib is None
        ):  # In a script. beets then asks of each item, which knows its library.
            return None, ()
        _running.scores.update(scores := self._scores_in(_Running.lib))
        return "items.id IN (SELECT value FROM json_each(?))", [json.dumps(list(scores))]

    def match(self, obj: Model) -> bool:
        if obj is _running.changed:
            # `smartplaylist` asks whether a change affects its list. Any may, and the answer
            # cannot be had in the midst of beets' transaction, or before the analysis.
            return True
        scores = self._scores_in(obj.db)
        if found := obj.id in scores:
            _running.scores[obj.id] = scores[obj.id]
        return found

    def _answer(self, lib: Library) -> dict[int | None, float]:
        from ..api import Soundalike

        try:
            if not self.pattern.strip():
                raise SoundalikeError("give a query for the seed, as in similar:title:Yesterday")
            soundalike = Soundalike(lib)
            found = soundalike.similar(
                self.pattern, soundalike.settings.similar_limit, explain=False
            )
        except (NoMatchError, NotAnalysedError) as error:
            # One lost seed must not stop every smart playlist, and the command that changed them.
            tell(f"similar: {error}")
            return {}
        except SoundalikeError as error:
            raise UserError(f"similar: {error}") from error
        return scores_of([one.id for one in found])
