"""The one way in, for commands, routes, queries and scripts. See docs/reference/python.md."""

from __future__ import annotations

import os
import random
from copy import copy
from dataclasses import replace
from datetime import date
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, BinaryIO, TypedDict

import confuse

from . import limits
from .engine import listening, selections, snapshot, tracklists
from .engine.held import Held
from .engine.index import Index
from .engine.suggestions import Goal, Request, Suggestion, Suggestions, suggest
from .engine.tracklists import Tracklist
from .errors import NotAnalysedError, OptionError, SoundalikeError
from .recommend import outliers
from .recommend.methods import METHODS
from .recommend.rules import Rules
from .settings import Recipe, Settings
from .sources import updating
from .sources.updating import Care
from .store import files, plays, tracks
from .store.plays import MPD_LISTENS
from .store.plays import Plays as Plays
from .store.schema import open_database
from .store.songs import Songs

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from beets.library import Library
    from typing_extensions import Unpack

    from .analysis import Report
    from .engine.analysing import Analyser
    from .engine.atlas import Atlas
    from .engine.browsing import Browser
    from .engine.duplicates import Duplicates
    from .engine.labels import Labeller
    from .engine.mixes import Mix
    from .engine.selections import Selection
    from .engine.snapshot import Snapshot
    from .engine.status import Learned, Status
    from .engine.syncing import Synced
    from .engine.upkeep import Upkeep
    from .evaluation.blind import BlindTest
    from .playlists.saved import Playlist
    from .playlists.saved.editing import SavedPlaylists
    from .playlists.saved.exchange import PlaylistFiles
    from .store.files import File
    from .store.sources import Source
    from .track import Track

__all__ = ["Options", "Soundalike", "SoundalikeError", "Suggestion", "Suggestions", "Tracklist"]

DEFAULT_COUNT = 10
JOURNEY_COUNT = 12
RESIDENT_SECONDS = 120


class Options(TypedDict, total=False):
    """What every call that suggests takes. `Soundalike._request` has the defaults."""

    within: Selection
    unlike: Selection
    heard: Selection
    variety: float | None
    per_artist: int | None
    min_match: float | None
    same_album: bool
    versions: bool
    shuffle: int | None
    method: str
    combine: str | None
    listening: bool
    explain: bool


