"""When two genre tags name the same genre."""

import re
from functools import lru_cache

from .spelling import plain

# beets' own separator, and those that people type into a single value.
BETWEEN = re.compile(r"[;,/|\\\N{SYMBOL FOR NULL}]")
NO_GENRE = {"", "other", "others", "unknown", "unknowngenre", "genre", "misc", "none", "music"}


@lru_cache(maxsize=4096)
def genre_keys(tag: str) -> tuple[str, ...]:
    """One for each genre in a tag, the same for "Hip-Hop" as for "hip hop"."""
    names = (plain(name.replace("&", " and ")) for name in BETWEEN.split(tag))
    keys = dict.fromkeys(name.replace(" ", "") for name in names)
    return tuple(key for key in keys if key not in NO_GENRE)
