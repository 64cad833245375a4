"""What is held in memory of beets' own tables, until anything writes to the library."""

from functools import cached_property
from typing import TYPE_CHECKING

from ..store import cache, files, tracks
from ..store.database import Database
from ..store.files import Coverage
from ..track import Track

if TYPE_CHECKING:
    from ..playlists.matching import Matcher
    from .browsing import Browser
    from .catalogue import Catalogue


class Index:
    """Each part is read when it is first needed."""

    def __init__(self, db: Database) -> None:
        self._db, self.data_version = db, db.data_version()
        self.versions = cache.library_versions(db)

    @cached_property
    def matcher(self) -> "Matcher":
        from ..playlists.matching import Matcher

        return Matcher(self._db)

    @cached_property
    def catalogue(self) -> "Catalogue":
        return self._read_catalogue(None)

    @cached_property
    def browser(self) -> "Browser":
        from .browsing import Browser

        return Browser(self._db, self.catalogue)

    @cached_property
    def coverage(self) -> Coverage:
        return files.coverage(self._db)

    @cached_property
    def locations(self) -> list[Track]:
        return tracks.located(self._db)

    def preload(self, earlier: "Index | None") -> None:
        """Most writes change no tag, and then the slow parts of `earlier` still hold."""
        self.catalogue = self._read_catalogue(earlier.catalogue if earlier else None)
        if earlier and self.catalogue is earlier.catalogue:
            self.matcher = earlier.matcher
        _ = self.coverage

    def _read_catalogue(self, earlier: "Catalogue | None") -> "Catalogue":
        from .catalogue import Catalogue

        return Catalogue.read(self._db, earlier)
