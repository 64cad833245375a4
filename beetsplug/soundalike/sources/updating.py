"""Notice which sources have changed, read those, and keep what each one says."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from ..errors import SoundalikeError, UnreadableError
from ..phrases import counted
from ..playlists.generated import WRITERS
from ..playlists.paths import causes_of
from ..settings import section
from ..store import analyses, cache, files, marks, plays, sources
from ..store.cache import Versions
from ..store.database import Database
from ..store.marks import Marks
from ..store.plays import Plays
from ..store.sources import Source
from . import Found, Kind, Reading
from .files import Files
from .history import History
from .saved import Saved
from .server import ServerPlaylists, ServerPlays

# Each is made anew for every look, so `read` may use what `find` has noted.
KINDS: list[Callable[[], Kind]] = [Files, History, Saved, ServerPlaylists, ServerPlays]
EXAMPLES = 10


class Care(IntEnum):
    """How far to go in looking for changes. Each step includes those before it."""

    QUICK = auto()
    EVERY_FOLDER = auto()
    EVERY_TRACK = auto()
    """Also read lists again whose tracks have been removed or replaced."""
    REREAD = auto()


class Changes(NamedTuple):
    sources: list[Source]
    """All that there are now."""
    read: list[Source]
    before: dict[bytes, Source]
    unreachable: list[Path]
    marks: Sequence[Marks] = ()
    plays: Mapping[bytes, Mapping[int, Plays]] = {}
    """Of the sources that were read, by analysis."""

    def removed(self) -> list[Source]:
        present = {source.name for source in self.sources}
        return sorted(source for name, source in self.before.items() if name not in present)

    def new(self) -> list[Source]:
        return [source for source in self.read if source.name not in self.before]

    def altered(self) -> list[Source]:
        return [s for s in self.read if s.lists != self.before.get(s.name, s).lists]


def look(db: Database, care: Care = Care.QUICK) -> Changes:
    """Read the sources that need it. This stores nothing."""
    before, kinds = sources.every(db), [make() for make in KINDS]
    # A source whose entries were all found and analysed gains nothing from a changed library.
    incomplete = cache.library_versions(db)._replace(settings=_settings_digest(db))
    complete = incomplete.only("analyses", "settings")
    current = {complete.text(), incomplete.text()}
    in_use = set(analyses.ids_in_use(db)) if care is Care.EVERY_TRACK and before else set()

    def holds(old: Source, found: Found) -> bool:
        if old.stamp == found.stamp:
            # A list that a plugin wrote stays its work until it is edited, whatever the settings.
            if old.is_generated or (old.versions in current and care < Care.EVERY_TRACK):
                return True
            if old.versions in current and care is Care.EVERY_TRACK:
                return old.analysis_ids() <= in_use
        is_resting = 0 < time.time() - old.read_at < found.rest_seconds
        return care is Care.QUICK and is_resting and not old.skipped

    kept: list[Source] = []
    present: dict[bytes, tuple[Kind, Found]] = {}  # Of two kinds with one name, the later counts.
    unreachable: list[Path] = []
    for kind in kinds:
        known = [source for source in before.values() if source.kind == kind.name]
        if away := [root for root in kind.roots(db) if not os.path.exists(root)]:
            unreachable += away
            kept += [source for source in known if _is_under(source, away)]
        present |= {
            one.name: (kind, one) for one in kind.find(db, known, thorough=care > Care.QUICK)
        }
    due = []
    for name, (kind, found) in present.items():
        if (old := before.get(name)) and old.kind == kind.name and holds(old, found):
            kept.append(old)
        else:
            due.append((kind, Source(name, kind.name, found.stamp, complete.text(), time.time())))
    read, seen, played = _read(db, due, incomplete) if due else ([], [], {})
    return Changes(sorted(kept + read), read, before, unreachable, seen, played)


def save(db: Database, changes: Changes) -> None:
    gone = [source.name for source in changes.removed()]
    if changes.read or gone:
        with db.writing() as tx:
            marks.write(tx, *changes.marks, gone=gone)
            sources.write(db, tx, changes.read, gone)
            for name in (*gone, *(source.name for source in changes.read)):
                plays.replace(db, tx, name, changes.plays.get(name, {}))


def notes_on(source: Source) -> Iterator[str]:
    """Say what is not learned from, and why."""
    if source.skipped:
        yield f"skipped: {source.skipped}"
        return
    if source.unmatched:
        entries = next(kind.entries for make in KINDS if (kind := make()).name == source.kind)
        yield f"{source.unmatched:,} of {source.entries:,} {entries} not matched"
        yield from causes_of(json.loads(source.examples))
    if source.unanalysed:
        yield f"{source.unanalysed:,} not analysed"
    if source.suggested:
        yield f"{counted(source.suggested, 'suggestion')} of this plugin left out"
    elif not source.has_lists and source.kind == History.name:
        yield "it gives no playlist or listening run, so only its plays and ratings count"
    elif not source.has_lists and source.kind != ServerPlays.name:
        yield "too few tracks to learn from"


def _is_under(source: Source, roots: Sequence[Path]) -> bool:
    return any(map(Path(os.fsdecode(source.name)).is_relative_to, roots))


def _settings_digest(db: Database) -> str:
    """Of the settings that decide what is read from a playlist."""
    writers = [view.flatten() for view in map(section, WRITERS) if view.exists()]
    settings = db.settings
    used = [settings.relative_to, settings.prefix, settings.tended, writers]
    return cache.digest([ascii(used).encode()])


def _read(
    db: Database, due: Sequence[tuple[Kind, Source]], incomplete: Versions
) -> tuple[list[Source], list[Marks], dict[bytes, Mapping[int, Plays]]]:
    """A source that cannot be used gets the reason."""
    from ..playlists.matching import Matcher  # Most queries have nothing to read.

    matcher, read, seen = Matcher(db), [], []
    played: dict[bytes, Mapping[int, Plays]] = {}
    for kind, source in due:
        try:
            reading = kind.read(db, source.name, matcher)
        except UnreadableError as error:
            read.append(source._replace(stamp="", skipped=str(error)))
        except SoundalikeError as error:
            read.append(source._replace(skipped=str(error)))
        else:
            source = _filled(db, source, reading)
            has_gaps = source.unmatched or source.unanalysed
            read.append(source._replace(versions=incomplete.text()) if has_gaps else source)
            seen += [reading.marks] if reading.marks else []
            analysed = files.analysis_ids(db, reading.plays) if reading.plays else {}
            played[source.name] = {one: reading.plays[i] for i, one in analysed.items()}
    return read, seen, played


def _filled(db: Database, source: Source, reading: Reading) -> Source:
    analysis_ids = files.analysis_ids(db, {i for ids, _ in reading.lists for i in ids})
    analysed = [(list(map(analysis_ids.get, ids)), weight) for ids, weight in reading.lists]
    distinct = [(sorted(set(filter(None, ids))), weight) for ids, weight in analysed]
    return source._replace(
        title=reading.title,
        entries=reading.entries,
        lists=json.dumps([(ids, weight) for ids, weight in distinct if len(ids) > 1]),
        unmatched=len(reading.unmatched),
        examples=json.dumps(list(dict.fromkeys(reading.unmatched))[:EXAMPLES]),
        unanalysed=sum(ids.count(None) for ids, _ in analysed),
        suggested=reading.suggested,
        skipped=f"{reading.writer} writes it" if reading.writer else "",
        is_generated=bool(reading.writer),
    )
