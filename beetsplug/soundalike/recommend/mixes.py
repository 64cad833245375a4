"""A few mixes from different corners of a library."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..audio import traits
from ..model import Model
from ..track import Track
from . import signals
from .combine import EVERY_ROW
from .flow import in_flow
from .rules import Kinds, Rules
from .selection import choose

CENTRES_TRIED = 50  # Much of a library may be audiobooks, around which no mix is built.
CORE_TRACKS = 5
SHORTEST_MIX = 5
FAVOUR = 0.3  # Of the gap between the best track and a middling one.
LEANING_OF_THE_DRAW = 1.5
APART = 8
NAMING_SHARE = 0.6


def draw(
    model: Model,
    rows: Ints,
    favour: Floats,
    tracks_at: Callable[[Ints], list[Track]],
    *,
    count: int,
    rules: Rules,
) -> Iterator[list[Track]]:
    """Yield mixes with no song in common. `favour` runs from -1 to 1 for each row of the model."""
    rng, sound = np.random.default_rng(rules.shuffle_seed), model["sound"]
    # In a small library the last mix would otherwise be made of leftovers.
    rules = replace(rules, count=min(rules.count, max(len(rows) // (2 * count), SHORTEST_MIX)))
    heard: list[Track] = []
    nearness = np.zeros(len(sound))
    for _ in range(count):
        if not len(rows := np.setdiff1d(rows, [track.row for track in heard])):
            return
        odds = np.exp(LEANING_OF_THE_DRAW * favour[rows] - APART * nearness[rows])
        centres = rng.choice(
            rows, min(len(rows), CENTRES_TRIED), replace=False, p=odds / odds.sum()
        )
        centre = next((t.row for t in tracks_at(centres) if Kinds([]).suit(t)), centres[0])
        around = signals.sound(model, [centre], EVERY_ROW)[0]
        core = rows[np.argsort(-around[rows], kind="stable")[:CORE_TRACKS]]
        scores = signals.sound(model, core.tolist(), EVERY_ROW).mean(axis=0)
        scores += FAVOUR * (scores.max() - np.median(scores)) * favour
        choices = choose(scores, sound, tracks_at, rows=rows, seeds=[], heard=heard, rules=rules)
        if len(tracks := [choice.track for choice in choices]) < min(SHORTEST_MIX, rules.count):
            return
        heard += tracks
        nearness = np.maximum(nearness, (sound @ sound[core].T).max(axis=1))
        yield [tracks[place] for place in in_flow(sound, tracks)]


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


def ranks(values: Floats) -> Floats:
    """From -1 to 1 whatever the scale, with 0 for NaN."""
    known = np.sort(values[~np.isnan(values)])
    below = np.searchsorted(known, values, "left") + np.searchsorted(known, values, "right")
    return np.where(np.isnan(values), 0, below / max(len(known), 1) - 1)
