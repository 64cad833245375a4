"""The page's library, map and taste views."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.audio import song
from support.browser import Tab, centre
from support.client import found


@pytest.fixture(scope="module")
def shared_beets(analysed, tmp_path_factory):
    """One album is filed under Zither Club, who play only its last track."""
    beets = analysed.copy_to(tmp_path_factory.mktemp("views"))
    beets.sql(
        """UPDATE items SET albumartist = 'Zither Club',
            artist = iif(title = 'Night', 'Zither Club', 'Abacus') WHERE artist = 'Fog Machines'"""
    )
    (beets.home / "lists").mkdir()
    beets.configure(playlists="lists")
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


def test_a_refused_filter_leaves_no_suggestions(open_tab, shared_server):
    tab = open_tab(found(shared_server, "artist:Sine"))
    tab.tolerate("400")
    suggestions, field = tab.rows("Suggestions"), tab.page.get_by_label("Suggest only from")
    expect(suggestions.first).to_be_visible()
    field.fill("year:19x")
    expect(tab.page.locator("#suggested")).to_contain_text("19x")
    assert suggestions.count() == 0
    field.fill("title:Dusk genres:Techno")
    expect(suggestions).to_have_count(3)


def test_the_steering_outlasts_a_reload(open_tab, shared_server):
    tab = open_tab(found(shared_server, "artist:Sine"))
    page, query = tab.page, "title:Dusk genres:Techno"
    expect(tab.rows("Suggestions").first).to_be_visible()
    page.get_by_label("Suggest only from").fill(query)
    page.get_by_label("Variety").fill("0.85")
    tab.button("Advanced").click()
    page.get_by_label("Method").select_option("sound")
    page.reload()
    expect(page.get_by_label("Suggest only from")).to_have_value(query)
    expect(page.get_by_label("Variety")).to_have_value("0.85")
    expect(page.get_by_label("Method")).to_have_value("sound")
    expect(tab.rows("Suggestions")).to_have_count(3)


def test_more_like_this_ends_with_the_playlist_that_it_was_asked_in(open_tab):
    tab = open_tab()
    focus = tab.page.locator("#focus")
    tab.go("Tracks")
    for adding in False, True:
        tab.rows("Tracks").get_by_role("button").first.press("m")
        if adding:
            tab.rows("Suggestions").get_by_role("button", name="Add").first.click()
            expect(tab.titles()).to_have_count(1)
        expect(focus).to_contain_text("More like Dawn")
        tab.choose("New playlist")
        expect(focus).to_be_hidden()
        expect(tab.rows("Suggestions")).to_have_count(0)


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


def test_the_map_plays_tracks_and_selects_seeds(tab):
    tab.go("Map")
    expect(tab.rows("Select a region").first).to_be_visible()
    canvas, mouse = tab.page.get_by_role("application"), tab.page.mouse
    box = canvas.bounding_box()
    left, top = box["x"] + 4, box["y"] + 4
    right, bottom = left + box["width"] - 8, top + box["height"] - 8
    tab.button("Select").click()
    mouse.move(left, top)
    mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom)):
        mouse.move(*corner)
    mouse.up()
    expect(tab.page.locator("#selection-size")).to_have_text("48 tracks selected")

    canvas.press("ArrowRight")
    tab.press("s")
    expect(tab.page.locator("#focus")).to_contain_text("More like 20 tracks on the map")
    expect(tab.rows("Suggestions").first).to_be_visible()
    assert tab.server.get("playlists")["playlists"] == []
    tab.button("Add to playlist").click()
    expect(tab.page.locator("#summary")).to_contain_text("20 tracks")

    # The topmost track lies at a known place: the layout is centred, and fills one dimension.
    layout, box = tab.server.finished("map"), canvas.bounding_box()
    spans = [max(layout[axis]) - min(layout[axis]) for axis in "xy"]
    scale = min((box["width"] - 56) / spans[0], (box["height"] - 56) / spans[1])
    index = layout["y"].index(min(layout["y"]))
    x, y = (
        middle + scale * (layout[axis][index] - min(layout[axis]) - span / 2)
        for axis, middle, span in zip("xy", centre(canvas), spans, strict=True)
    )
    mouse.move(x, y)
    expect(tab.page.locator("#map-tip")).to_be_visible()
    mouse.click(x, y)
    expect(tab.playing).to_have_text(tab.page.locator("#map-tip .title").inner_text())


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


def serious_findings(tab):
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in Axe().run(tab.page).response["violations"]
        if violation["impact"] in {"serious", "critical"}
        for node in violation["nodes"]
    ]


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
    tab.add_album()
    tab.button("Complete").click()
    expect(tab.button("Keep").first).to_be_visible()
    tab.button("Not this").first.click()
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
