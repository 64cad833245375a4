"""Spell a track's path for a playlist file."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

# A line of UTF-8 can hold neither line breaks nor the bytes of another encoding.
UNWRITABLE = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
SAMPLED_ENTRIES = 200


class PathStyle(NamedTuple):
    base: str | None = None
    """The folder that paths are relative to. With none they are whole."""
    prefix: str = ""
    backslashes: bool = False

    def spell(self, track: str) -> str:
        location, prefix = _relative(track, self.base) if self.base else track, self.prefix
        separator = "\\" if self.backslashes or "\\" in prefix else "/"
        if "://" in prefix and separator == "/":  # foobar2000 writes file://E:\ unencoded.
            location = quote(os.fsencode(location))
        location = location.replace("/", separator)
        if prefix:
            location = prefix + separator * prefix[-1].isalnum() + location.lstrip(separator)
        if UNWRITABLE.search(location) or location != location.rstrip():
            return "file://" * location.startswith("/") + quote(os.fsencode(location))
        reads_as_path = not re.match(r"[#\s]", location)
        return location if reads_as_path else f"./{location}"


def style_of(
    pairs: Sequence[tuple[str, str]], default: PathStyle, bases: Sequence[str]
) -> PathStyle:
    """Return the style that spells most of a file's (location, track's path) pairs as it does."""
    sample = pairs[-SAMPLED_ENTRIES:]
    votes = Counter(dict.fromkeys([default, *_plain_styles(bases)], 0))
    for location, track in sample:
        # A path may be spelled with another extension, as for a converted copy.
        votes.update(
            style
            for style in dict.fromkeys([*votes, *_prefixed_styles(location, track, bases[-1])])
            if _stem(style.spell(track)) == _stem(location)
        )
    return votes.most_common(1)[0][0]


def _plain_styles(bases: Iterable[str]) -> Iterator[PathStyle]:
    for backslashes in False, True:
        yield from (PathStyle(base, "", backslashes) for base in (*bases, None))
    yield PathStyle(None, "file:///")


def _prefixed_styles(location: str, track: str, music_folder: str) -> Iterator[PathStyle]:
    """Another machine's name for the music folder is what comes before the rest of the path."""
    depth = _relative(track, music_folder).count("/") + 1
    separators = [match.end() for match in re.finditer(r"[/\\]", location)]
    if len(separators) >= depth:
        yield PathStyle(music_folder, location[: separators[-depth]])


def _stem(path: str) -> str:
    return os.path.splitext(path)[0]


def _relative(track: str, base: str) -> str:
    if os.path.splitdrive(track)[0].lower() != os.path.splitdrive(base)[0].lower():
        return track
    relative = os.path.relpath(track, base)
    if os.path.realpath(os.path.join(base, relative)) != os.path.realpath(track):
        # ".." leaves a linked folder from where it really is.
        relative = os.path.relpath(track, os.path.realpath(base))
    return relative.replace(os.sep, "/")
