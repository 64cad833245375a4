"""Which artists a credit such as "Ann Lee & Bo Day feat. Cy" names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from .spelling import compact

# The look-aheads spare names such as "50 Ft. Tall" and "Small Feat & Friends".
FEATURING = r"(?<!\d)[ (\[]+(?:(?:feat|ft)\. *|(?:feat|ft|featuring) +(?![&+]|and |feat))"
GUESTS = re.compile(f"{FEATURING}.*", re.IGNORECASE | re.DOTALL)
# These always stand between two acts.
JOIN = re.compile(rf"{FEATURING}| *[;\0] *| (?:(?-i:x)|\u00d7|/|vs\.?) ", re.IGNORECASE)
# These also stand within one name, as in "Simon & Garfunkel" and "AC/DC".
LOOSE_JOIN = re.compile(
    r",? (?:and|with|und|et|y) | *(?:, *&|[,&+/\u3001\uff06\u00d7]) *", re.IGNORECASE
)
# "His Orchestra" and "the Sparks" belong to the name before them.
BACKING = re.compile(r"(?:the|his|her|los|die|les|jr|sr)\b", re.IGNORECASE)
ARTICLE = re.compile(r"^\s*the\s+(?=\S)|,\s*the\s*$", re.IGNORECASE)
PLACEHOLDERS = {
    compact(name)
    for name in (
        *("unknown", "unknown artist", "unknown album", "no artist", "various", "various artists"),
        *("va", "unbekannter Interpret", "artiste inconnu", "artista desconocido"),
    )
}


@lru_cache(maxsize=4096)
def spelling_key(name: str) -> str:
    """What the spellings of one name share."""
    return compact(ARTICLE.sub("", name))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The main artist or the album that `name` stands for, or "" if it names none."""
    key = spelling_key(GUESTS.sub("", name))
    return "" if key in PLACEHOLDERS else key


class Roster:
    """Tells a collaboration from a band with "&" in its name, by a library's other credits."""

    def __init__(self, read_credits: Callable[[], Iterable[str]] = tuple) -> None:
        """The credits are read only once one is in doubt."""
        self._read_credits = read_credits
        self._known: dict[tuple[str, tuple[str, ...], str], tuple[str, ...]] = {}

    def artists(
        self, credit: str, listed: tuple[str, ...] = (), album_artist: str = ""
    ) -> tuple[str, ...]:
        """Each artist of a track, in order. `listed` is its tag with a value for each."""
        if (tags := (credit, listed, album_artist)) not in self._known:
            # A list that shares no name with the credit was left behind by a retag.
            if any(name and spelling_key(name) in compact(credit) for name in listed) or not credit:
                names = _acts(listed[0]) if len(listed) == 1 else list(listed)
            else:
                names = [n for act in _acts(credit) for n in self._members(act, album_artist)]
            self._known[tags] = tuple({spelling_key(n): n for n in names if n}.values())
        return self._known[tags]

    def _members(self, act: str, album_artist: str) -> list[str]:
        parts = _parts(act)
        if len(parts) < 2:
            return [act]
        start = act.find(album_artist) if album_artist else -1
        before, after = act[:start], act[start + len(album_artist) :]
        if start >= 0 and _is_set_apart(before, after):
            others = [p for p in _parts(after) if not BACKING.match(p) or self._is_solo(p)]
            return [*_parts(before), album_artist, *others]
        all_alone = act != album_artist and all(map(self._is_solo, parts))
        # One word proves little: "Earth" is no member of "Earth, Wind & Fire".
        recurs = any(" " in part and self._acts_with[part.casefold()] > 1 for part in parts)
        return parts if all_alone or (recurs and not any(map(BACKING.match, parts[1:]))) else [act]

    def _is_solo(self, name: str) -> bool:
        return name.casefold() in self._solo_acts

    @cached_property
    def _solo_acts(self) -> set[str]:
        # As one string, the credits are split without a step of Python for each.
        return set(JOIN.split("\0".join(self._read_credits()).casefold()))

    @cached_property
    def _acts_with(self) -> Counter[str]:
        """In how many different acts each name stands."""
        return Counter(LOOSE_JOIN.sub("\0", "\0".join(self._solo_acts)).split("\0"))


@lru_cache(maxsize=4096)
def aliases(credit: str) -> frozenset[str]:
    """Keys for a credit and its likely members. They are loose, so a title must agree too."""
    acts = _acts(credit)
    parts = [part for act in acts for part in _parts(act)]
    by_comma = [piece for act in acts for piece in act.split(",")]
    # Streaming services join artists by commas alone.
    is_list = len(by_comma) == len(parts) and not any(map(BACKING.match, parts[1:]))
    members = [
        name
        for name in map(str.strip, (*parts, *by_comma))
        if is_list or (" " in name and (credit.startswith(name) or not BACKING.match(name)))
    ]
    keys = {spelling_key(credit), line_up(credit), *map(name_key, [credit, *acts, *members])}
    return frozenset(keys - {""})


def line_up(credit: str) -> str:
    """A key for all the names in a credit, however they are ordered and joined."""
    return "".join(sorted(name_key(part) for act in _acts(credit) for part in _parts(act)))


def sort_aliases(sort_name: str) -> set[str]:
    """Keys for "Lee, Ann" in both orders, of which either may be the usual one."""
    family, _, given = sort_name.partition(",")
    return {name_key(sort_name), name_key(f"{given} {family}")} - {""}


def _acts(credit: str) -> list[str]:
    first, *others = JOIN.split(credit)
    # The bracket that opened before "feat." closes after the last guest.
    closed = (act if {"(", "["} & set(act) else act.rstrip(")]") for act in others)
    return list(filter(None, map(str.strip, (first, *closed))))


def _parts(act: str) -> list[str]:
    return list(filter(None, LOOSE_JOIN.split(act)))


def _is_set_apart(before: str, after: str) -> bool:
    """Whether joins, and at least one, part a name from the text on both sides of it."""
    return bool(before or after) and not (
        LOOSE_JOIN.split(before)[-1] or LOOSE_JOIN.split(after)[0]
    )
