"""Suggestions in a Subsonic server's own ids, among the songs that the caller may see."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..errors import NotFoundError, TooFewError
from ..limits import JOURNEY_TRACKS
from ..store.songs import Link
from ..subsonic.client import AT_ONCE, Json
from .live import Live

MOST_SONGS = 500
MOST_TRIED = 2000
MOST_SEEDS = 32
MOST_DETOURS = 8
SONGS_AN_ARTIST = 4

Fetch = Callable[[Sequence[Link]], Sequence[Json | None]]
"""Gives the entry of each song, or None for one that the caller may not see."""


class Match(NamedTuple):
    link: Link
    entry: Json
    similarity: float = 1


class InstantMix:
    def __init__(self, live: Live, fetch: Fetch, user: str = "") -> None:
        self._live, self._fetch = live, fetch
        self._api = live.soundalike.of(live.soundalike.settings.listener_of(user))
        live.note_request(awaited=True)

    def seeds(self, name: str, *fields: str) -> list[Match]:
        """The songs that have this id in the first of these fields of `Link` that any has it in."""
        if found := self._seeds(name, fields):
            return found
        self._live.renew_songs()  # The server may have new songs, or new ids.
        if found := self._seeds(name, fields):
            return found
        raise NotFoundError("no song of the beets library is known by that id")

    def similar(self, seeds: Sequence[Match], count: int) -> list[Match]:
        count, kept = min(count, MOST_SONGS), list[Match]()
        ranked = self._ranked([seed.link.item_id for seed in seeds], count)
        while len(kept) < count and (some := dict(islice(ranked, max(count - len(kept), AT_ONCE)))):
            kept += self._visible(some)
        return kept[:count]

    def artists(self, seeds: Sequence[Match], count: int) -> list[list[Link]]:
        """The closest few songs of each of the closest artists."""
        ids, songs = [seed.link.item_id for seed in seeds], self._api.songs
        found = self._api.similar_artists(ids, min(count, MOST_SONGS), explain=False)
        closest = songs.of_items(one.id for one in found)
        names = (closest[one.id].artist for one in found if one.id in closest)
        by_artist: dict[str, list[Link]] = {n: [] for n in names if n != seeds[0].link.artist}
        if links := {link.item_id: link for link in songs.having("artist", by_artist)}:
            for one in self._api.similar(ids, MOST_TRIED, within=links, variety=0, explain=False):
                by_artist[links[one.id].artist].append(links[one.id])
        return [some[:SONGS_AN_ARTIST] for some in by_artist.values() if some]

    def path(self, start: Match, end: Match, count: int) -> list[Match]:
        """With both ends. Each similarity is to the start."""
        first, last = start.link.item_id, end.link.item_id
        if count < JOURNEY_TRACKS.least or first == last:
            return [start]
        allowed = set(self._api.songs.item_ids())
        for _ in range(MOST_DETOURS):
            steps = self._steps(first, last, min(count, int(JOURNEY_TRACKS.most)), allowed)
            visible = {one.link.item_id: one for one in self._visible(dict.fromkeys(steps, 1))}
            if not (hidden := set(steps) - visible.keys()):
                break
            allowed -= hidden
        after = [*visible.values(), end]
        within = [one.link.item_id for one in after]
        scored = self._api.similar(first, len(within), within=within, variety=0, explain=False)
        matches = {one.id: one.match or 0 for one in scored}
        return [
            start,
            *(one._replace(similarity=matches.get(one.link.item_id, 1)) for one in after),
        ]

    def _steps(self, first: int, last: int, count: int, allowed: set[int]) -> list[int]:
        """Those between the ends. The count is only the most that is wanted."""
        while count > JOURNEY_TRACKS.least:
            with suppress(TooFewError):
                return self._api.ids(self._api.journey(first, last, count, within=allowed))[1:-1]
            count //= 2
        return []

    def _seeds(self, name: str, fields: Sequence[str]) -> list[Match]:
        for field in fields:
            links = self._api.songs.having(field, [name])
            links = links[:: -(-len(links) // MOST_SEEDS) or 1]
            entries = zip(links, self._fetch(links), strict=True)
            if found := [Match(link, entry) for link, entry in entries if entry]:
                return found
        return []

    def _ranked(self, seeds: list[int], count: int) -> Iterator[tuple[int, float]]:
        """Item ids with their matches. Ever more are asked for, as some may be hidden."""
        seen: set[int] = set()
        asked = count + AT_ONCE
        while True:
            found = self._api.similar(seeds, asked, explain=False)
            yield from ((one.id, one.match or 0) for one in found if one.id not in seen)
            if len(found) < asked or asked == MOST_TRIED:
                return
            seen.update(one.id for one in found)
            asked = min(4 * asked, MOST_TRIED)

    def _visible(self, similarities: dict[int, float]) -> list[Match]:
        by_item = self._api.songs.of_items(similarities)
        links = [by_item[i] for i in similarities if i in by_item]
        entries = zip(links, self._fetch(links), strict=True)
        return [Match(link, entry, similarities[link.item_id]) for link, entry in entries if entry]
