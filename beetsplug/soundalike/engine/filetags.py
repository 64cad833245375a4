"""Give an audio file one more tag, and leave the others as they are.

beets writes every field, and lets plugins change them. Even mutagen's own saving converts,
merges and drops ID3 frames, and rewrites or cuts off an ID3v1 tag.
"""

import os
import re
import shutil
from collections.abc import Generator, Iterable
from contextlib import contextmanager, nullcontext
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import beets
import mutagen
from mediafile import MediaFile, UnreadableFileError
from mutagen.id3 import ID3

from ..errors import SoundalikeError

VORBIS_FORMATS = {"flac", "ogg", "opus"}
TRAILER_FORMATS = {"mp3", "ape", "wv", "mpc"}
# An ID3v1 tag, which some programs write short or twice, and the Lyrics3 tag before it.
TRAILER = re.compile(rb"(LYRICSBEGIN.*LYRICS(200|END))?(TAG(?!.*APETAGEX).{121,125})+\Z", re.DOTALL)
LONGEST_TRAILER = 10**5
# What mutagen makes of a Vorbis comment that has no name, or is not in UTF-8.
GARBLED = re.compile(r"^unknown\d+=|^[^=]*\?|\ufffd")


def lacks(path: Path, field: str) -> bool:
    """A file that cannot be read may have a value."""
    try:
        value = getattr(MediaFile(path), field) or ""
    except UnreadableFileError:
        return False
    return not "".join(value if isinstance(value, list) else str(value)).strip()


def add(path: Path, field: str, value: str | int | list[str]) -> None:
    """Try it on a copy first. The file is then changed in place, to keep its links and owner."""
    try:
        with TemporaryDirectory() as folder:
            copy = shutil.copyfile(path, Path(folder, f"copy{path.suffix}"))
            _save(copy, field, value)
            if lost := _contents(path) - _contents(copy):
                raise SoundalikeError(f"saving would alter its {min(lost)[0]} tag")
        _save(path, field, value)
    except (OSError, UnreadableFileError, mutagen.MutagenError) as error:
        raise SoundalikeError(str(getattr(error, "strerror", None) or error)) from error


def _save(path: Path, field: str, value: str | int | list[str]) -> None:
    media = MediaFile(path)
    tags, options = media.mgfile.tags, {}
    if media.type in VORBIS_FORMATS:
        for name, text in tags:
            if GARBLED.search(f"{name}={text}"):
                raise SoundalikeError(f"saving would alter its {name} tag, which is not valid")
    if isinstance(tags, ID3):
        tags, version = _id3_with(path, media, field, value)
        options = {"v2_version": version, "v23_sep": None}
    else:
        setattr(media, field, value)
        tags = media.mgfile
    has_trailer = media.type in TRAILER_FORMATS
    with path.open("rb+") as file, _without_trailer(file) if has_trailer else nullcontext():
        file.seek(0)
        tags.save(file, **options)


def _id3_with(
    path: Path, media: MediaFile, field: str, value: str | int | list[str]
) -> tuple[Any, int]:
    """Return the file's ID3 tag with the field set, and the version to save it as."""
    kind, frames = type(media.mgfile), media.mgfile.tags
    before = {key: repr(frame) for key, frame in frames.items()}
    setattr(media, field, value)
    new = {key: frame for key, frame in frames.items() if repr(frame) != before.get(key)}
    version = frames.version[1]
    if not frames.size:
        # Players read the newest tag alone, so this one starts with what ID3v1 holds.
        tags, version = frames, 3 if beets.config["id3v23"].get(bool) else 4
        if version == 3:
            tags.update_to_v23()
    elif version == 2:  # mutagen cannot write it, and the next version has the same frames.
        tags, version = kind(path, translate=False, load_v1=False).tags, 3
    else:
        # mutagen keeps the bytes of the frames that it does not know.
        tags = kind(path, known_frames={}, translate=False, load_v1=False).tags
        tags.unknown_frames = [
            data for data in tags.unknown_frames if new.keys().isdisjoint(_parsed(data, version))
        ]
    tags.update(new)
    return tags, version


def _parsed(frame: bytes, version: int) -> Iterable[str]:
    size = bytes(len(frame) >> shift & 0x7F for shift in (21, 14, 7, 0))
    tag = BytesIO(b"ID3" + bytes([version, 0, 0]) + size + frame)
    return list(ID3(tag, translate=False, load_v1=False))  # type: ignore[no-untyped-call]


@contextmanager
def _without_trailer(file: BinaryIO) -> Generator[None]:
    start = file.seek(max(0, file.seek(0, os.SEEK_END) - LONGEST_TRAILER))
    found = TRAILER.search(file.read())
    if found:
        file.truncate(start + found.start())
    try:
        yield
    finally:
        file.seek(0, os.SEEK_END)
        file.write(found[0] if found else b"")


def _contents(path: Path) -> set[tuple[str, str]]:
    """The name and each value of every tag that is not blank."""
    tags = MediaFile(path).mgfile.tags
    unknown = [("ID3", frame) for frame in getattr(tags, "unknown_frames", [])]
    return {
        (name, repr(value))
        for name, tag in [*tags.items(), *unknown]
        for value in _values(tag)
        if value and str(value).strip()
    }


def _values(tag: Any) -> list[Any]:
    """An ID3 frame holds its list as `text` or `people`."""
    holders = tag, getattr(tag, "text", None), getattr(tag, "people", None)
    return next((values for values in holders if isinstance(values, list)), [tag])
