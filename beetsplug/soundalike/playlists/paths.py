"""How a playlist file spells a track's path, and which paths a spelling may mean."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..settings import URL_PREFIX
from .text import is_legacy

# A line of UTF-8 can hold neither line breaks nor the bytes of another encoding.
UNWRITABLE = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
SAMPLED_ENTRIES = 200
# Also such as spotify:track:123.
URL = re.compile(r"[a-z][a-z0-9+.-]+:(//|[^\s/\\.]+$)", re.IGNORECASE)
FILE_URL = re.compile(
    r"file:(//(localhost)?(?=/))?(/(?=[a-z]:))?|(smb|x-file-cifs|nfs|afp|sftp|content):/",
    re.IGNORECASE,
)
# A CUE sheet, or one of the tracks that a sheet cuts from a whole disc.
CUE = re.compile(r"\.cue\b[^.]*$|\.\w{2,4}[/\\]track\d+$", re.IGNORECASE)


class PathStyle(NamedTuple):
    base: str | None = None
    """The folder that paths are relative to. With none they are whole."""
    prefix: str = ""
    backslashes: bool = False
    encoded: bool = False
    """As in a URL, which a prefix can also ask for."""

    def spell(self, track: str) -> str:
        location, prefix = _relative(track, self.base) if self.base else track, self.prefix
        separator = "\\" if self.backslashes or "\\" in prefix else "/"
        # foobar2000 writes file://E:\ unencoded.
        if self.encoded or ("://" in prefix and separator == "/"):
            location = quote(os.fsencode(location), safe="/" if self.base else "/:")
        location = location.replace("/", separator)
        if prefix:
            joint = separator if prefix[-1].isalnum() else ""
            location = prefix + joint + location.lstrip(separator)
        if UNWRITABLE.search(location) or location != location.rstrip():
            scheme = "file://" if location.startswith("/") else ""
            return scheme + quote(os.fsencode(location))
        reads_as_path = not re.match(r"[#\s]", location)
        return location if reads_as_path else f"./{location}"


def style_of(
    pairs: Sequence[tuple[str, str]], default: PathStyle, bases: Sequence[str]
) -> PathStyle:
    """Return the style that spells most of a file's (location, track's path) pairs as it does."""
    sample = pairs[-SAMPLED_ENTRIES:]
    votes = Counter(dict.fromkeys([default, *_plain_styles(bases)], 0))
    for location, track in sample:
        votes.update(
            style
            for style in dict.fromkeys([*votes, *_prefixed_styles(location, track, bases)])
            if likeness(style.spell(track)) == likeness(location)
        )
    if not votes.total():  # Every track has moved, but the paths still start as they did.
        starts = {style: style.spell(os.path.join(bases[-1], "x"))[:-1] for style in votes}
        for location, _ in sample:
            fitting = [style for style in starts if _starts_with(location, starts[style], style)]
            votes.update(sorted(fitting, key=lambda style: -len(starts[style]))[:1])
    return votes.most_common(1)[0][0]


def spellings_of(location: str, prefix: str = "") -> Iterator[str]:
    """Yield the paths that a location may mean, the most literal first."""
    if len(location) > 2 and location[0] == location[-1] == '"':
        location = location[1:-1]  # As Windows copies a path.
    if prefix and location.startswith(prefix):
        location = location.removeprefix(prefix).lstrip("/\\")
    if url := FILE_URL.match(location):
        location = location[url.end() :]
        yield unquote(location, errors="surrogateescape")
    elif URL.match(location):
        return
    yield location
    yield os.path.expanduser(location.replace("\\", "/"))
    yield unquote(location, errors="surrogateescape").replace("\\", "/")


def cause_of(location: str) -> str:
    """Why an entry matches no track, where its spelling shows it."""
    if CUE.search(location):
        return "CUE sheets name parts of a file, not tracks: split the file, and import the tracks"
    if is_legacy(location):
        return "the encoding is not UTF-8, and was read as Windows-1252: convert the file to UTF-8"
    return ""


def causes_of(locations: Iterable[str]) -> list[str]:
    return sorted(set(filter(None, map(cause_of, locations))))


def likeness(location: str) -> str:
    """A path may have another letter case, or another extension, as for a converted copy."""
    return os.path.splitext(unicodedata.normalize("NFC", location).casefold())[0]


def _starts_with(location: str, start: str, style: PathStyle) -> bool:
    separator = "\\" if style.backslashes else "/"
    if start:
        return location.startswith(start)
    return separator in location and not re.match(r"[/\\]|\.\.|\w+:", location)


def _plain_styles(bases: Sequence[str]) -> Iterator[PathStyle]:
    for backslashes in False, True:
        yield from (PathStyle(base, "", backslashes) for base in (*bases, None))
    yield PathStyle(None, URL_PREFIX)
    yield from (PathStyle(base, encoded=True) for base in bases)


def _prefixed_styles(location: str, track: str, bases: Sequence[str]) -> Iterator[PathStyle]:
    """Another machine's name for the music folder is what comes before the rest of the path."""
    music_folder = bases[-1]
    depth = _relative(track, music_folder).count("/") + 1
    separators = [match.end() for match in re.finditer(r"[/\\]", location)]
    if len(separators) >= depth:
        prefix = location[: separators[-depth]]
        folder = os.path.normpath(os.path.join(bases[0], prefix.removeprefix("file://")))
        left_behind = folder.startswith(os.path.join(music_folder, ""))
        if not (left_behind and prefix.startswith(("/", "..", "file:"))):
            yield PathStyle(music_folder, prefix)


def _relative(track: str, base: str) -> str:
    if os.path.splitdrive(track)[0].lower() != os.path.splitdrive(base)[0].lower():
        return track
    relative = os.path.relpath(track, base)
    leaves = relative.startswith("..")
    if leaves and os.path.realpath(os.path.join(base, relative)) != os.path.realpath(track):
        # ".." leaves a linked folder from where it really is.
        relative = os.path.relpath(track, os.path.realpath(base))
    return relative.replace(os.sep, "/")
