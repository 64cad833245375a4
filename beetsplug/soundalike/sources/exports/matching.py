"""Turn what a history says into lists and plays of the library's tracks."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ...playlists import Entry, Song
from ...playlists.matching import Matcher
from ...store.plays import Plays
from ...track import Track
from .. import PLAYLIST_WEIGHT, Reading
from . import Listen
from .collecting import Export
from .runs import run_weight, runs

ENTRIES_AT_ONCE = 5000


def reading_of(title: str, export: Export, matcher: Matcher) -> Reading:
    listened = cache(matcher.lookup.listened)
    members = [member for playlist in export.playlists for member in playlist.members]
    # A player's track counts once here, though it is both tallied and in playlists.
    entries = dict.fromkeys([*export.tallies, *(m for m in members if isinstance(m, Entry))])
    songs = [member for member in members if isinstance(member, Song)]
    located = _located(list(entries), matcher)

    def heard(one: Listen) -> Track | None:
        return listened(one.artist, one.title, one.album, one.recording_id)

    def id_of(member: Song | Entry) -> int | None:
        if isinstance(member, Entry):
            return located.get(member)
        track = listened(member.artist, member.title, member.album, "")
        return track.id if track else None

    listens = [one for one in export.listens if not one.is_skip]
    matched_runs = (list(filter(None, map(heard, run))) for run in runs(listens))
    lists = [([track.id for track in run], run_weight(run)) for run in matched_runs]
    lists += [
        (list(filter(None, map(id_of, p.members))), PLAYLIST_WEIGHT) for p in export.playlists
    ]

    unmatched = [f"{one.artist} - {one.title}" for one in listens[::-1] if not heard(one)]
    unmatched += [song.label for song in songs if not id_of(song)]
    unmatched += [entry.label or entry.location for entry in entries if not id_of(entry)]

    plays = _summed(
        ((track.id, _as_plays(one)) for one in export.listens if (track := heard(one))),
        ((located[entry], tally) for entry, tally in export.tallies.items() if entry in located),
    )
    count = len(listens) + len(songs) + len(entries) + len(export.faults)
    return Reading(title, count, lists, export.faults + unmatched, plays=plays)


def _located(entries: list[Entry], matcher: Matcher) -> dict[Entry, int]:
    """A rating is for one recording, so these are matched as strictly as a playlist file's."""
    located = {}
    for start in range(0, len(entries), ENTRIES_AT_ONCE):
        some = entries[start : start + ENTRIES_AT_ONCE]
        found = zip(some, matcher.match(None, some), strict=True)
        located.update({entry: track.id for entry, track in found if track})
    return located


def _as_plays(listen: Listen) -> Plays:
    return Plays(skips=1) if listen.is_skip else Plays(plays=1, last_played=listen.time)


def _summed(*groups: Iterable[tuple[int, Plays]]) -> dict[int, Plays]:
    sums: dict[int, Plays] = defaultdict(Plays)
    for group in groups:
        for item_id, more in group:
            plays, skips, last_played, rating = sums[item_id]
            sums[item_id] = Plays(
                plays + more.plays,
                skips + more.skips,
                max(last_played, more.last_played),
                max(rating or 0, more.rating or 0) or None,
            )
    return sums
