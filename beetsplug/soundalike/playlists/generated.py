"""Recognise the playlists that other beets plugins write, which show no taste."""

import os
import re
from pathlib import Path

import beets
import confuse
from beets.util import sanitize_path

from ..settings import section
from ..store.database import Database

WRITERS = "smartplaylist", "importfeeds"
FEED_DATE = r"\d{8}_\d\dh\d\d"


def writer_of(db: Database, path: Path, member_id: int | None) -> str | None:
    """Name the plugin that wrote the playlist, given one of its tracks."""
    if _is_smart_playlist(db, path, member_id):
        return "smartplaylist"
    return "importfeeds" if _is_import_feed(path) else None


def folders() -> list[str]:
    """Where those plugins write."""
    return [_smart_folder(), _feed_folder()]


def _is_smart_playlist(db: Database, path: Path, member_id: int | None) -> bool:
    config = section("smartplaylist")
    if not config["playlists"].exists():
        return False
    folder = _smart_folder()
    names = [str(view["name"].get()) for view in config["playlists"].sequence() if "name" in view]
    # A name is a template, and any track in the list gives the list's own name.
    if member_id and (item := db.lib.get_item(member_id)):
        names = [item.evaluate_template(name, for_path=True) for name in names]
    return any(_same(path, folder, sanitize_path(name, db.lib.replacements)) for name in names)


def _is_import_feed(path: Path) -> bool:
    config = section("importfeeds")
    if not config["formats"].exists() or not config["formats"].get():
        return False
    name = config["m3u_name"].get(confuse.String("imported.m3u"))
    dated = re.fullmatch(rf"{FEED_DATE}_.*\.m3u|.*_{FEED_DATE}\.m3u", path.name)
    return _same(path, _feed_folder(), path.name if dated else name)


def _smart_folder() -> str:
    folder = section("smartplaylist")["playlist_dir"]
    return folder.get(confuse.Filename(default=beets.config.config_dir()))


def _feed_folder() -> str:
    folder = section("importfeeds")["dir"].get(confuse.Optional(confuse.Filename()))
    return folder or beets.config["directory"].as_filename()


def _same(path: Path, folder: str, name: str) -> bool:
    return os.path.realpath(path) == os.path.realpath(os.path.join(folder, name))
