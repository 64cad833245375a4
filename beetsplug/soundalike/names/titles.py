"""Take a title apart into the song that it names and the notes on its version."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from .artists import GUESTS
from .spelling import compact, plain
from .vocabulary import COMMON, NEUTRAL, NUMBER, PERFORMANCE, QUALIFIED, RELEASE

DASH = re.compile(r"\s[-\u2010-\u2015]\s")
# In brackets of any script, or between dashes or waves as in "Rain -instrumental-".
NOTE = re.compile(
    r"[(\[{<\u3008\u300a\u3010\u3014]((?:[^(\[{<]|\([^()]*\))*?)[)\]}>\u3009\u300b\u3011\u3015]"
    r"|(?:(?<![a-z\d])[-\u2010-\u2015](?=\S)|[~\u301c])([^-~\u301c]+)[-\u2010-\u2015~\u301c](?!\w)",
    re.IGNORECASE,
)
# The comma in "Ann, Bo & Cy Remix" ends no clause.
CLAUSE_END = re.compile(rf",(?![^;/&]*&[^,;/]*(?i:mix|edit))|[;/]|{DASH.pattern}")
# The film or show, as in 'End Credits (From "Alien")' and 'End Credits - From "Alien"'.
SOURCE = re.compile(
    rf"""(?:[(\[]|{DASH.pattern}|/\ ?)from\b[^"\u201c()\[\]]*
            ["\u201c]([^"\u201d]+)["\u201d][^()\[\]/]*[)\]]?
        |[(\[]from\ ([^()\[\]]+)[)\]]""",
    re.IGNORECASE | re.VERBOSE,
)
TAKE = re.compile(r"\btake(?: \d| one$| two$|$)")
YEAR_OR_GUEST = re.compile(r"(19|20)\d\d$|with \w")
PART = re.compile(r"\b(?:part|pt|no|movement|act)\.? ?(?:\d+|[ivx]+)\b|\b[ivx]+\.", re.IGNORECASE)
# "Symphony No. 5: II. Andante", "Suite - 2. Air" or "Echoes, Part 2".
MOVEMENT = re.compile(
    r"(.{3,200}?)(?:(?::|\s[-\u2013\u2014])\s(?:[IVX]+[.:)]|(?:No\. ?)?\d{1,2}[a-z]?[.:)]\s)"
    r"|[\s,:(\[-]+(?i:(?:part|pt|movement|mvt)\.? ?(?:\d+|[ivx]+)\b))"
)


class Title(NamedTuple):
    song: str
    """What all versions of the song share."""
    stem: str
    """The same without what may name a place or a remixer, as "Leeds" does in "(Leeds, Live)"."""
    is_common: bool
    """Whether many unrelated pieces have this name, as they do "Allegro" and "Track 3"."""
    source: str
    """The film or show that it is from."""
    performance: frozenset[str]
    """The words of notes such as "(Live in Oslo)", but not of "(2011 Remaster)"."""

    def spellings(self) -> set[str]:
        """Two titles that may be of one song share one of these."""
        return {self.song, self.stem} - {""}

    def may_be(self, other: "Title") -> bool:
        """Whether nothing in the titles tells the two songs apart."""
        same_name = self.song in other.spellings() or other.song in self.spellings()
        return same_name and len({self.source, other.source} - {""}) < 2

    def is_surely(self, other: "Title") -> bool:
        """Whether one artist's tracks of these titles are versions of one song."""
        same_source = bool(self.source and other.source)
        one_is_a_version = bool(self.performance) != bool(other.performance)
        is_common = self.is_common or other.is_common
        return self.may_be(other) and (not is_common or same_source or one_is_a_version)

    def is_same_performance(self, other: "Title") -> bool:
        fewer, more = sorted((self.performance, other.performance), key=len)
        return fewer <= more if fewer else not more


@lru_cache(maxsize=4096)
def parse_title(title: str) -> Title:
    title = unicodedata.normalize("NFKC", title)
    source = found[1] or found[2] if (found := SOURCE.search(title)) else ""
    versions: list[str] = []

    def without_version(text: str, *, stem: bool = False) -> str:
        kept, clauses = _clauses(text)
        versions.extend(clauses)
        return f" {' '.join(PART.findall(text)) if stem and clauses else kept} "

    def name_in(bare: str, *, stem: bool) -> str:
        rest = NOTE.sub(lambda note: without_version(note[1] or note[2] or "", stem=stem), bare)
        name, *notes = DASH.split(rest, maxsplit=1)
        return " ".join([GUESTS.sub("", name), *map(without_version, notes)])

    name = name_in(bare := SOURCE.sub(" - ", title), stem=False)
    if not name.strip():  # The note is all that there is.
        return Title(compact(title), "", True, "", frozenset())
    stem = name_in(bare, stem=True) if versions else name
    words = frozenset(" ".join(filter(_is_a_performance, versions)).split())
    return Title(compact(name), compact(stem), _is_common(plain(name)), compact(source), words)


def work_key(work: str, title: str) -> str:
    """What the movements of one work share, or "" for a track that shows no sign of one."""
    whole = MOVEMENT.match(work) or MOVEMENT.match(title)
    return plain(whole[1] if whole else work)


def _clauses(note: str) -> tuple[str, list[str]]:
    """Part "Spring, Live" into the text that names the piece, and the clauses on its version."""
    kept, versions = [], list[str]()
    for clause in CLAUSE_END.split(note):
        words = plain(clause)
        # Places and dates follow on, as in "Live at the Roxy, London" and "Live, May 1977".
        follows = versions and (" " in versions[0] or re.search(r"\d{4}", note))
        is_version = _is_a_performance(words) or RELEASE.occur_in(words)
        if follows or is_version or YEAR_OR_GUEST.match(words):
            versions.append(words)
            kept += PART.findall(clause)
        else:
            kept.append(clause)
    return " ".join(kept), versions


def _is_a_performance(clause: str) -> bool:
    """As "Live" and "Club Mix" are, and "Album Version" is not."""
    qualifiers = {w for w in clause.split() if w[0].isalpha()} - RELEASE.words - NEUTRAL.words
    is_qualified = QUALIFIED.occur_in(clause) and qualifiers
    return bool(PERFORMANCE.occur_in(clause) or TAKE.search(clause) or is_qualified)


def _is_common(name: str) -> bool:
    if len(name) > 2 and name.isdigit() and name[0] != "0":  # Such as "1979".
        return False
    if name.rstrip("0123456789 ") in COMMON.words:
        return True
    words = re.findall(r"\d+|[^\d\s]+", name)
    # A ripper's word for "track", in whatever language, is followed by a padded number.
    is_numbered = len(words) == 2 and re.fullmatch(r"0\d", words[1])
    return bool(is_numbered) or all(w in COMMON.words or NUMBER.fullmatch(w) for w in words)
