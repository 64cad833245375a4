"""Libraries in memory, of tracks that have tags and no files."""

import os
from contextlib import contextmanager

import beets
from beets.library import Item, Library

from beetsplug.soundalike.playlists.matching import Matcher
from beetsplug.soundalike.settings import Settings
from beetsplug.soundalike.store.schema import open_database


def item(path, artist="", title="", length=0, **tags):
    return {"path": os.fsencode(path), "artist": artist, "title": title, "length": length, **tags}


@contextmanager
def matcher_of(items):
    """Ids count from 1, the music folder is /music, and all settings have their defaults."""
    beets.config.clear()
    beets.config.read(user=False)
    beets.config["create_backup_before_migrations"] = False
    lib = Library(":memory:", "/music")
    try:
        for fields in items:
            row = fields["path"], lib.add(Item(**fields))
            with lib.transaction() as tx:  # beets stores a backslash in a name as a slash.
                tx.mutate("UPDATE items SET path = ? WHERE id = ?", row)
        yield Matcher(open_database(lib, Settings.read()))
    finally:
        lib._close()
