"""Move analyses between libraries, and remove what the plugin has stored."""

from pathlib import Path

from ..disk import check_free
from ..errors import ConflictError, writing_to
from ..phrases import counted
from ..playlists.matching import Matcher
from ..playlists.saved.editing import SavedPlaylists
from ..playlists.saved.exchange import PlaylistFiles
from ..settings import DEFAULT_LISTENER
from ..store import analyses, archive, files, models, playlists, schema
from . import fitting
from .analysing import Analyser


class Upkeep:
    def __init__(self, analyser: Analyser) -> None:
        self._analyser, self._db = analyser, analyser.db

    def export(self, path: Path, *, replace: bool = False) -> int:
        check_free(path, replace=replace)
        self._analyser.renew_keys()
        return archive.export(self._db, path)

    def take_in(self, path: Path) -> None:
        added, total = archive.load(self._db, path)
        read = f"Read the analyses of {counted(total, 'track')}"
        self._analyser.notify(f"{read}, of which {added:,} are new here.")
        self._analyser.analyse(None, known_only=True)

    def prune(self, *, pretend: bool = False) -> int:
        """Remove the analyses that no item has, and return how many those are."""
        db = self._db
        if (orphans := analyses.orphans(db)) and not pretend:
            if files.any_analysed(db):
                fitting.refit(db)  # The model must lose their rows first.
            else:
                models.clear(db)
            analyses.delete(db, orphans)
        return len(orphans)

    def count_saved(self) -> int:
        """Every listener's playlists."""
        return sum(len(playlists.summaries(owner)) for owner in playlists.owners(self._db))

    def uninstall(self, folder: Path, playlists_version: str) -> None:
        """Write the saved playlists to `folder`, and drop our tables unless one is edited."""
        db = self._db
        for owner in playlists.owners(db):
            saved = SavedPlaylists(owner, Matcher(owner))
            theirs = folder if owner.listener == DEFAULT_LISTENER else folder / owner.listener
            with writing_to(theirs):
                theirs.mkdir(parents=True, exist_ok=True)
            for summary in saved.summaries():
                PlaylistFiles(saved).write_copy(summary.id, theirs)
        with db.writing() as tx:
            if playlists.version(db) != playlists_version:
                raise ConflictError("a playlist was edited meanwhile: stop the page and try again")
            schema.drop_tables(tx)
