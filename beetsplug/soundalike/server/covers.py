"""A track's cover art, as a small JPEG."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import beets
from mediafile import ImageType, MediaFile, UnreadableFileError
from PIL import Image

from ..disk import Stamp, files_under

SIDE = 400
MOST_PIXELS = 80_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP"]
EXTENSIONS = {".jpg", ".jpeg", ".png", ".webp"}
NAMES = ("cover", "folder", "front", "album")


def cover_of(audio: Path, album_art: Sequence[str]) -> bytes | None:
    """The album's art in beets, the picture in the file, or a picture beside it."""
    for path, embedded in _places(audio, album_art):
        with suppress(OSError):
            if path.is_file() and (cover := _thumbnail(path, embedded, Stamp.of(path))):
                return cover
    return None


def _places(audio: Path, album_art: Sequence[str]) -> Iterator[tuple[Path, bool]]:
    yield from ((Path(path), False) for path in album_art)
    yield audio, True
    names = {beets.config["art_filename"].as_str().lower(), *NAMES}
    beside = files_under(audio.parent, EXTENSIONS, most_folders=1)
    yield from ((path, False) for path in beside if path.stem.lower() in names)


@lru_cache(maxsize=1000)
def _thumbnail(path: Path, embedded: bool, stamp: Stamp) -> bytes | None:
    """Encoding it afresh means that no other file or format can pass for a picture."""
    try:
        source = io.BytesIO(_embedded(path)) if embedded else path
        with Image.open(source, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                return None
            image.thumbnail((SIDE, SIDE))
            image.convert("RGB").save(jpeg := io.BytesIO(), "JPEG", quality=85)
    except (OSError, ValueError, SyntaxError, UnreadableFileError, Image.DecompressionBombError):
        return None
    return jpeg.getvalue()


def _embedded(path: Path) -> bytes:
    images = MediaFile(os.fspath(path)).images or []
    fronts_first = sorted(images, key=lambda image: image.type != ImageType.front)
    return bytes(fronts_first[0].data) if images else b""
