"""A follower of a real MPD that takes one step at a time, and a user at that MPD."""

from contextlib import closing, contextmanager

from beets import config
from beets.library import Library

from beetsplug.soundalike.api import Soundalike
from beetsplug.soundalike.mpd.address import Address
from beetsplug.soundalike.mpd.connection import Connection
from beetsplug.soundalike.mpd.follower import Follower
from beetsplug.soundalike.settings import Settings

from support import mpd
from support.waiting import wait_for


class Room:
    def __init__(self, beets, soundalike):
        self.beets, self.soundalike, self.port = beets, soundalike, mpd.free_port()
        self.told, self.queued = [], []
        self.follower = Follower(
            soundalike,
            Connection(Address("127.0.0.1", self.port)),
            ahead=3,
            tell=self.told.append,
            announce=self.queued.append,
        )
        self.step = self.follower.step

    @contextmanager
    def mpd(self, music=None, *, stickers=True, settings=""):
        home = self.beets.home
        settings += f'\nstate_file "{home}/mpd.state"'
        settings += f'\nsticker_file "{home}/stickers"' * stickers
        music = music or self.beets.music
        with mpd.running(home, music, home, port=self.port, settings=settings) as self.send:
            yield

    def add(self, *uris):
        for uri in uris:
            self.send(f'add "{uri}"')

    def play(self, *uris):
        self.add(*uris)
        self.send("play")
        self.step()

    def queue(self):
        return self.send("playlistinfo", "file")

    def current(self):
        return self.send("currentsong", "file")[0]

    def skip(self):
        self.send("next")
        self.step()

    def hear_most(self):
        seconds = 0.6 * float(self.send("status", "duration")[0])
        self.send(f"seekcur {seconds}")
        wait_for(lambda: float(self.send("status", "elapsed")[0]) > seconds - 1)
        self.step()

    def hear(self):
        self.hear_most()
        self.skip()

    def recorded(self):
        """The plays and the skips."""
        totals = "SELECT total(plays), total(skips) FROM soundalike_plays WHERE source = ?"
        return self.beets.sql(totals, b"mpd:listens")[0]


@contextmanager
def room_of(beets, **settings):
    config.clear()
    config.read(user=False)
    lib = Library(beets.home / "library.db", str(beets.music))
    lib.timeout = 0.05
    lib._close()  # Its next connection waits that long for a lock.
    soundalike = Soundalike(lib, settings=Settings.read()._replace(musicnn=False, **settings))
    room = Room(beets, soundalike)
    try:
        with closing(room.follower):
            yield room
    finally:
        lib._close()
