"""`beet soundalike uninstall`."""

import optparse
from pathlib import Path

import beets
from beets import ui

from ..errors import writing_to
from ..library import upkeep
from ..library.database import Database
from ..library.finder import Finder
from ..library.saved import exchange, store
from ..library.saved.finding import open_playlist
from ..phrases import counted, shown
from . import tell
from .checks import user_path

FOLDER = "Soundalike Playlists"


def run(db: Database, options: optparse.Values, args: list[str]) -> None:
    revision, saved = store.revision(db), store.summaries(db)
    parent = db.settings.playlist_folder or Path(beets.config.config_dir())
    folder = user_path(options.to) if options.to else parent / FOLDER
    tell("This removes every analysis, and all that was learned, from the library.")
    if saved:
        tell(f"It first writes {counted(len(saved), 'saved playlist')} to {shown(folder)}.")
    if not options.yes and not ui.input_yn("Really uninstall? (y/n)", require=True):
        return
    finder = Finder(db)
    for summary in saved:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        exchange.write_new(db, open_playlist(db, summary.id, finder), folder)
    upkeep.drop_tables(db, revision)
    tell("Done. Now take soundalike out of `plugins` in your configuration.")