class Soundalike:
    """Recommendations from a beets library.

    Whatever a user can cause or cure is raised as a `SoundalikeError`. Modules that only some
    calls need are imported by those, as every command pays for what is imported here.
    """

    methods = tuple(METHODS)

    def __init__(
        self,
        lib: Library,
        *,
        notify: Callable[[str], None] = lambda _: None,
        settings: Settings | None = None,
        resident: bool = False,
        listener: str | None = None,
    ) -> None:
        """`notify` is given sentences on the progress of an analysis.

        Each call looks at the library afresh. A `resident` one, as in the server, answers from
        what it holds, and is renewed from outside through `index` and `snapshots`.
        """
        try:
            settings = settings or Settings.read()
        except confuse.ConfigError as error:
            raise SoundalikeError(f"configuration error: {error}") from error
        self.lib = lib
        self.settings = (
            settings if listener is None else settings.of(settings.listener_named(listener))
        )
        self._db = open_database(lib, self.settings)
        self._notify, self._resident = notify, resident
        self.index = Held(self._read_index, RESIDENT_SECONDS if resident else 0)
        self.snapshots = self._held_snapshots()
        self.listeners_at_hand = {self.settings.listener: self}

    def of(self, listener: str) -> Soundalike:
        """The same library for another listener. The two share what they hold in memory."""
        if (name := self.settings.listener_named(listener)) not in self.listeners_at_hand:
            other = copy(self)
            other._db = self._db.of(name)
            other.settings, other.snapshots = other._db.settings, other._held_snapshots()
            self.listeners_at_hand.setdefault(name, other)
        return self.listeners_at_hand[name]

    # Analysing and learning.

    def analyse(
        self,
        tracks: Selection = None,
        *,
        retry: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        path_map: Sequence[tuple[str | Path, str]] = (),
        stop: Event | None = None,
        download: bool = True,
    ) -> Report:
        """Analyse those of these tracks, or of all, that are new or changed. Then update the model.

        Setting `stop` from another thread ends it early, and keeps what is done. Without
        `download`, MusiCNN is used only if its weights are at hand.
        """
        from .analysis import Cluster

        mapped = [(Path(os.path.expanduser(here)).absolute(), there) for here, there in path_map]
        analyser = replace(
            self._analyser(),
            stop=stop or Event(),
            download=download,
            jobs=None if jobs is None else limits.POSITIVE.check("jobs", jobs),
            cluster=Cluster(scheduler, mapped) if scheduler else None,
        )
        return analyser.analyse(None if tracks is None else self.ids(tracks), retry=retry)

    def learn(self) -> Learned:
        """Read every playlist and history again, and fit everything afresh."""
        from .engine.status import learn

        learned = learn(self._db)
        self.snapshots.expire()
        return learned

    def status(self) -> Status:
        """Look at every file, and report what is analysed and what was learned."""
        from .engine.status import status

        return status(self._db)

    def evaluate(
        self, methods: Iterable[str] = METHODS, combine: str | None = None
    ) -> dict[str, Any]:
        """Run the papers' experiments on this library. This stores nothing."""
        from .evaluation.laboratory import evaluate

        methods = [methods] if isinstance(methods, str) else methods
        names = [limits.one_of("method", name, METHODS) for name in methods]
        if combine:
            limits.one_of("combine", combine, METHODS["emd"].combines)
            if not (names := [name for name in names if combine in METHODS[name].combines]):
                raise OptionError("combine", f"{combine} does not apply to these methods")
        return evaluate(self._db, names, combine)

    def duplicates(self, tracks: Selection = None) -> Duplicates:
        """Among these tracks, or all, the groups of files that hold one recording, best first."""
        from .engine.duplicates import find

        return find(self._db, None if tracks is None else self.ids(tracks), self._notify)

    # Suggesting.

    def similar(
        self,
        seeds: Selection,
        n: int | None = None,
        *,
        minutes: float | None = None,
        **options: Unpack[Options],
    ) -> Suggestions:
        """What sounds like these tracks, from other albums unless `same_album`."""
        options.setdefault("same_album", False)
        seconds = None if minutes is None else 60 * limits.MIX_MINUTES.check("minutes", minutes)
        return self._fill(seeds, n, seconds, options)

    def complete(
        self,
        tracks: Selection,
        n: int | None = None,
        *,
        minutes: float | None = None,
        **options: Unpack[Options],
    ) -> Suggestions:
        """What belongs with a set: `n` tracks, or enough to bring the whole to `minutes`."""
        given = self.tracklist(tracks)
        if minutes is None:
            return self._fill(given, n, None, options)
        seconds = given.seconds()
        if (left := 60 * limits.MINUTES.check("minutes", minutes) - seconds) <= 0:
            raise OptionError(
                "minutes", f"counts the set too: give more than {seconds / 60:,.0f} minutes"
            )
        return self._fill(given, n, left, options)

    def similar_albums(
        self, seeds: Selection, n: int = DEFAULT_COUNT, **options: Unpack[Options]
    ) -> Suggestions:
        """The closest track of each of the albums that are most like these tracks."""
        from .engine.goals import Albums

        return self._suggest(self._request(seeds, n, **options), Albums())

    def similar_artists(
        self, seeds: Selection, n: int = DEFAULT_COUNT, **options: Unpack[Options]
    ) -> Suggestions:
        """The same for artists. Each suggestion's `track.artist` is that one artist."""
        from .engine.goals import Artists

        return self._suggest(self._request(seeds, n, **options), Artists())

    def outliers(
        self,
        tracks: Selection,
        n: int | None = None,
        *,
        method: str = "blend",
        combine: str | None = None,
    ) -> Suggestions:
        """The tracks of a set that fit the rest least, worst first."""
        from .engine.goals import Outliers

        given = self.tracklist(tracks)
        outliers.check_size(len(set(given.ids)))
        if combine == "model":
            raise OptionError("combine", "cannot be model for outliers")
        count = outliers.usual_count(len(given)) if n is None else n
        request = self._request(given, count, method=method, combine=combine, explain=False)
        return self._suggest(request._replace(seeds=given.ids), Outliers())

    def journey(
        self,
        start: Selection,
        end: Selection,
        n: int = JOURNEY_COUNT,
        *,
        minutes: float | None = None,
        within: Selection = None,
        heard: Selection = None,
        variety: float | None = None,
    ) -> Suggestions:
        """Exactly `n` tracks, or about `minutes` of them, that move gradually between two."""
        from .engine.goals import Journey

        limits.JOURNEY_TRACKS.check("n", n)
        starts, ends = self.ids(start), self.ids(end)
        seeds = sorted({*starts, *ends})
        request = self._request(
            seeds, n, within=within, heard=heard, variety=variety, explain=False
        )
        seconds = None if minutes is None else 60 * limits.MIX_MINUTES.check("minutes", minutes)
        return self._suggest(request, Journey(starts, ends, seconds))

    def order(self, tracks: Selection, *, after: Selection = None, dj: bool = False) -> Tracklist:
        """Put tracks in an order that plays well, following on from the last of `after`."""
        last = next(reversed(self.ids(after)), None)
        return tracklists.in_flow(self.snapshots, self.tracklist(tracks), last, dj=dj)

    def mix(
        self,
        within: Selection = None,
        n: int | None = None,
        *,
        minutes: float | None = None,
        familiar: float | None = None,
        variety: float | None = None,
        shape: str | None = None,
        order: str = "flow",
        seed: int | None = None,
        also_for: str | Iterable[str] = (),
    ) -> Mix:
        """A playlist with no seed track, from these tracks or all. Only a `seed` repeats one."""
        from .engine.mixes import one

        count = n if n is None else limits.MIX_TRACKS.check("n", n)
        recipe = Recipe(tracks=count, minutes=minutes, variety=variety, shape=shape, order=order)
        recipe = recipe if familiar is None else recipe._replace(familiar=familiar)
        seed = random.getrandbits(32) if seed is None else limits.NOT_NEGATIVE.check("seed", seed)
        candidates = None if within is None else set(self.ids(within))
        names = map(
            self.settings.listener_named, [also_for] if isinstance(also_for, str) else also_for
        )
        guests = [self._db.of(name) for name in sorted(set(names) - {self.settings.listener})]
        return one(self._db, self.snapshots, candidates, recipe.checked(), seed, guests=guests)

    def mixes(
        self, n: int = 5, *, tracks: int = 25, seed: int | None = None, numbered: bool = False
    ) -> list[Mix]:
        """The day's mixes, or those of `seed`: `n` by taste, then those by listening and recipe."""
        from .engine.mixes import daily

        count, size = limits.MIXES.check("n", n), limits.MIX_TRACKS.check("tracks", tracks)
        seed = date.today().toordinal() if seed is None else limits.NOT_NEGATIVE.check("seed", seed)
        return daily(self._db, self.snapshots, count, size, seed, numbered=numbered)

    def write_mixes(self, mixes: Sequence[Mix]) -> list[Path]:
        """Put these in place of the earlier mixes in the playlist folder."""
        from .engine.mix_files import write

        return write(self._db, mixes)

    # Listening.

    def record(self, track: Selection, event: str) -> None:
        """Note that tracks were "played" through, "skipped", "liked" or "unliked"."""
        for item_id in self.ids(track):
            listening.record(self._db, item_id, limits.one_of("event", event, listening.EVENTS))
        self.snapshots.expire()

    def forget(self) -> int:
        """Clear all that `record` has noted, and return on how many tracks that was."""
        count = listening.forget(self._db)
        self.snapshots.expire()
        return count

    # A Subsonic server.

    def sync(self, *, publish: bool = True, mixes: bool = True) -> Synced:
        """Learn from the server. Then `publish` the saved playlists to it, and today's `mixes`."""
        from .engine import syncing

        with syncing.signed_in(self._db) as client:
            pulled = syncing.pull(self._db, client)
            self.snapshots.expire()
            if not (publish and self.settings.subsonic and self.settings.subsonic.publish):
                return syncing.Synced(pulled)
            saved = self.saved
            own = (saved.open(one.id) for one in saved.summaries() if not one.only_opened)
            lists = {one.name: one.ids(one.contents.entries()) for one in own}
            drawn = self.mixes() if mixes else None
            return syncing.Synced(pulled, syncing.publish(self._db, client, lists, drawn))

    # Naming tracks.

    def ids(self, tracks: Selection) -> list[int]:
        return selections.ids_of(self._db, tracks)

    def tracklist(self, tracks: Selection = None, *, as_listed: bool = False) -> Tracklist:
        """A query's tracks come in the order of their ids, or `as_listed` by `beet ls`."""
        if isinstance(tracks, Tracklist):
            return tracks
        if isinstance(tracks, Suggestions):
            return Tracklist.of(self._db, self.ids(tracks), suggested=True)
        return Tracklist.of(self._db, selections.ids_of(self._db, tracks, as_listed=as_listed))

    def playlist(self, playlist: str | Path | BinaryIO) -> Tracklist:
        """Take a file's path, a playlist's name, or an open file."""
        if isinstance(playlist, str | Path):
            return tracklists.named(self._db, self.saved, playlist)
        return tracklists.from_file(self._db, self.index.get().matcher, playlist)

    # The rest serves the commands and the page, and may change in any release.

    @property
    def saved(self) -> SavedPlaylists:
        from .playlists.saved.editing import SavedPlaylists

        return SavedPlaylists(self._db, self.index.get().matcher)

    @property
    def saved_files(self) -> PlaylistFiles:
        from .playlists.saved.exchange import PlaylistFiles

        return PlaylistFiles(self.saved)

    @property
    def browser(self) -> Browser:
        return self.index.get().browser

    @property
    def blind_test(self) -> BlindTest:
        from .evaluation.blind import LENGTH, BlindTest

        def list_of(seed: int, method: str) -> list[int]:
            return self.ids(self.similar(seed, LENGTH, method=method, min_match=0, explain=False))

        return BlindTest(self.snapshots, list_of)

    def liked(self) -> set[int]:
        """The ids of the analyses that were liked on the page."""
        return plays.liked(self._db)

    @property
    def songs(self) -> Songs:
        return Songs(self._db)

    @property
    def upkeep(self) -> Upkeep:
        from .engine.upkeep import Upkeep

        return Upkeep(self._analyser())

    def locations(self) -> list[Track]:
        """Every track, with only its id, path, title, artist and length."""
        return self.index.get().locations

    def record_on_mpd(self, item_id: int, event: str) -> None:
        listening.record(self._db, item_id, event, MPD_LISTENS)
        self.snapshots.expire()

    def keep_stickers(self, by_item: Mapping[int, Plays]) -> None:
        listening.keep_stickers(self._db, by_item)
        self.snapshots.expire()

    def labeller(self, field: str) -> Labeller:
        from .engine.labels import Labeller

        return Labeller(self._db, self.snapshots, field)

    def saved_tracklist(self, playlist: Playlist) -> Tracklist:
        return tracklists.from_saved(self.saved, playlist)

    def album_ids(self, words: Sequence[str]) -> list[int]:
        """The tracks of the albums that a query matches."""
        return selections.ids_on_albums(self._db, words)

    def whole_albums(self, found: Suggestions) -> Tracklist:
        latest = self.snapshots.value or self.snapshots.get()
        return tracklists.of_albums(latest, [one.track.album_id for one in found])

    def analysed_sample(self, ids: list[int]) -> list[int]:
        """Seeds for what is only being looked at, which is no reason to analyse it."""
        return list(files.analysis_ids(self._db, selections.spread(ids)))

    def tracks(self, ids: Iterable[int]) -> list[Track]:
        return tracks.required(self._db, ids)

    def is_empty(self) -> bool:
        return not tracks.count(self._db)

    def album_art(self, track: Track) -> list[str]:
        return tracks.album_art(self._db, track.album_id)

    def caveats(self) -> list[str]:
        """Sentences on what the last answer lacked, or had just learned."""
        return list(self.snapshots.value.caveats()) if self.snapshots.value else []

    def problems(self) -> list[File]:
        return [file for file in files.unsettled(self._db)[0] if file.problem]

    def playlist_files(self) -> list[Source]:
        from .sources.files import Files

        return [source for source in updating.look(self._db).sources if source.kind == Files.name]

    def taste(self) -> Learned:
        from .engine import status

        try:
            return status.learned(self.snapshots.renew())
        except NotAnalysedError:
            return status.report(updating.look(self._db))

    def atlas(self) -> Atlas:
        from .engine.atlas import draw

        return draw(self.snapshots.get(), self.index.get().catalogue)

    def _request(
        self,
        seeds: Selection,
        n: int,
        *,
        within: Selection = None,
        unlike: Selection = None,
        heard: Selection = None,
        variety: float | None = None,
        per_artist: int | None = None,
        min_match: float | None = None,
        same_album: bool = True,
        versions: bool = False,
        shuffle: int | None = None,
        method: str = "blend",
        combine: str | None = None,
        listening: bool = False,
        explain: bool = True,
    ) -> Request:
        """The one place where options are checked and become a request."""
        combines = METHODS[limits.one_of("method", method, METHODS)].combines
        if combine and not combines:
            raise OptionError(
                "combine", f"does not apply to the method {method}, which has no distances"
            )
        if combine and combine not in combines:
            raise OptionError(
                "combine", f"must be one of {', '.join(combines)} for the method {method}"
            )
        rules = Rules(
            count=limits.POSITIVE.check("n", n),
            variety=limits.SHARE.check(
                "variety", self.settings.variety if variety is None else variety
            ),
            per_artist=per_artist and limits.NOT_NEGATIVE.check("per_artist", per_artist),
            min_match=min_match and limits.SHARE.check("min_match", min_match),
            same_album=same_album,
            versions=versions,
            shuffle_seed=shuffle and limits.NOT_NEGATIVE.check("shuffle", shuffle),
        )
        given = self.tracklist(seeds)
        if not given.chosen:
            given.require_tracks()
        # All of a playlist is heard, though only some of it are seeds.
        members = given.ids if given.name else []
        liked = {*members, *given.seeds}
        dismissed = [i for i in given.dismissed if i not in liked]
        return Request(
            given.seeds,
            rules,
            unliked=[*self.ids(unlike), *selections.spread(dismissed, selections.MOST_SEEDS // 2)],
            candidates=None if within is None else set(self.ids(within)),
            method=method,
            combine=combine,
            explain=explain,
            heard=[*self.ids(heard), *members, *dismissed],
            own_sources=given.sources,
            listening=listening,
        )

    def _fill(
        self, seeds: Selection, n: int | None, seconds: float | None, options: Options
    ) -> Suggestions:
        usual = limits.MOST_FILTERED if seconds else DEFAULT_COUNT
        request = self._request(seeds, usual if n is None else n, **options)
        rules = replace(request.rules, seconds=seconds or request.rules.seconds)
        return self._suggest(request._replace(rules=rules), Goal())

    def _suggest(self, request: Request, goal: Goal) -> Suggestions:
        return suggest(self._db, self.snapshots, request, goal)

    def _analyser(self) -> Analyser:
        from .engine.analysing import Analyser

        return Analyser(self._db, self._notify, Event())

    def _read_index(self, earlier: Index | None) -> Index:
        if earlier and earlier.data_version == self._db.data_version():
            return earlier
        index = Index(self._db)
        if self._resident:
            index.preload(earlier)
        return index

    def _held_snapshots(self) -> Held[Snapshot]:
        max_age = RESIDENT_SECONDS if self._resident else 0
        return Held(self._take_snapshot, max_age, lambda held: held.model.is_stored())

    def _take_snapshot(self, earlier: Snapshot | None) -> Snapshot:
        held = [one.snapshots.value for one in [*self.listeners_at_hand.values()]]
        earlier = earlier or next(filter(None, held), None)  # Its model need not be loaded again.
        if not self._resident:
            return snapshot.take(self._db, earlier=earlier, same_tags=False)
        taken = snapshot.take(self._db, Care.QUICK if earlier else Care.EVERY_TRACK, earlier)
        taken.model.load_all()
        _ = taken.taste
        return taken
