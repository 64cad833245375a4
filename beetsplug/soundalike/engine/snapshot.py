"""The library as one query sees it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..disk import Stamp
from ..errors import RUN_ANALYZE, SoundalikeError
from ..model import row_count
from ..model.graph import SongGraph
from ..model.lists import Lists
from ..phrases import counted, shown
from ..recommend.collection import taste_from
from ..recommend.listening import Listening
from ..recommend.taste import Taste
from ..sources import updating
from ..sources.history import History, playlists_and_runs
from ..sources.updating import Care, Changes
from ..store import cache, files
from ..store.cache import Versions
from ..store.database import Database
from ..store.models import StoredModel
from ..store.rows import Rows
from ..store.sources import Source
from ..store.sources import every as every_source
from . import fitting, listening
from .lessons import LEARNING_VERSION, Lessons
from .recordings import StoredRecordings


@dataclass(frozen=True)
class Snapshot:
    """It is the `recommend.collection.Collection` that the methods draw on."""

    db: Database
    model: StoredModel
    rows: Rows
    recordings: StoredRecordings
    lessons: Lessons
    changes: Changes
    hidden: Sequence[Source] = ()

    @property
    def has_lists(self) -> bool:
        return any(self._visible())

    @cached_property
    def has_history(self) -> bool:
        histories = (source for source in self._visible() if source.kind == History.name)
        return any(playlists_and_runs(source)[1] for source in histories)

    @property
    def own_lists(self) -> int:
        return self.lessons.own_lists

    @cached_property
    def taste(self) -> Taste:
        whole, count = self.lessons.taste, row_count(self.model)
        if not self.hidden:
            return whole
        if not self.has_lists:  # All that was learned came from the hidden lists.
            return taste_from(self.model, whole.tags, Lists.of([]))
        twins = [whole.lists.twins(rows, count) for rows in self.rows.lists(self.hidden).each()]
        return whole.without(np.concatenate([np.empty(0, int), *twins]))

    @cached_property
    def listening(self) -> Listening:
        return listening.gather(self.db, self.rows)

    @cached_property
    def _rated_lowest(self) -> set[int]:
        return listening.rated_lowest(self.db)

    def unwanted(self, candidates: set[int] | None) -> set[int]:
        """The items not to suggest. To name only the lowest rated is to ask for them."""
        is_asked_for = candidates is not None and candidates <= self._rated_lowest
        return self.rows.excluded | (set() if is_asked_for else self._rated_lowest)

    @property
    def graph(self) -> SongGraph:
        return self.lessons.graph

    def without(self, names: Sequence[bytes]) -> "Snapshot":
        """Hide lists and their near copies, which would vouch for what was taken out of them."""
        own = [source for name in names for source in _named(self.lessons.sources, name)]
        return replace(self, hidden=own) if own else self

    def caveats(self) -> Iterator[str]:
        """Say what has changed, and what the answers lack."""
        changes = self.changes
        come_and_gone = [source for source in changes.new() + changes.removed() if source.has_lists]
        if count := len(come_and_gone) + len(changes.altered()):
            changed = counted(count, "file")
            yield f"Changes in {changed} to learn from: see `beet soundalike status`."
        for path in changes.unreachable:
            yield f"Could not find {shown(path)} to learn from: check the soundalike settings."
        if self.lessons.graph_is_behind:
            yield "The song graph lacks the latest changes: `beet soundalike learn` rebuilds it."
        if files.any_waiting(self.db):
            tracks, analysed, _ = files.coverage(self.db)
            share = f"{analysed:,} of {tracks:,}"
            yield f"Only {share} tracks are analysed: {RUN_ANALYZE} for the rest."

    def _visible(self) -> Iterator[Source]:
        hidden = {source.lists for source in self.hidden}
        return (source for source in self.lessons.sources if source.lists not in hidden)


def take(
    db: Database,
    care: Care = Care.QUICK,
    earlier: Snapshot | None = None,
    *,
    same_tags: bool = True,
    borrows_anew: bool = False,
) -> Snapshot:
    """Add new analyses to the model, and read the sources that have changed.

    What `earlier` has loaded is used again where it still holds. Without `same_tags`, tags may
    have changed though no beets command has said so.
    """
    files.require_analyses(db)
    model = fitting.for_query(db)
    versions = cache.library_versions(db)._replace(
        code=LEARNING_VERSION, model=model.id, parts=model.parts
    )
    changes = updating.look(db, care)
    must_store = care is Care.REREAD
    try:
        updating.save(db, changes)
    except SoundalikeError:  # A query can answer from a library that is locked or read-only.
        if must_store:
            raise
    sources = [source for source in changes.sources if source.has_lists]
    versions = versions._replace(lists=_digest(sources), borrowed=_borrowed(db, anew=borrows_anew))

    if earlier:
        model.take_over(earlier.model)
    before = earlier.lessons.versions if earlier else Versions()
    same_tracks = same_tags and before.agree(versions, "model", "parts", "files", "tags")
    rows = earlier.rows if earlier and same_tracks else Rows(db, model["analysis_id"])
    if earlier and earlier.db is db and before == versions and earlier.lessons.sources == sources:
        lessons = earlier.lessons
    else:
        lessons = Lessons(db, model, rows, sources, versions, must_store)
    return Snapshot(
        db, model, rows, StoredRecordings(db, rows.analysis_ids, model), lessons, changes
    )


def take_for_all(db: Database, care: Care) -> Snapshot:
    """Also learn for every other listener, so that none of them waits for it later."""
    others = db.others()
    for other in others:  # First, as each may borrow from any.
        updating.save(other, updating.look(other, care))
    own = take(db, care, borrows_anew=True)
    for other in others:
        take(other, Care.EVERY_FOLDER, own, borrows_anew=True).lessons.prepare()
    return own


def _digest(sources: Iterable[Source]) -> str:
    return cache.digest(source.lists.encode() for source in sources)


def _borrowed(db: Database, *, anew: bool) -> str:
    """A query does not wait to learn again because someone else has changed a playlist."""
    if not (others := db.others()):
        return ""
    if not anew and (stored := cache.versions_of(db, cache.own(db, "taste"))):
        return stored.borrowed
    return _digest(one for other in others for one in sorted(every_source(other).values()))


def _named(sources: Sequence[Source], name: bytes) -> Iterator[Source]:
    """Through a link, a file may be a source under another name too."""
    yield from (source for source in sources if source.name == name)
    with suppress(OSError, ValueError):
        stamp = str(Stamp.of(os.fsdecode(name)))
        yield from (s for s in sources if s.stamp == stamp and os.path.samefile(name, s.name))
