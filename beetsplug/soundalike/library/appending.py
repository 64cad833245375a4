"""Add suggestions to the end of a user's playlist file."""

from pathlib import Path

from ..errors import SoundalikeError
from ..playlists import M3U_EXTENSIONS
from ..playlists.paths import PathStyle
from ..playlists.reading import parse_playlist
from ..playlists.rewriting import rewritten
from ..playlists.writing import replace_keeping
from . import playlists
from .database import Database


def check(path: Path) -> None:
    # The other formats have no place for the mark that keeps suggestions from being learned.
    if path.suffix.lower() not in M3U_EXTENSIONS or not path.is_file():
        raise SoundalikeError("--append adds to M3U files only: write one with -o")


def append(db: Database, path: Path, data: bytes, style: PathStyle, ids: list[int]) -> Path | None:
    """`data` is the file as it was read. Return where that version is kept."""
    new = [(None, entry) for entry in playlists.entries_for(db, style, [(i, True) for i in ids])]
    old = enumerate(parse_playlist(data, path.suffix))
    return replace_keeping(path, data, rewritten(data, [*old, *new]))
