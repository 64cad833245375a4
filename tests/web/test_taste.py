"""The page's taste view."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.audio import song
from support.browser import Tab, serious_findings


@pytest.fixture(scope="module")
def shared_beets(shared_beets):
    """With an empty folder of playlists."""
    (shared_beets.home / "lists").mkdir()
    shared_beets.configure(playlists="lists")
    return shared_beets


def test_taste_follows_the_playlist_folder(open_tab, shared_beets):
    tab = open_tab()
    tab.go("Taste")
    expect(tab.page.locator("#sources-note")).to_contain_text("Nothing yet")
    paths = shared_beets.sql("SELECT path FROM items WHERE title = 'Noon'")
    file = shared_beets.home / "lists" / "midday.m3u"
    file.write_bytes(b"\n".join(path for (path,) in paths))
    expect(tab.rows("Sources")).to_contain_text(["midday"])
    file.unlink()
    tab.go("Library")
    tab.go("Taste")
    expect(tab.page.locator("#sources-note")).to_contain_text("Nothing yet")


def test_taste_forgets_a_test_that_a_restart_ended(chromium, beets):
    with chromium.new_context() as context:
        with beets.serving() as server:
            tab = Tab(context, server, [])
            tab.go("Taste")
            tab.button("Run the test").click()
            expect(tab.page.locator("#evaluation")).to_contain_text("Testing")
        expect(tab.page.locator("#banner")).to_contain_text("cannot be reached")
        with beets.serving("--port", urlsplit(server.url).port):
            expect(tab.page.locator("#evaluation")).to_be_empty()
            expect(tab.button("Run the test")).to_be_enabled()


def test_taste_shows_sources_failures_and_the_evaluation(visit, beets):
    # Albums of three tracks are too short for the slowest experiment.
    beets.run("remove", "-f", "title:Night")
    beets.add("broken.flac", song("Low Passes"))
    (beets.music / "broken.flac").write_bytes(b"not audio")
    beets.analyze()
    tab = visit(beets)
    tab.button("Add album").first.click()
    tab.go("Taste")
    expect(tab.page.get_by_role("table", name="What you listen for")).to_contain_text("Timbre")
    expect(tab.rows("Sources")).to_contain_text(["3 tracks"])
    expect(tab.rows("Skipped or missing files")).to_contain_text(["broken.flac"])
    tab.button("Run the test").click()
    genres = tab.page.get_by_role("table", name="Genres")
    expect(genres.get_by_role("row", name="chance")).to_contain_text(re.compile(r"\d+% ± \d+"))
    assert serious_findings(tab) == []
