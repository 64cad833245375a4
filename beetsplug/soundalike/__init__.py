"""Music recommendations for beets, from how the tracks sound.

Every beets command loads this module, so it imports nothing heavy.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

from beets.dbcore import types
from beets.plugins import BeetsPlugin

from . import queries
from .commands import open_database, parsers
from .settings import DEFAULTS, Settings

if TYPE_CHECKING:
    from beets.library import Album, Item, LibModel, Library
    from beets.ui import Subcommand


class SoundalikePlugin(BeetsPlugin):
    item_queries: ClassVar = {"similar": queries.SimilarQuery}
    item_types: ClassVar = {"similarity": types.Float(digits=3)}

    def __init__(self) -> None:
        super().__init__("soundalike")
        self.config.add(DEFAULTS)
        self.config["password"].redact = True
        self.template_fields["similarity"] = queries.similarity
        self.register_listener("library_opened", queries.note_library)
        # Before any other plugin's listener, whatever their order in the configuration.
        self.listeners["database_change"].insert(0, queries.note_change)
        self._imported: list[int] = []
        self._tags_changed = False
        self.register_listener("database_change", self._note_change)
        self.register_listener("cli_exit", self._record_change)
        self.register_listener("album_imported", self._note_album)
        self.register_listener("item_imported", self._note_item)
        # At the end, files are where they will stay and no prompt is waiting.
        self.register_listener("import", self._analyse_imported)

    def commands(self) -> list[Subcommand]:
        return parsers.commands()

    def _note_change(self, lib: Library, model: LibModel) -> None:
        self._tags_changed = True

    def _record_change(self, lib: Library) -> None:
        """Let the next query know that what was learned from tags is out of date."""
        changed, self._tags_changed = self._tags_changed, False
        if changed:
            with suppress(Exception):  # The command itself has succeeded.
                from .library.database import is_set_up

                if is_set_up(lib):
                    open_database(lib).note_changed_tags()

    def _note_album(self, lib: Library, album: Album) -> None:
        for item in album.items():
            self._note_item(lib, item)

    def _note_item(self, lib: Library, item: Item) -> None:
        if item.id is not None:
            self._imported.append(item.id)

    def _analyse_imported(self, lib: Library, paths: list[bytes]) -> None:
        imported, self._imported = self._imported, []
        try:
            if imported and Settings.parse(self.config).auto:
                from .commands import analyze

                self._record_change(lib)
                analyze.analyse_items(open_database(lib), imported)
        except Exception as error:  # The import itself has succeeded.
            self._log.warning("the new tracks were not analysed: {}", error)
