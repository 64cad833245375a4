"""Whatever is pressed in two tabs, and whatever goes wrong, playlists hold what a model says."""

import os
import random
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import pytest
from playwright.sync_api import expect

ROUNDS = 12
NAMES = ["Drive", "Study", "Party"]
SONGS = 8


class RefusedError(Exception):
    pass


@dataclass(eq=False)
class Entry:
    song: str
    removed: bool = False
    """It keeps its place, to be restored there."""


@dataclass(eq=False)
class Playlist:
    """Each edit returns the edit that undoes it, or None if it changed nothing."""

    model: "Model"
    name: str
    entries: list = field(default_factory=list)

    def present(self):
        return [entry for entry in self.entries if not entry.removed]

    def songs(self):
        return [entry.song for entry in self.present()]

    def add(self, song):
        if song in self.songs():
            return None
        self.entries.append(entry := Entry(song))
        return partial(self.remove, entry)

    def remove(self, entry):
        if entry.removed:
            return None
        entry.removed = True
        return partial(self.put_back, entry)

    def put_back(self, entry):
        if entry.song in self.songs():
            return None
        entry.removed = False
        return partial(self.remove, entry)

    def move(self, entry, before):
        former = [*self.entries, None][self.entries.index(entry) + 1]
        if before in (entry, former):
            return None
        self.entries.remove(entry)
        self.entries.insert([*self.entries, None].index(before), entry)
        return partial(self.move, entry, former)

    def move_up(self, entry):
        if entry.removed:
            return None
        others = [other for other in self.present() if other is not entry]
        return self.move(entry, [*others, None][max(0, self.present().index(entry) - 1)])

    def rename(self, name):
        if name == self.name:
            return None
        self.model.check_free(name)
        former, self.name = self.name, name
        return partial(self.rename, former)


class Model:
    def __init__(self):
        self.live, self.deleted = [], []

    def free_name(self, name):
        numbered = (f"{name} {n}" if n > 1 else name for n in count(1))
        return next(free for free in numbered if all(free != one.name for one in self.live))

    def check_free(self, name):
        if self.free_name(name) != name:
            raise RefusedError

    def check_live(self, playlist):
        if playlist not in self.live:
            raise RefusedError

    def create(self, name):
        self.live.append(Playlist(self, self.free_name(name)))
        return self.live[-1]

    def delete(self, playlist):
        if playlist in self.live:
            self.live.remove(playlist)
            self.deleted.append(playlist)

    def restore(self, playlist):
        if playlist in self.deleted:
            playlist.name = self.free_name(playlist.name)
            self.deleted.remove(playlist)
            self.live.append(playlist)


@dataclass
class Screen:
    playlist: Playlist | None = None
    deleted: Playlist | None = None
    undo: list = field(default_factory=list)
    redo: list = field(default_factory=list)


