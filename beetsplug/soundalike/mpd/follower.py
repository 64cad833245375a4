"""Look at MPD again and again: top up its queue, and keep what it says of the listening."""

import time
from collections.abc import Callable
from math import inf

from ..api import Soundalike
from ..errors import NotFoundError, SoundalikeError, using_library
from ..phrases import counted, one_line, shown
from ..track import Track
from . import stickers
from .connection import Connection, MpdError
from .listens import Listen, Listens
from .pairing import Pairing
from .radio import Radio
from .state import Player, Song

# MPD's `idle` does not say how far a song had got, and cannot tell a quiet server from a dead one.
LOOK_SECONDS = 0.5
RETRY_SECONDS = 3
STICKER_SECONDS = 60


class Follower:
    def __init__(
        self,
        soundalike: Soundalike,
        connection: Connection,
        *,
        ahead: int,
        tell: Callable[[str], None],
        announce: Callable[[Track], None],
    ) -> None:
        """`tell` is given each problem once, and `announce` each track that is queued."""
        self._soundalike, self._mpd, self._ahead = soundalike, connection, ahead
        self._tell, self._announce = tell, announce
        self._radio, self._listens = Radio(soundalike), Listens()
        self._player = Player()
        self._unrecorded: list[Listen] = []
        self._database_version: tuple[str, ...] = ()
        self._songs: list[Song] = []
        self._tracks: list[Track] = []
        self._pairing: Pairing | None = None
        self._stickers_due = -inf
        self._problems: dict[Callable[[], None], str] = {}
        self._retry_at: dict[Callable[[], None], float] = {}
        self._mpd_problem = ""

    def run(self) -> None:
        """Only the first look may fail, as a wrong address would not come right by waiting."""
        self._look()
        while True:
            self.step()
            time.sleep(RETRY_SECONDS if self._mpd_problem else LOOK_SECONDS)

    def step(self) -> None:
        try:
            self._look()
            for job in self._pair_at_first, self._read_stickers, self._record, self._top_up:
                self._attempt(job)
        except MpdError as error:
            if not self._mpd_problem:
                self._tell(f"{error}. Trying again until it works.")
            self._mpd_problem = str(error)
        else:
            if self._mpd_problem:
                self._tell("MPD answers again.")
            self._mpd_problem = ""

    def close(self) -> None:
        self._mpd.close()
        try:
            self._record()
        except SoundalikeError as error:
            self._tell(f"{counted(len(self._unrecorded), 'listen')} went unrecorded: {error}")

    def _attempt(self, job: Callable[[], None]) -> None:
        """A job that fails, as on a locked library, rests a while and holds up no other."""
        if time.monotonic() < self._retry_at.get(job, -inf):
            return
        try:
            with using_library():
                job()
        except MpdError:
            raise
        except SoundalikeError as error:
            if str(error) not in self._problems.values():
                self._tell(f"Waiting, because {error}.")
            self._problems[job], self._retry_at[job] = str(error), time.monotonic() + RETRY_SECONDS
        else:
            self._problems.pop(job, None)

    def _look(self) -> Player:
        if not self._mpd.is_open:
            self._listens.note_gap()
            self._mpd.open()
        self._player = self._mpd.player()
        for listen in self._listens.since_last_look(self._player):
            self._unrecorded.append(listen)
            if listen.event == "skipped":
                self._radio.note_skip(listen.uri)
        if self._pairing:
            self._radio.observe(self._player, self._pairing)
        return self._player

    def _pair_at_first(self) -> None:
        if not self._pairing:
            self._paired()

    def _paired(self) -> Pairing:
        """Either side may have changed, and beets gives a removed track's id to the next one."""
        if (
            self._mpd.is_open
            and (version := self._mpd.database_version()) != self._database_version
        ):
            self._songs, self._database_version, self._tracks = self._mpd.songs(), version, []
        tracks = self._soundalike.locations()
        if not self._pairing or not tracks or tracks != self._tracks:
            earlier, self._pairing = self._pairing, Pairing(self._songs, tracks)
            self._tracks = tracks
            if not earlier:
                self._tell(self._summary(self._pairing))
                self._radio.observe(self._player, self._pairing)
        return self._pairing

    def _summary(self, pairing: Pairing) -> str:
        return one_line(
            f"MPD at {self._mpd.address} has {len(pairing.uris):,} of the library's "
            f"{counted(len(self._tracks), 'track')}, in {shown(pairing.root.in_beets)}. "
            "Ctrl-C stops this."
        )

    def _read_stickers(self) -> None:
        """While nothing plays, the library's disk may sleep."""
        is_first, now = self._stickers_due == -inf, time.monotonic()
        if not is_first and (self._player.state != "play" or now < self._stickers_due):
            return
        pairing = self._paired()
        self._stickers_due = now + STICKER_SECONDS  # Even if it fails, as the queue matters more.
        if (values := self._mpd.stickers(stickers.NAMES)) is not None:
            found = stickers.plays_in(values)
            self._soundalike.keep_stickers(
                {pairing.tracks[uri].id: found[uri] for uri in found if uri in pairing.tracks}
            )
        elif is_first:
            self._tell("MPD offers no stickers, so no ratings are read from it.")

    def _top_up(self) -> None:
        for _ in range(self._ahead):
            if not self._is_short(before := self._player):
                return
            pairing = self._paired()
            track = self._radio.pick(before, pairing)
            # Choosing takes a moment, in which the user may have cleared or changed the queue.
            now = self._look()
            if now.queue == before.queue and self._is_short(now) and self._paired() is pairing:
                self._radio.note_pick(uri := pairing.uris[track.id])
                if self._mpd.append(uri):
                    self._announce(track)
                else:
                    self._radio.pass_over(uri)
                self._look()

    def _is_short(self, player: Player) -> bool:
        return player.wants_more and self._radio.waiting(player) < self._ahead

    def _record(self) -> None:
        while self._unrecorded and self._pairing:
            track = self._paired().tracks.get(self._unrecorded[0].uri)
            listen = self._unrecorded.pop(0)  # First, so that Ctrl-C cannot make it count twice.
            try:
                if track:
                    self._soundalike.record_on_mpd(track.id, listen.event)
            except NotFoundError:
                pass
            except SoundalikeError:
                self._unrecorded.insert(0, listen)
                raise
