"""Turn a playlist or a listening history into lists of analyses."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...errors import SoundalikeError, UnreadableError
from ...playlists import history
from ...playlists.listening import ALBUM_WEIGHT, ListenMatcher, run_weight
from ...playlists.reading import read_playlist
from ..database import IN_LIST, LINKED, Database, id_list
from ..finder import Finder
from ..saved.finding import open_playlist
from . import GENERATED, Source, generated

EXAMPLES = 10


class SourceReader:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._finder = Finder(db)

    def read(self, source: Source) -> Source:
        """Fill in what the source says. One that cannot be used gets the reason."""
        path = Path(os.fsdecode(source.path))
        try:
            if source.kind == "saved":
                return self._saved(source)
            return (self._history if source.is_history else self._playlist)(source, path)
        except UnreadableError as error:
            return source._replace(stamp="", skipped=str(error))
        except SoundalikeError as error:
            return source._replace(revision="", skipped=str(error))

    def _saved(self, source: Source) -> Source:
        opened = open_playlist(self._db, int(source.stamp.partition("/")[0]), self._finder)
        entries = opened.playlist.contents.entries()
        chosen = [member for member in entries if not member.suggested]
        return self._filled(
            source._replace(entries=len(entries), suggested=len(entries) - len(chosen)),
            [(opened.ids(chosen), 1)],
            [m.song.location or m.song.label for m in chosen if m.key not in opened.found],
        )

    def _playlist(self, source: Source, path: Path) -> Source:
        entries = read_playlist(path)
        chosen = [entry for entry in entries if not entry.suggested]
        found = self._finder.match(path, chosen)
        tracks = [track for track in found if track]
        if writer := generated.writer_of(self._db, path, tracks[0].id if tracks else None):
            return source._replace(entries=len(entries), revision="", skipped=writer + GENERATED)
        # A ripper leaves an album's running order beside its tracks.
        is_album = len({(os.path.dirname(t.path), t.album) for t in tracks}) == 1 and (
            bool(tracks[0].album) and Path(tracks[0].path).parent == path.parent
        )
        return self._filled(
            source._replace(entries=len(entries), suggested=len(entries) - len(chosen)),
            [([track.id for track in tracks], ALBUM_WEIGHT if is_album else 1)],
            [entry.location for entry, track in zip(chosen, found, strict=True) if not track],
        )

    @cached_property
    def _listen_matcher(self) -> ListenMatcher:
        return ListenMatcher(self._finder.tracks)

    def _history(self, source: Source, path: Path) -> Source:
        (listens, faults), match = history.read_history(path), self._listen_matcher.match
        runs = [list(filter(None, map(match, run))) for run in history.runs(listens)]
        return self._filled(
            source._replace(entries=len(listens) + len(faults)),
            [([track.id for track in run], run_weight(run)) for run in runs],
            faults + [f"{one.artist} - {one.title}" for one in listens[::-1] if not match(one)],
        )

    def _filled(
        self, source: Source, lists: Sequence[tuple[list[int], float]], unmatched: list[str]
    ) -> Source:
        linked = f"""SELECT item_id, analysis_id FROM soundalike_files f JOIN items ON {LINKED}
            WHERE item_id {IN_LIST}"""
        listed = id_list({i for ids, _ in lists for i in ids})
        analyses = dict(map(tuple, self._db.rows(linked, self._db.version, listed)))
        analysed = [(list(map(analyses.get, ids)), weight) for ids, weight in lists]
        unanalysed = sum(ids.count(None) for ids, _ in analysed)
        distinct = [(sorted(set(filter(None, ids))), weight) for ids, weight in analysed]
        return source._replace(
            revision=source.revision if unmatched or unanalysed else "",
            lists=json.dumps([(ids, weight) for ids, weight in distinct if len(ids) > 1]),
            unmatched=len(unmatched),
            examples=json.dumps(list(dict.fromkeys(unmatched))[:EXAMPLES]),
            unanalysed=unanalysed,
        )
