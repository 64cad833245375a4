"""Playlists with no seed, which lean to what the listener likes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from ..arrays import Floats, Ints
from ..audio import traits
from ..track import Track
from . import signals
from .collection import Collection, own_members
from .combine import EVERY_ROW
from .listening import Listening
from .methods import Query
from .methods.blend import Blend
from .relevance import LEAST_MATCH, Relevance
from .rules import Kinds, Rules
from .selection import choose, spread_of

CENTRES_TRIED = 50  # Much of a library may be audiobooks, around which no mix is built.
CORE_TRACKS = 4
APART = 8
LISTED_ODDS = 4
JUST_PLAYED_SECONDS = 86_400
NAMING_SHARE = 0.6


class Mixer:
    """Its mixes have no song in common, and come from different corners of the listener's taste."""

    def __init__(
        self,
        collection: Collection,
        listening: Listening,
        tracks_at: Callable[[Ints], list[Track]],
        seed: int | None,
    ) -> None:
        self._collection, self._listening, self._tracks_at = collection, listening, tracks_at
        self._sound, self._liking = collection.model["sound"], listening.liking()
        self._rng = np.random.default_rng(seed)
        self._used: list[Track] = []
        self._nearness = np.zeros(len(self._sound))

    def mix(self, rows: Ints, rules: Rules, familiar: float) -> list[Track]:
        """Choose among `rows`, the best first. `familiar` is the share of liked tracks."""
        rows = rows[~np.isin(rows, [track.row for track in self._used])]
        if not len(rows):
            return []
        around = self._around([self._centre(rows)])
        fits = around.scores - spread_of(around.scores, around.query.seeds) * around.handicaps()
        core = _best(rows, fits, CORE_TRACKS).tolist()
        self._nearness = np.maximum(self._nearness, (self._sound @ self._sound[core].T).max(axis=1))

        relevance, tracks = self._around(core), list[Track]()
        handicaps = relevance.handicaps() + self._listening.handicaps()
        for some, share in self._parts(relevance.matches, familiar):
            count = ceil(share * rules.count) - len(tracks)
            # The limit may be infinite, and no share of that is 0.
            seconds = (share and share * rules.seconds) - sum(track.length for track in tracks)
            if count > 0 and seconds > 0:
                choices = choose(
                    relevance.scores,
                    self._sound,
                    self._tracks_at,
                    rows=rows[some[rows]],
                    seeds=[],
                    heard=[*self._used, *tracks],
                    handicaps=handicaps,
                    rules=replace(rules, count=count, seconds=seconds),
                )
                tracks += [choice.track for choice in choices]
        self._used += tracks
        return sorted(tracks, key=lambda track: -relevance.scores[track.row])

    def _parts(self, matches: Floats, familiar: float) -> list[tuple[np.ndarray, float]]:
        """Which rows fill a mix, in turn, and up to which share of it."""
        unheard, everything = self._listening.is_unheard(), np.ones(len(matches), bool)
        if unheard.all():
            return [(everything, 1)]
        liked = (self._liking > 0) & (self._listening.idle_seconds > JUST_PLAYED_SECONDS)
        # Only one who asks for all of a kind gets those that do not fit the mix.
        least = LEAST_MATCH if 0 < familiar < 1 else 0
        return [
            (unheard & (matches >= least / 2), 1 - familiar),
            (liked & (matches >= least), 1 if familiar else 0),
            (everything, 1),
        ]

    def _centre(self, rows: Ints) -> int:
        interest = np.square(self._liking.clip(0))
        if interest.any() and not interest[rows].any():  # Take those nearest to a liked track.
            anchor = self._rng.choice(len(interest), p=interest / interest.sum())
            nearness = signals.sound(self._collection.model, [anchor], EVERY_ROW)[0]
            rows = _best(rows, nearness, CORE_TRACKS)
        odds = (interest[rows] + 1e-9 * self._by_playlists()[rows]) * np.exp(
            -APART * self._nearness[rows]
        )
        centres = self._rng.choice(
            rows, min(len(rows), CENTRES_TRIED), replace=False, p=odds / odds.sum()
        )
        return next((t.row for t in self._tracks_at(centres) if Kinds([]).suit(t)), int(centres[0]))

    def _by_playlists(self) -> Floats:
        """Where no liking decides, the listener's own playlists get most of the odds."""
        odds, listed = np.ones(len(self._sound)), own_members(self._collection)
        odds[listed] += LISTED_ODDS * len(odds) / max(len(listed), 1)
        return odds

    def _around(self, rows: list[int]) -> Relevance:
        blend, query = Blend(), Query(rows, combine="mean")
        return Relevance(self._collection, blend, query, blend.scores(self._collection, query))


def _best(rows: Ints, scores: Floats, count: int) -> Ints:
    return rows[np.argpartition(-scores[rows], min(count, len(rows)) - 1)[:count]]


def name_of(tracks: Sequence[Track], words: Sequence[str] = ()) -> str:
    """Such as "Mellow 1990s Trip Hop with Portishead and Tricky", given words for their sound."""

    def shared(values: list[str]) -> list[str]:
        commonest = Counter(filter(None, values)).most_common(1)
        return [value for value, count in commonest if count >= NAMING_SHARE * len(values)]

    decade = shared(
        [f"{track.first_year // 10}0s" if track.first_year > 0 else "" for track in tracks]
    )
    kind = " ".join([*decade, *shared([track.genre for track in tracks])])
    kind = next(filter(None, (traits.before(word, kind or "mix") for word in words)), kind)
    artists = Counter(name for track in tracks for name in track.artist_names())
    leading = " and ".join(name for name, _ in artists.most_common(2))
    return " with ".join(filter(None, [kind or "Mix", leading]))
