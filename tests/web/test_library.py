"""The page's library view."""

import pytest
from playwright.sync_api import expect

from support.audio import song


@pytest.fixture(scope="module")
def shared_beets(analysed, tmp_path_factory):
    """One album is filed under Zither Club, who play only its last track."""
    beets = analysed.copy_to(tmp_path_factory.mktemp("views"))
    beets.sql(
        """UPDATE items SET albumartist = 'Zither Club',
            artist = iif(title = 'Night', 'Zither Club', 'Abacus') WHERE artist = 'Fog Machines'"""
    )
    return beets


def test_searching_browsing_and_adding_by_keyboard(tab):
    tab.tolerate("400")
    expect(tab.rows("Albums")).to_have_count(12)
    tab.press("/")
    tab.page.keyboard.type("fóg dusk")
    expect(tab.titles("Tracks")).to_have_text(["Dusk"])
    expect(tab.rows("Albums")).to_have_count(0)
    tab.press("ArrowDown", "a")
    expect(tab.rows("Entries")).to_contain_text(["Fog Machines"])

    tab.search.fill("year:19x")
    expect(tab.page.locator("#search-hint")).to_contain_text("19x")
    expect(tab.titles("Tracks")).to_have_text(["Dusk"])
    tab.search.fill("zither")
    expect(tab.page.get_by_text("Nothing matches “zither”")).to_be_visible()

    tab.go("Artists")
    tab.rows("Artists").get_by_role("link", name="Low Passes").press("Enter")
    expect(tab.page.get_by_role("heading", name="Low Passes")).to_be_visible()
    expect(tab.page.locator(":focus")).to_contain_text("A Day of Low Passes")
    tab.press("Enter")
    expect(tab.page.get_by_role("heading", name="A Day of Low Passes")).to_be_visible()
    expect(tab.titles("Tracks")).to_have_text(["Dawn", "Noon", "Dusk", "Night"])

    tab.press("4")
    expect(tab.page.get_by_role("application")).to_be_focused()
    tab.press("1")
    expect(tab.rows("Tracks").locator(":focus")).to_contain_text("Dawn")


def test_an_artist_has_a_page_of_their_own_among_those_of_an_album(open_tab):
    tab = open_tab()
    tab.search.fill("album:Fog title:Night")
    tab.button("Actions: Night by Zither Club").click()
    tab.page.get_by_role("menuitem", name="Go to artist").click()
    expect(tab.page.locator(".hero h2")).to_have_text("Zither Club")
    expect(tab.page.locator(".hero p")).to_have_text("1 track")
    tab.button("Add all").click()
    expect(tab.titles()).to_have_text(["Night"])


def test_the_focus_passes_to_a_page_that_replaces_one_of_its_kind(open_tab):
    tab = open_tab()
    focused = tab.page.locator(":focus")
    tab.page.get_by_role("link", name="A Day of Low Passes").click()
    similar = tab.rows("Similar albums").first
    name = similar.locator(".title").inner_text()
    similar.get_by_role("link").press("Enter")
    expect(tab.page.locator(".hero h2")).to_have_text(name)
    expect(tab.rows("Tracks").locator(":focus")).to_contain_text("Dawn")

    tab.search.fill("title:Noon")
    expect(tab.titles("Tracks").first).to_have_text("Noon")
    # In one go, so that Enter comes before the results.
    type_and_enter = """(field, value) => {
      field.focus();
      Object.assign(field, { value }).dispatchEvent(new Event("input"));
      field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }"""
    tab.search.evaluate(type_and_enter, "title:Dusk")
    expect(tab.titles("Tracks").first).to_have_text("Dusk")
    expect(focused).to_have_count(1)
    expect(tab.page.locator("#library li :focus")).to_be_visible()
    tab.search.evaluate(type_and_enter, "title:Teatime")
    expect(tab.page.get_by_text("Nothing matches")).to_be_visible()
    expect(tab.search).to_be_focused()


def test_long_lists_are_rendered_in_part_and_added_whole(visit, beets):
    beets.sql(
        """WITH RECURSIVE n(i) AS (SELECT 5 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
        INSERT INTO items (title, track, disc, artist, albumartist, album, album_id, length, path)
        SELECT 'Take ' || i, i, disc, artist, albumartist, album, album_id, length,
            CAST(i || '.flac' AS BLOB)
        FROM n, items WHERE artist = 'Drum Machines' AND title = 'Dawn'"""
    )
    tab = visit(beets)
    tab.rows("Albums").get_by_role("link", name="Drum Machines").click()
    tab.button("Add all").click()
    expect(tab.page.locator("#summary")).to_contain_text("1,200 tracks")
    for name in ("Tracks", "Entries"):
        tab.rows(name).get_by_role("button").first.press("End")
        expect(tab.rows(name).locator(":focus")).to_contain_text("Take 1200")
        expect(tab.rows(name).last).to_be_in_viewport()
        assert tab.rows(name).count() < 40


def test_a_new_library_goes_from_empty_to_analysed_without_a_reload(visit, empty):
    tab = visit(empty)
    tab.tolerate("400")  # One track is too few for the mixes.
    expect(tab.page.get_by_text("No music yet")).to_be_visible()
    markup = "<img src=x onerror=alert(1)>"
    empty.add("new.flac", song("Low Passes"), title=markup, artist="<b>Bold</b>")
    expect(tab.page.locator("#banner")).to_contain_text("Nothing is analysed yet")
    tab.button("Analyse now").click()
    expect(tab.page.locator("#banner")).to_be_hidden()
    assert tab.server.get("status")["analysed"] == 1

    tab.go("Tracks")
    tab.rows("Tracks").get_by_role("button", name="Add").click()
    expect(tab.titles()).to_have_text([markup])
    expect(tab.rows("Entries")).to_contain_text(["<b>Bold</b>"])
    expect(tab.page.locator("img[src=x], .row b")).to_have_count(0)
