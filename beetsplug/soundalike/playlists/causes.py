"""Why entries match no track, where their spelling shows it."""

from collections.abc import Iterable

from .matching import CUE
from .text import is_legacy


def cause_of(location: str) -> str:
    if CUE.search(location):
        return "CUE sheets name parts of a file, not tracks: split the file, and import the tracks"
    if is_legacy(location):
        return "the encoding is not UTF-8, and was read as Windows-1252: convert the file to UTF-8"
    return ""


def causes_of(locations: Iterable[str]) -> list[str]:
    return sorted(set(filter(None, map(cause_of, locations))))
