"""Hearing music on the page."""

from browser import chromium, tab, visit  # noqa: F401
from helpers import song
from playwright.sync_api import expect

# ruff: noqa: F811


def test_a_preview_starts_partway_and_time_advances(visit, beets):
    track = beets.add("long.flac", song("Low Passes", seconds=90), title="Long")
    tab = visit(beets)
    start = int(tab.server.get(f"tracks/{track}")["preview"])
    assert start > 10
    tab.search.fill("title:Long")
    tab.page.get_by_role("button", name="Preview Long").click()
    tab.expect_time_past(start)
    assert tab.page.evaluate("navigator.mediaSession.metadata.title") == "Long"
    tab.press("k")
    expect(tab.page.locator("audio")).to_have_js_property("paused", True)


def test_playing_through_follows_edits(tab):
    tab.add_album()
    tab.button("Play the playlist").click()
    tab.expect_time_past(0)
    tab.button("Remove: Dawn by Sine Waves").click()
    tab.button("Remove: Noon by Sine Waves").click()
    expect(tab.titles()).to_have_text(["Dusk", "Night"])
    expect(tab.playing).to_have_text("Dawn")
    tab.page.get_by_label("Position").fill("31")
    expect(tab.playing).to_have_text("Dusk")
    tab.button("Next track").click()
    expect(tab.playing).to_have_text("Night")


def test_a_missing_file_is_reported_and_passed_over(visit, beets):
    missing = beets.add("missing.flac", song("Low Passes"), title="Missing")
    alac = beets.add("lossless.m4a", song("Low Passes"), codec="alac", title="Lossless")
    (beets.music / "missing.flac").unlink()
    first = visit(beets)
    first.server.post("playlists", ids=[missing, alac])
    tab = first.another()
    tab.tolerate("404")
    expect(tab.titles()).to_have_text(["Missing", "Lossless"])
    tab.button("Play the playlist").click()
    expect(tab.notices).to_contain_text(
        "“Missing” cannot be played. The file of Missing is missing"
    )
    expect(tab.playing).to_have_text("Lossless")
    tab.expect_time_past(0)


def test_the_radio_plays_all_that_fits_once(tab):
    tab.add_album()
    tab.page.get_by_label("Suggest only from").fill("genres:Folk")
    tab.button("Radio").click()
    row = tab.page.locator("#now [data-track]")
    heard = [row.get_attribute("data-track")]
    folk = {str(track["id"]) for track in tab.server.get("tracks", q="genres:Folk")["tracks"]}
    while len(heard) < len(folk):
        tab.button("Next track").click()
        expect(row).not_to_have_attribute("data-track", heard[-1])
        heard.append(row.get_attribute("data-track"))
    assert set(heard) == folk
    tab.button("Next track").click()
    expect(tab.notices).to_contain_text("has played everything")
