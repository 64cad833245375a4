"""When two genre tags name the same genre."""

import re
from functools import lru_cache

from .spelling import compact

# beets' own separator, and those that people type into a single value.
BETWEEN = re.compile(r"[;,/|\\\N{SYMBOL FOR NULL}]")
NO_GENRE = {"", "other", "others", "unknown", "unknowngenre", "genre", "misc", "none", "music"}


@lru_cache(maxsize=4096)
def genre_keys(tag: str) -> tuple[str, ...]:
    """One for each genre in a tag, the same for "Hip-Hop" as for "hip hop"."""
    keys = dict.fromkeys(map(compact, BETWEEN.split(tag)))
    return tuple(key for key in keys if key not in NO_GENRE)
