"""Bring a file's paths and labels up to date, leaving those that someone meant."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from ..names.spelling import resemble
from .paths import CUE, URL, PathStyle, likeness, spellings_of
from .writing import as_line


class Mender:
    def __init__(self, bases: Sequence[str], style: Callable[[], PathStyle]) -> None:
        """Relative paths may start in any of `bases`. Finding the `style` can be slow."""
        self._bases, self._style = bases, style

    @cached_property
    def style(self) -> PathStyle:
        return self._style()

    def location(self, location: str, track: str, *, moved: bool) -> str:
        """Return `location` if it still leads to the track, or to a copy of it."""
        if self.leads_to(location, track):
            return location
        style = self.style
        if names_no_file(location) and not (style.prefix and location.startswith(style.prefix)):
            return location
        spelled = style.spell(track)
        # Another machine's files cannot be looked for, and may be converted copies.
        elsewhere = style.prefix and style.base and likeness(location) == likeness(spelled)
        holds = not moved and (elsewhere or any(map(os.path.isfile, self._places(location))))
        return location if holds else spelled

    def leads_to(self, location: str, track: str) -> bool:
        return track in self._places(location) or location == self.style.spell(track)

    def _places(self, location: str) -> Iterator[str]:
        return (
            os.path.normpath(os.path.join(base, spelling))
            for spelling in spellings_of(location)
            for base in self._bases
        )


def names_no_file(location: str) -> bool:
    """A stream, a share or a CUE track, which was matched by its label or its ending."""
    is_remote = URL.match(location) and not location.lower().startswith("file:")
    return bool(is_remote or CUE.search(location))


def label(old: str, now: str, location: str, *, from_tags: bool) -> str:
    """Return `old` unless it shows earlier tags: someone may have typed it."""
    if not old or old == now or old == (now := as_line(now).strip()):
        return old
    halves, tags = old.split(" - ", 1), now.split(" - ", 1)
    only_adds = all(tag in old for tag in tags)
    # A file's path is often made from the tags that it had.
    were_tags = len(halves) == len(tags) == 2 and all(
        half in location or resemble(half, tag) for half, tag in zip(halves, tags, strict=True)
    )
    return now if from_tags or (were_tags and not only_adds) else old
