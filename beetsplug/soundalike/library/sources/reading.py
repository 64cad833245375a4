"""Turn a playlist or a listening history into lists of analyses."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...errors import SoundalikeError, UnreadableError
from ...playlists import Entry, history
from ...playlists.causes import cause_of
from ...playlists.listening import ALBUM_WEIGHT, ListenMatcher, run_weight
from ...playlists.reading import playlist_bytes
from .. import playlist_files
from ..database import IN_LIST, LINKED, Database, id_list
from ..finder import Finder
from ..marks import Marks
from ..playlists import is_suggested
from ..saved.finding import open_playlist
from . import GENERATED, Source, generated

EXAMPLES = 10


class SourceReader:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._finder = Finder(db)
        self.marks: list[Marks] = []
        """Of the playlist files read so far."""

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
        file = playlist_files.read(self._db, self._finder, playlist_bytes(path), path.suffix, path)
        self.marks += [file.marks] if file.marks else []
        entries = list(zip(file.slots, file.tracks, strict=True))
        chosen = [(slot, track) for slot, track in entries if not is_suggested(slot)]
        tracks = [track for _, track in chosen if track]
        unmatched = [slot.location for slot, _ in chosen if isinstance(slot, Entry)]
        if writer := generated.writer_of(self._db, path, tracks[0].id if tracks else None):
            return source._replace(entries=len(entries), revision="", skipped=writer + GENERATED)
        # A ripper leaves an album's running order beside its tracks.
        is_album = len({(os.path.dirname(t.path), t.album) for t in tracks}) == 1 and (
            bool(tracks[0].album) and Path(tracks[0].path).parent == path.parent
        )
        return self._filled(
            source._replace(entries=len(entries), suggested=len(entries) - len(chosen)),
            [([track.id for track in tracks], ALBUM_WEIGHT if is_album else 1)],
            sorted(unmatched, key=lambda location: not cause_of(location)),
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
