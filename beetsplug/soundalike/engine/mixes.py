"""Draw mixes from the library as it is now: one by a recipe, or all of the day's."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..audio import traits
from ..errors import SoundalikeError
from ..limits import MOST_FILTERED
from ..recommend import company, flow
from ..recommend.listening import Listening
from ..recommend.mixes import Mixer, name_of
from ..recommend.rules import Rules
from ..settings import Recipe
from ..store import files, queries
from ..store.database import Database
from ..track import Track
from .held import Held
from .snapshot import Snapshot, take
from .tracklists import Tracklist
from .verifying import Verifier

USUAL_TRACKS = 25
TRACK_MINUTES = 3
CHOICE = 2  # A shared mix is drawn from at least this many times its tracks.
SHORTEST_MIX = 5
FAVOURITE = 0.5  # Two plays, or four stars and a play.
FORGOTTEN_SECONDS = 60 * 86_400

Named = tuple[str, list[Track]]


class Mix(NamedTuple):
    name: str
    tracks: Tracklist


class Stock:
    """What mixes are drawn from: a snapshot, less the items that are barred."""

    def __init__(self, snapshot: Snapshot, barred: set[int], seed: int) -> None:
        self.snapshot, self._barred, self._seed = snapshot, barred, seed

    def rows(self, candidates: set[int] | None = None) -> Ints:
        rows, barred = self.snapshot.rows, self._barred | self.snapshot.unwanted(candidates)
        return (
            rows.of_other_items(barred)
            if candidates is None
            else rows.of_items(candidates - barred)
        )

    def mixer(
        self, candidates: set[int] | None = None, listening: Listening | None = None
    ) -> Mixer:
        snapshot, barred = self.snapshot, self._barred | self.snapshot.unwanted(candidates)

        def tracks_at(rows: Ints) -> list[Track]:
            found = (track for track in snapshot.rows.tracks_at(rows) if track.id not in barred)
            allowed = [track for track in found if candidates is None or track.id in candidates]
            return files.playable(snapshot.db, allowed)

        return Mixer(snapshot, listening or snapshot.listening, tracks_at, self._seed)

    def shared_mix(
        self, guests: Sequence[Database], candidates: set[int] | None, recipe: Recipe
    ) -> list[Track]:
        """From the tracks that this listener and the guests would all like."""
        everyone = [self.snapshot, *(take(db, earlier=self.snapshot) for db in guests)]
        if any(one.rows is not self.snapshot.rows for one in everyone):
            raise SoundalikeError("the library changed during the query: try again")
        barred = self._barred.union(*(one.unwanted(candidates) for one in everyone))
        stock, rng = Stock(self.snapshot, barred, self._seed), np.random.default_rng(self._seed)
        size = recipe.tracks or ceil((recipe.minutes or 0) / TRACK_MINUTES) or USUAL_TRACKS
        appeals = [company.appeal(one, one.listening, rng) for one in everyone]
        rows = company.common_ground(
            rng.permutation(stock.rows(candidates)), appeals, CHOICE * size
        )
        listening = company.together([one.listening for one in everyone])
        return stock.mix(stock.mixer(candidates, listening), rows, recipe)

    def mix(self, mixer: Mixer, rows: Ints, recipe: Recipe) -> list[Track]:
        rules = Rules(
            count=recipe.tracks or (MOST_FILTERED if recipe.minutes else USUAL_TRACKS),
            seconds=60 * (recipe.minutes or inf),
            variety=self.snapshot.db.settings.variety if recipe.variety is None else recipe.variety,
            shuffle_seed=self._seed,
        )
        tracks, sound = mixer.mix(rows, rules, recipe.familiar), self.snapshot.model["sound"]
        if recipe.shape:
            order = flow.in_shape(sound, tracks, recipe.shape, dj=recipe.order == "dj")
        elif recipe.order != "score":
            order = flow.in_flow(sound, tracks, dj=recipe.order == "dj")
        else:
            return tracks
        return [tracks[place] for place in order]

    def named(self, tracks: list[Track]) -> Named:
        strengths = self.snapshot.recordings.traits([track.row for track in tracks])
        return name_of(tracks, traits.in_common(strengths)), tracks


def one(
    db: Database,
    snapshots: Held[Snapshot],
    candidates: set[int] | None,
    recipe: Recipe,
    seed: int,
    *,
    guests: Sequence[Database],
) -> Mix:
    def draw(stock: Stock) -> Iterator[Named]:
        if guests:
            tracks = stock.shared_mix(guests, candidates, recipe)
        else:
            tracks = stock.mix(stock.mixer(candidates), stock.rows(candidates), recipe)
        if tracks:
            yield stock.named(tracks)

    for mix in _confirmed(db, snapshots, seed, draw):
        return mix
    raise SoundalikeError(
        "no track is left for a mix: each is not analysed, excluded, rated lowest, "
        "speech, too short or too long"
    )


def daily(
    db: Database, snapshots: Held[Snapshot], count: int, size: int, seed: int, *, numbered: bool
) -> list[Mix]:
    """Those from the corners of the listener's taste, then those that have a name of their own."""

    def draw(stock: Stock) -> Iterator[Named]:
        mixer, rows = stock.mixer(), stock.rows()
        # In a small library the last mix would otherwise be made of leftovers.
        most = min(size, max(len(rows) // (2 * count), SHORTEST_MIX))
        for number in range(1, count + 1):
            if len(tracks := stock.mix(mixer, rows, Recipe(tracks=most))) < min(SHORTEST_MIX, most):
                break
            yield (f"Mix {number}", tracks) if numbered else stock.named(tracks)
        yield from _by_listening(stock, size)
        yield from _by_recipes(stock)

    if drawn := _confirmed(db, snapshots, seed, draw):
        return drawn
    raise SoundalikeError("too few tracks for a mix: analyse more music")


def _by_listening(stock: Stock, size: int) -> Iterator[Named]:
    listening, rows = stock.snapshot.listening, stock.rows()
    if not ((has_dates := np.isfinite(listening.idle_seconds).any()) or listening.plays.any()):
        return  # With no record of plays, nothing is known to be forgotten or unplayed.
    forgotten = (
        has_dates & (listening.liking() >= FAVOURITE) & (listening.idle_seconds > FORGOTTEN_SECONDS)
    )
    for name, some in ("Forgotten favourites", forgotten), ("Never played", listening.is_unheard()):
        tracks = stock.mix(stock.mixer(), rows[some[rows]], Recipe(tracks=size))
        if len(tracks) >= min(SHORTEST_MIX, size):
            yield name, tracks


def _by_recipes(stock: Stock) -> Iterator[Named]:
    """A recipe that matches nothing today must not stop the others."""
    db = stock.snapshot.db
    for name, recipe in db.settings.mixes.items():
        try:
            ids = set(queries.find(db, queries.split_query(recipe.query))) if recipe.query else None
        except SoundalikeError as error:
            raise SoundalikeError(f"soundalike.mixes.{name}: {error}") from error
        if tracks := stock.mix(stock.mixer(ids), stock.rows(ids), recipe):
            yield name, tracks


def _confirmed(
    db: Database, snapshots: Held[Snapshot], seed: int, draw: Callable[[Stock], Iterator[Named]]
) -> list[Mix]:
    verifier = Verifier(db, snapshots)
    if files.all_seem_missing(db):
        raise SoundalikeError("the music's files are missing: mount their drive, and try again")
    while True:
        drawn = list(draw(Stock(verifier.snapshot, verifier.barred, seed)))
        if verifier.confirm([track for _, tracks in drawn for track in tracks]):
            return [Mix(name, Tracklist.of(db, _ids(mix), suggested=True)) for name, mix in drawn]


def _ids(tracks: Sequence[Track]) -> list[int]:
    return [track.id for track in tracks]
