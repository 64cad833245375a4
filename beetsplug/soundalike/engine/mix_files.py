"""Keep the folder of the day's mixes."""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from ..disk import files_under, write_file
from ..errors import SoundalikeError, writing_to
from ..limits import M3U_EXTENSIONS
from ..playlists import marks, styles
from ..playlists.reading import playlist_bytes
from ..playlists.writing import free_path, m3u
from ..settings import DEFAULT_LISTENER
from ..store.database import Database
from .mixes import Mix

FOLDER = "Soundalike Mixes"
MARK = b"#SOUNDALIKE-MIX:"


def write(db: Database, drawn: Sequence[Mix]) -> list[Path]:
    """Put these in place of the earlier mixes, leaving any file that someone has touched."""
    folder = db.settings.mix_folder or styles.folder_for_new(db) / FOLDER
    with writing_to(folder):
        folder.mkdir(exist_ok=True)
    is_ours = partial(_is_ours, db.listener)
    earlier = set(filter(is_ours, files_under(folder, M3U_EXTENSIONS, most_folders=1)))
    written, seen = [], []
    for name, mix in drawn:
        path = free_path(folder, name, lambda p: not os.path.lexists(p) or (p in earlier))
        earlier.discard(path)
        entries = styles.entries_for(db, styles.configured_style(db, path), mix.slots)
        write_file(path, data := _signed(db.listener, path.name, m3u(entries)))
        seen.append(marks.of(db, path, data, mix.slots))
        written.append(path)
    for path in filter(is_ours, earlier):
        with writing_to(path):
            path.unlink(missing_ok=True)
    marks.remember(db, *seen, gone=list(map(bytes, earlier)))
    return written


def _is_ours(listener: str, path: Path) -> bool:
    """Whether this plugin wrote the file for this listener, and nobody has touched it since."""
    with suppress(SoundalikeError):
        data = playlist_bytes(path)
        return not path.is_symlink() and data == _signed(
            listener, path.name, data.rpartition(MARK)[0]
        )
    return False


def _signed(listener: str, name: str, data: bytes) -> bytes:
    """The file's name counts too, so that renaming a mix keeps it."""
    whose = "" if listener == DEFAULT_LISTENER else f"{listener}/"
    normal = unicodedata.normalize("NFC", whose + name).encode(errors="replace")
    return data + MARK + sha256(normal + data).hexdigest()[:32].encode() + b"\n"
