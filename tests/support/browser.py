"""The page in a real Chromium, and the things that a user does on it."""

import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.programs import find_program

PATIENCE_MS = 30_000
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}


def chromium_path():
    return find_program("chromium", "chromium-browser")


def new_context(chromium, **device):
    context = chromium.new_context(**{"viewport": {"width": 1440, "height": 900}, **device})
    context.set_default_timeout(PATIENCE_MS)
    return context


class Tab:
    def __init__(self, context, server, errors, login=""):
        self.server, self.errors, self.tolerated = server, errors, []
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", self.note_message)
        page.goto(server.url.replace("//", f"//{login}"))
        self.search = page.get_by_role("searchbox", name="Search the library")
        self.name = page.get_by_label("Playlist name")
        self.saving = page.locator("#saved")
        self.notices = page.locator("#toasts")
        self.playing = page.locator("#now .title")

    def note_message(self, message):
        if message.type == "error" and not any(text in message.text for text in self.tolerated):
            self.errors.append(message.text)

    def tolerate(self, failure):
        """Chromium logs each request that fails, even one whose failure is the point."""
        self.tolerated.append(failure)

    def another(self):
        return Tab(self.page.context, self.server, self.errors)

    def button(self, name):
        """The button with this name, or whose name goes on after a colon."""
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}(:|$)"))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def go(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name).click()

    def rows(self, name):
        return self.page.get_by_role("list", name=name, exact=True).get_by_role("listitem")

    def titles(self, name="Entries"):
        return self.rows(name).locator(".title")

    def add_album(self, band="Sine Waves"):
        self.button(f"Add album: A Day of {band}").click()
        expect(self.page.locator("#announcer")).to_contain_text(f"4 tracks of A Day of {band}")

    def choose(self, action):
        self.button("Playlist actions").click()
        self.page.get_by_role("menuitem", name=action).click()

    def open(self, name):
        self.button("Open a playlist").click()
        self.pick(name)

    def pick(self, name):
        """Press a playlist in the dialog, where deleted ones come last."""
        self.page.get_by_label("Find a playlist").fill(name)
        self.rows("Playlists").get_by_text(name, exact=True).first.click()

    def settle(self):
        expect(self.saving).not_to_have_text("Saving…")

    def look_again(self):
        """Return to the tab, which spares the wait for its next poll."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    @contextmanager
    def losing_answers(self):
        """Each change reaches the server, and the first answer to it does not come back."""
        self.tolerate("ERR_FAILED")
        lost = set()

        def deliver(route):
            request = route.request
            if request.method == "GET" or request.url in lost:
                return route.continue_()
            lost.add(request.url)
            route.fetch()
            return route.abort()

        with self.page.route(re.compile("/api/(playlists|files)"), deliver):
            yield
            self.settle()

    def saved(self):
        """The only playlist, as the server has it."""
        (playlist,) = self.server.get("playlists")["playlists"]
        return self.server.get(f"playlists/{playlist['id']}")

    def expect_playing(self, track_id):
        row = self.page.locator("#now [data-track]")
        expect(row).to_have_attribute("data-track", str(track_id))

    def expect_time_past(self, seconds):
        expect(self.page.locator("#elapsed")).to_have_text(
            re.compile("|".join(f"0:{later:02}" for later in range(seconds + 1, seconds + 8)))
        )


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def serious_findings(tab):
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in Axe().run(tab.page).response["violations"]
        if violation["impact"] in {"serious", "critical"}
        for node in violation["nodes"]
    ]
