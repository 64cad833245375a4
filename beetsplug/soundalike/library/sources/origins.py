"""Find the file that some bytes came from, as an upload or a pipe does not say."""

import os
from contextlib import suppress
from pathlib import Path

from ..database import Database
from . import generated


def file_with(db: Database, data: bytes, name: str = "") -> Path | None:
    """Look among the files that we have read or written, and where other plugins write."""
    known = db.column("SELECT path FROM soundalike_marks UNION SELECT path FROM soundalike_sources")
    name = os.path.basename(name)
    folders = [*map(Path, generated.folders()), *db.settings.playlists]
    paths = [*(folder / name for folder in folders), *(Path(os.fsdecode(p)) for p in known)]
    for path in sorted(paths, key=lambda path: path.name != name):
        with suppress(OSError, ValueError):
            if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
                return path
    return None
