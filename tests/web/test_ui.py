"""Accessibility and themes, in every view of the page."""

import pytest
from playwright.sync_api import expect

from support.browser import serious_findings


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_view_has_a_serious_accessibility_fault(visit, beets, scheme):
    tab = visit(beets, color_scheme=scheme)
    page = tab.page

    def check(ready):
        expect(ready.first).to_be_visible()
        # A notice of loading fades in, and axe would measure its contrast halfway.
        expect(page.locator(".waiting").filter(visible=True)).to_have_count(0)
        assert serious_findings(tab) == []

    check(tab.rows("Albums"))
    tab.rows("Mixes").get_by_role("button").first.click()
    tab.button("Like this track").click()
    check(tab.rows("Moods"))
    page.get_by_role("link", name="Look into").last.click()
    check(tab.button("Make a playlist"))
    tab.go("Home")
    tab.add_album()
    tab.button("Not this").first.click()
    tab.button("Complete").click()
    expect(tab.button("Keep").first).to_be_visible()
    page.locator("summary").click()
    tab.search.fill("sine")
    tab.rows("Tracks").get_by_role("button").first.click()
    tab.button("Playlist actions").click()
    check(page.get_by_role("menu"))
    tab.rows("Artists").get_by_role("link").click()
    check(tab.button("Add all"))
    tab.go("Map")
    tab.rows("Select a region").first.click()
    check(tab.button("Add to playlist"))
    tab.go("Taste")
    check(page.get_by_role("table"))
    tab.press("o")
    check(tab.rows("Playlists"))
    tab.press("Escape")
    expect(page.get_by_role("link", name="Taste")).to_be_focused()
    tab.press("?")
    check(page.get_by_role("dialog", name="Keyboard shortcuts"))


def test_the_theme_follows_the_system_until_it_is_switched(visit, beets):
    tab = visit(beets, color_scheme="dark")
    pane = tab.page.locator("#library")
    expect(pane).to_have_css("background-color", "rgb(24, 24, 29)")
    tab.button("Switch between light and dark").click()
    tab.page.reload()
    expect(pane).to_have_css("background-color", "rgb(255, 255, 255)")
