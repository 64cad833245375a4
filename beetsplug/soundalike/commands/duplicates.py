"""`beet soundalike duplicates`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from beets import ui

from ..errors import RUN_ANALYZE
from ..phrases import counted, listed, one_line, shown
from . import tell
from .output import print_json

if TYPE_CHECKING:
    import optparse

    from beets.library import Item

    from ..api import Soundalike

PROPERTIES = "format", "bitrate", "samplerate", "bitdepth", "channels"


def duplicates(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    found = soundalike.duplicates(args or None)
    if options.json:
        print_json([list(map(_as_json, group)) for group in found.groups])
    else:
        for number, group in enumerate(found.groups):
            if number:
                ui.print_("")
            for item in group:
                ui.print_(format(item, options.format) if options.format else _line(item))
    if count := len(found.groups):
        tell(f"Found {counted(count, 'recording')} in {sum(map(len, found.groups)):,} files.")
    else:
        tell("Found no duplicates.")
    if found.left_out:
        heading = f"Left out {counted(len(found.left_out), 'file')} that may have a copy:"
        tell(listed(heading, list(map(str, found.left_out))))
    if found.unanalysed:
        waiting = counted(found.unanalysed, "track")
        tell(f"Left out {waiting} with no current analysis: {RUN_ANALYZE}.")


def _line(item: Item) -> str:
    rate = f"{round(item.bitrate / 1000):4} kbit/s"
    mono = "mono" if item.channels == 1 else ""
    return f"{item.format:7} {rate} {mono:4}  {one_line(shown(item.path))}"


def _as_json(item: Item) -> dict[str, Any]:
    return {
        **{name: item[name] for name in ("id", "artist", "title", "album")},
        "length": round(item.length, 3),
        "path": os.fsdecode(item.path),
        **{name: item[name] for name in PROPERTIES},
    }
