"""Gather the listening that histories, beets' fields, the page and MPD know of, and add to it."""

import time
from collections.abc import Mapping

import numpy as np

from ..arrays import Floats, Ints, places_in
from ..errors import RUN_ANALYZE, SoundalikeError
from ..recommend.listening import LOWEST, Listening, numbers_in, ratings_in
from ..store import files, plays, tracks
from ..store.database import Database
from ..store.plays import Plays
from ..store.rows import Rows

# The fields that beets' plugins, or their users, keep these in.
PLAYS = "play_count", "lastfm_play_count", "listenbrainz_play_count"
STARS = "starred", "loved", "favorite", "favourite"
NOT_STARRED = {"0", "0.0", "false", "no", "n"}
EVENTS = "played", "skipped", "liked", "unliked"


def gather(db: Database, rows: Rows) -> Listening:
    texts = plays.attributes(db, [*PLAYS, *STARS, "skip_count", "last_played", "rating"])
    ids, *stored = np.array(plays.every(db), float).reshape(-1, 2 + len(Plays._fields)).T
    places, size = places_in(rows.analysis_ids, ids.astype(int)), len(rows.analysis_ids)
    on_mpd, played, skipped, last_played, rated = (values[places >= 0] for values in stored)
    places = places[places >= 0]

    def field(by_item: Mapping[int, float]) -> Floats:
        at = rows.of_each_item(np.fromiter(by_item, int)) if by_item else places[:0]
        return _greatest(at[at >= 0], np.fromiter(by_item.values(), float)[at >= 0], size)

    def counts(*names: str) -> Floats:
        """Several fields mostly count the same plays."""
        greatest: Floats = np.fmax.reduce([field(numbers_in(texts[name])) for name in names])
        return np.nan_to_num(greatest)

    def total(by_fields: Floats, by_source: Floats) -> Floats:
        """`mpdstats`, MPD's stickers and what was heard on MPD may all count one play."""
        once = np.fmax(by_fields, _greatest(places, by_source * on_mpd, size))
        return once + np.bincount(places, by_source * (1 - on_mpd), size)

    starred = {
        i: 1 for name in STARS for i, x in texts[name].items() if x.lower() not in NOT_STARRED
    }
    ratings = field(ratings_in(texts["rating"]) | starred)
    latest = np.fmax(counts("last_played"), _greatest(places, last_played, size))
    return Listening(
        plays=total(counts(*PLAYS), played),
        skips=total(counts("skip_count"), skipped),
        idle_seconds=np.where(latest > 0, (time.time() - latest).clip(0), np.inf),
        ratings=np.fmax(ratings, _greatest(places, rated, size)),
    )


def _greatest(places: Ints, values: Floats, size: int) -> Floats:
    greatest = np.full(size, np.nan)
    np.fmax.at(greatest, places, values)
    return greatest


def rated_lowest(db: Database) -> set[int]:
    ratings = ratings_in(plays.attributes(db, ["rating"])["rating"])
    by_field = {item_id for item_id, rating in ratings.items() if rating <= LOWEST}
    return by_field.union(plays.items_rated_up_to(db, LOWEST))


def record(db: Database, item_id: int, event: str, source: bytes = plays.PAGE) -> None:
    """Take one of `EVENTS`. A like is asked for, so it is kept even if nothing else is."""
    tracks.required(db, [item_id])
    rates, analysis_id = event.endswith("liked"), files.analysis_ids(db, [item_id]).get(item_id)
    if rates and not analysis_id:
        raise SoundalikeError(f"that track is not analysed yet: {RUN_ANALYZE}")
    if analysis_id and (rates or db.settings.record_listens):
        more = {
            "played": Plays(plays=1, last_played=time.time()),
            "skipped": Plays(skips=1),
            "liked": Plays(rating=1),
        }
        plays.add(db, analysis_id, more.get(event, Plays()), rates=rates, source=source)


def keep_stickers(db: Database, by_item: Mapping[int, Plays]) -> None:
    """Replace what MPD's stickers said. Among copies, the rated or most played one counts."""
    analysis_ids = files.analysis_ids(db, by_item)
    in_order = sorted(analysis_ids, key=lambda i: (by_item[i].rating is not None, by_item[i].plays))
    by_analysis = {analysis_ids[i]: by_item[i] for i in in_order}
    if by_analysis != plays.of_source(db, plays.MPD_STICKERS):
        with db.writing() as tx:
            plays.replace(db, tx, plays.MPD_STICKERS, by_analysis)


def forget(db: Database) -> int:
    """Clear what came from the page and from MPD, and return on how many tracks that was."""
    sources = plays.PAGE, plays.MPD_LISTENS, plays.MPD_STICKERS
    with db.writing() as tx:
        count = plays.count(db, *sources)
        for source in sources:
            plays.replace(db, tx, source, {})
    return count
