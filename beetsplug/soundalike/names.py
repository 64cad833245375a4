"""Compare artists and titles as a listener would."""

import re
import unicodedata
from functools import lru_cache

from unidecode import unidecode

LAST_LATIN_LETTER = "\u024f"
PLACEHOLDERS = {"unknown", "unknown artist", "unknown album", "various", "various artists", "va"}
GUESTS = re.compile(r"[\s(\[]+(feat\.?|ft\.?|featuring)\s.*", re.IGNORECASE | re.DOTALL)
NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
DASH = re.compile(r"\s[-\u2013\u2014]\s")
PART = re.compile(r"\b(?:part|pt|no|movement|act)\.? ?(?:\d+|[ivx]+)\b|\b[ivx]+\.", re.IGNORECASE)
# "Symphony No. 5: II. Andante", "Suite - 2. Air" or "Echoes, Part 2".
MOVEMENT = re.compile(
    r"(.{3,200}?)(?:(?::|\s[-\u2013\u2014])\s(?:[IVX]+[.:)]|(?:No\. ?)?\d{1,2}[a-z]?[.:)]\s)"
    r"|[\s,:(\[-]+(?i:(?:part|pt|movement|mvt)\.? ?(?:\d+|[ivx]+)\b))"
)
VERSION_WORD = re.compile(
    r"\b(remaster\w*|live|version|edit|(re)?mix(ed)?|mono|stereo|demo|acoustic|unplugged"
    r"|instrumental|single|bonus|take|outtake|alternate|alt|session|deluxe|edition"
    r"|extended|radio|explicit|clean|re-?record\w*|rehearsal|feat|ft)\b|^\W*(19|20)\d\d\W*$|^[(\[](from|with)\b",
    re.IGNORECASE,
)
# Titles made of these words alone are given to many unrelated pieces.
COMMON_WORD = re.compile(
    r"\d+|x{0,3}(ix|iv|v?i{0,3})"
    "|track|audio|audiotrack|title|untitled|unknown|hidden|bonus|intro|introduction|outro"
    "|interlude|skit|theme|main|part|no|movement|prelude|fugue|overture|finale|aria|recitative"
    "|chorus|chorale|variation|scherzo|m[ei]nuet(to)?|trio|rondo|allemande|courante|sarabande"
    "|gigue|gavotte|allegro|allegretto|andante|andantino|adagio|adagietto|largo|larghetto|lento"
    "|grave|moderato|presto|prestissimo|vivace|assai|molto|poco|un|ma|non|troppo|con|brio|moto|e"
    "|cantabile|maestoso|sostenuto|espressivo"
)


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in "'\u2019" or "\u0300" <= character <= "\u036f":
            character = ""
        elif unicodedata.category(character)[0] not in "LNM":
            character = " and " if character == "&" else " "
        elif character <= LAST_LATIN_LETTER:  # Such as "ø" and "ł", which do not decompose.
            character = unidecode(character).lower()
        return self.setdefault(code, character)


_PLAIN_CHARACTERS = _PlainCharacters()


def plain(text: str) -> str:
    """Drop case, Latin accents and punctuation, unless nothing else is there."""
    words = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_CHARACTERS)
    return " ".join(words.split()) or text.strip()


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The main artist or the album that `name` stands for, or "" if it names none."""
    key = plain(GUESTS.sub("", name))
    return "" if key in PLACEHOLDERS else key.removeprefix("the ")


@lru_cache(maxsize=4096)
def song_key(title: str) -> str:
    """What all versions of a song have in their titles, or "" if it tells too little."""
    name, *notes = DASH.split(NOTE.sub(lambda note: _without_version(note[0]), title))
    key = plain(GUESTS.sub("", " ".join([name, *map(_without_version, notes)])))
    words = re.findall(r"\d+|[^\d\s]+", key)
    numbered = len(words) == 1 and len(key) > 2 and key.isdigit()  # Such as "1979".
    if not numbered and all(map(COMMON_WORD.fullmatch, words)):
        return ""
    return key


def work_key(work: str, title: str) -> str:
    """What the movements of one work share, or "" for a track that shows no sign of one."""
    whole = MOVEMENT.match(work) or MOVEMENT.match(title)
    return plain(whole[1] if whole else work)


def _without_version(note: str) -> str:
    """Drop a note such as "(2011 Remaster)", but not the number of a part within it."""
    return " ".join(["", *PART.findall(note)]) if VERSION_WORD.search(note) else note