class User:
    """Each `press_` method presses something, and returns what that should do in its turn."""

    def __init__(self, tab, model, rng):
        self.tab, self.model, self.rng = tab, model, rng
        self.screen, self.screens, self.seen = Screen(), {}, []
        for failure in "404", "409", "503", "ERR_FAILED":
            tab.tolerate(failure)
        tab.go("Tracks")
        expect(tab.page.get_by_text("Start with a track you love")).to_be_visible()
        tracks = tab.server.get("tracks", limit=SONGS)["tracks"]
        self.songs = list(map(spoken, tracks))

    def press_any(self):
        self.tab.page.bring_to_front()  # A tab behind draws once a second.
        presses = [self.press_add] * 3 + [self.press_undo] * 2
        presses += [self.press_redo, self.press_rename, self.press_new]
        if self.seen:
            presses += [self.press_remove, self.press_remove, self.press_move]
        if self.screen.playlist:
            presses += [self.press_delete]
        if self.model.live:
            presses += [self.press_open] * 3
        if self.model.deleted:
            presses += [self.press_restore] * 2
        press = self.rng.choice(presses)
        print(" ", press.__name__)
        return press()

    def press_add(self):
        song = self.rng.choice([s for s in self.songs if all(s != e.song for e in self.seen)])
        self.tab.rows("Tracks").get_by_role("button", name=f"Add: {song}").click()
        return partial(self.edit, self.screen, Playlist.add, song)

    def press_remove(self):
        entry = self.rng.choice(self.seen)
        self.tab.button(f"Remove: {entry.song}").click()
        return partial(self.edit, self.screen, Playlist.remove, entry)

    def press_move(self):
        entry = self.rng.choice(self.seen)
        self.tab.button(f"Remove: {entry.song}").press("Alt+ArrowUp")
        return partial(self.edit, self.screen, Playlist.move_up, entry)

    def press_rename(self):
        name = self.rng.choice(NAMES)
        self.tab.name.clear()
        self.tab.name.fill(name)
        self.tab.name.blur()
        return partial(self.rename, self.screen, name)

    def press_undo(self):
        self.tab.press("Control+z")
        return partial(self.undo, self.screen)

    def press_redo(self):
        self.tab.press("Control+Shift+z")
        return partial(self.retrace, self.screen, self.screen.redo, self.screen.undo)

    def press_new(self):
        self.tab.choose("New playlist")
        return partial(setattr, self, "screen", Screen())

    def press_open(self):
        playlist = self.rng.choice(self.model.live)
        self.tab.open(playlist.name)
        return partial(self.open, playlist)

    def press_delete(self):
        self.tab.choose("Delete playlist")
        return partial(self.delete, self.screen)

    def press_restore(self):
        self.tab.choose("Restore a deleted one")
        self.tab.rows("Playlists").first.click()
        return partial(self.restore, self.model.deleted[-1])

    def create(self, screen, name):
        screen.playlist, screen.deleted = self.model.create(name), None
        self.screens[screen.playlist] = screen

    def edit(self, screen, edit, argument):
        if not screen.playlist:
            self.create(screen, "New playlist")
        self.model.check_live(screen.playlist)
        if undo := edit(screen.playlist, argument):
            screen.undo.append(undo)
            screen.redo.clear()

    def rename(self, screen, name):
        if screen.playlist:
            return self.edit(screen, Playlist.rename, name)
        self.model.check_free(name)
        return self.create(screen, name)

    def undo(self, screen):
        if screen.deleted:
            return self.restore(screen.deleted)
        return self.retrace(screen, screen.undo, screen.redo)

    def retrace(self, screen, source, target):
        if source:
            step = source.pop()
            self.model.check_live(screen.playlist)
            target += filter(None, [step()])

    def open(self, playlist):
        self.model.check_live(playlist)
        self.screen = self.screens.setdefault(playlist, Screen(playlist))
        self.screen.deleted = None

    def delete(self, screen):
        self.model.delete(screen.playlist)
        screen.deleted = screen.playlist
        if screen is self.screen:
            self.screen = Screen(deleted=screen.playlist)

    def restore(self, playlist):
        self.model.restore(playlist)
        self.open(playlist)

    def finish(self, *effects):
        self.tab.settle()
        for effect in effects:
            with suppress(RefusedError):
                effect()

    def check(self):
        """The tab comes to show what the other has done, too."""
        if self.screen.playlist in self.model.deleted:
            self.delete(self.screen)
        elif self.screen.deleted in self.model.live:
            self.open(self.screen.deleted)
        playlist = self.screen.playlist or Playlist(self.model, "")
        self.seen = playlist.present()
        self.tab.look_again()
        expect(self.tab.name).to_have_value(playlist.name)
        rows = [re.compile(".*".join(song.split(" by "))) for song in playlist.songs()]
        expect(self.tab.rows("Entries")).to_have_text(rows)


def spoken(track):
    return f"{track['title']} by {track['artist']}"


def calm(user, other, beets):
    user.finish(user.press_any())


def lost_answers(user, other, beets):
    with user.tab.losing_answers():
        effect = user.press_any()
    user.finish(effect)


def while_held_up(user):
    """The first has to wait, so the screen stays as it is for all."""
    user.tab.page.bring_to_front()
    return [user.press_add(), *(user.press_any() for _ in range(3))]


def lock(user, other, beets):
    with beets.locked():
        effects = while_held_up(user)
    user.finish(*effects)


def outage(user, other, beets):
    def fail(route):
        # The dialog's two lists get through, as if it had been opened just before.
        listing = route.request.method == "GET" and route.request.url.endswith(("lists", "files"))
        return route.continue_() if listing else route.abort()

    with user.tab.page.route("**/api/**", fail):
        effects = while_held_up(user)
        calm(other, user, beets)
        other.check()
    user.finish(*effects)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SOUNDALIKE_PAGE_SEQUENCES", 1))))
def test_any_sequence_of_presses_and_troubles(tab, beets, seed):
    rng, model = random.Random(seed), Model()
    users = [User(one, model, rng) for one in (tab, tab.another())]
    for _ in range(ROUNDS):
        trouble = rng.choice([calm, lost_answers, lock, outage])
        user, other = rng.sample(users, 2)
        print(f"Tab {users.index(user) + 1}, {trouble.__name__}")
        trouble(user, other, beets)

        listed = tab.server.get("playlists")["playlists"]
        stored = [tab.server.get(f"playlists/{one['id']}") for one in listed]
        assert {p["name"]: [spoken(e["track"]) for e in p["entries"]] for p in stored} == {
            playlist.name: playlist.songs() for playlist in model.live
        }
        user.check()
        other.check()
