"""Music recommendations for beets, from how the tracks sound.

Every beets command loads this module, so it imports nothing heavy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from beets.plugins import BeetsPlugin

from .commands import parsers
from .settings import DEFAULTS, Settings

if TYPE_CHECKING:
    from beets.library import Album, Item, Library
    from beets.ui import Subcommand


class SoundalikePlugin(BeetsPlugin):
    def __init__(self) -> None:
        super().__init__("soundalike")
        self.config.add(DEFAULTS)
        self._imported: list[int] = []
        self.register_listener("album_imported", self._note_album)
        self.register_listener("item_imported", self._note_item)
        # At the end, files are where they will stay and no prompt is waiting.
        self.register_listener("import", self._analyse_imported)

    def commands(self) -> list[Subcommand]:
        return parsers.commands()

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
                from .commands import analyze, open_database

                analyze.analyse_items(open_database(lib), imported)
        except Exception as error:  # The import itself has succeeded.
            self._log.warning("the new tracks were not analysed: {}", error)
