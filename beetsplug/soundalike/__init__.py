"""Music recommendations for beets, from how the tracks sound.

Every beets command loads this module, so it imports nothing heavy.
"""

from __future__ import annotations

import os
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

import confuse
from beets import config
from beets.dbcore import types
from beets.library import Item
from beets.plugins import BeetsPlugin, find_plugins

from .commands import options, similar_query, tell
from .errors import SoundalikeError
from .settings import DEFAULTS, Settings
from .store import fields

if TYPE_CHECKING:
    from beets.library import Album, LibModel, Library
    from beets.ui import Subcommand

    from .api import Soundalike

__all__ = ["Soundalike", "SoundalikeError", "SoundalikePlugin"]


def __getattr__(name: str) -> type[Soundalike]:
    if name != "Soundalike":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .api import Soundalike

    return Soundalike


def _redact_mpd_password() -> None:
    """A host may be `password@host`, and beets' own MPD plugins copy MPD_HOST into the settings."""
    config["mpd"]["password"].redact = True
    with suppress(confuse.ConfigError):
        if "@" in os.environ.get("MPD_HOST", "") or "@" in str(config["mpd"]["host"].get()):
            config["mpd"]["host"].redact = True


class SoundalikePlugin(BeetsPlugin):
    item_types: ClassVar = {"similarity": types.Float(digits=3)}

    def __init__(self) -> None:
        super().__init__("soundalike")
        self.config.add(DEFAULTS)
        account = self.config["subsonic"]
        for secret in self.config["password"], account["password"], account["token"]:
            secret.redact = True
        with suppress(confuse.ConfigError):
            for listener in self.config["listeners"].values():
                listener["subsonic"]["password"].redact = True
        _redact_mpd_password()
        self.template_fields["similarity"] = similar_query.similarity
        self.template_fields.update(
            {name: partial(fields.value_of, name) for name in fields.FIELDS}
        )
        self.item_queries = dict.fromkeys(fields.FIELDS, fields.MeasuredQuery) | {
            "similar": similar_query.SimilarQuery
        }
        self.album_queries = dict.fromkeys(fields.FIELDS, fields.MeasuredAlbumQuery)
        self.register_listener("pluginload", self._give_way)
        self.register_listener("library_opened", fields.note_library)
        self.register_listener("library_opened", similar_query.note_library)
        # Before any other plugin's listener, whatever their order in the configuration.
        self.listeners["database_change"].insert(0, similar_query.note_change)
        self._imported: list[int] = []
        self._tags_changed = False
        self._edited: set[int] = set()
        self.register_listener("database_change", self._note_change)
        self.register_listener("item_removed", self._note_removal)
        self.register_listener("cli_exit", self._record_change)
        self.register_listener("album_imported", self._note_album)
        self.register_listener("item_imported", self._note_item)
        # At the end, files are where they will stay and no prompt is waiting.
        self.register_listener("import", self._analyse_imported)

    def commands(self) -> list[Subcommand]:
        return options.commands()

    def _give_way(self) -> None:
        """beets refuses two plugins that compute one field, as `inline` may for a user."""
        others = [one for one in find_plugins() if one is not self]
        theirs = {
            name for one in others for name in one.template_fields | one.album_template_fields
        }
        for name in theirs & fields.FIELDS.keys():
            del self.template_fields[name], self.item_queries[name], self.album_queries[name]

    def _note_change(self, lib: Library, model: LibModel) -> None:
        self._tags_changed = True
        if isinstance(model, Item) and model.id:
            self._edited.add(model.id)

    def _note_removal(self, item: Item) -> None:
        """Its entries wait for what may be imported in its place, and do not rush to a copy."""
        self._edited -= {item.id}

    def _record_change(self, lib: Library, *, imported: bool = False) -> None:
        """Mark what was learned from tags as out of date, and let saved songs follow suit."""
        changed, edited = self._tags_changed, self._edited
        self._tags_changed, self._edited = False, set()
        if changed:
            with suppress(Exception):  # The command itself has succeeded.
                from .engine.following import note_changed_tags

                note_changed_tags(lib, None if imported else edited)

    def _note_album(self, lib: Library, album: Album) -> None:
        for item in album.items():
            self._note_item(lib, item)

    def _note_item(self, lib: Library, item: Item) -> None:
        if item.id is not None:
            self._imported.append(item.id)

    def _analyse_imported(self, lib: Library, paths: list[bytes]) -> None:
        imported, self._imported = self._imported, []
        try:
            if imported and Settings.read().auto:
                from .api import Soundalike

                self._edited.clear()  # Saved songs are followed after the analysis.
                self._record_change(lib)
                Soundalike(lib, notify=tell).analyse(imported, download=False)
            elif imported:
                self._record_change(lib, imported=True)
        except Exception as error:  # The import itself has succeeded.
            self._log.warning("the new tracks were not analysed: {}", error)
