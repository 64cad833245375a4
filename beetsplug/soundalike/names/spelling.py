"""What is left of a name when its spelling is set aside."""

import re
import unicodedata
from difflib import SequenceMatcher

from unidecode import unidecode

LAST_LATIN_LETTER = "\u024f"
RESEMBLANCE = 0.75
SIGNS = {"&": " and ", "\N{MUSIC SHARP SIGN}": " sharp ", "\N{MUSIC FLAT SIGN}": " flat "}
TYPED_SHARP = re.compile(r"#(?<=\b[a-g]#)")
# A gap between digits parts two numbers, unless it groups thousands.
NEEDLESS_GAP = re.compile(r" (?:(?<!\d )|(?!\d)|(?=\d{3}\b))")


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in "'\u2019" or "\u0300" <= character <= "\u036f":
            character = ""
        elif unicodedata.category(character)[0] not in "LNM":
            character = SIGNS.get(character, " ")
        elif character <= LAST_LATIN_LETTER:  # Such as "ø" and "ł", which do not decompose.
            character = unidecode(character).lower()
        return self.setdefault(code, character)


_PLAIN_CHARACTERS = _PlainCharacters()


def plain(text: str) -> str:
    """Drop case, Latin accents and punctuation, unless nothing else is there."""
    folded = TYPED_SHARP.sub(" sharp ", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(folded.translate(_PLAIN_CHARACTERS).split()) or text.strip()


def compact(text: str) -> str:
    """Drop spaces too, so that "U.K. Sub Zero" is "UK Subzero"."""
    return NEEDLESS_GAP.sub("", plain(text))


def resemble(first: str, second: str) -> bool:
    """Whether one may be the other with its spelling corrected."""
    return SequenceMatcher(None, compact(first), compact(second)).ratio() >= RESEMBLANCE
