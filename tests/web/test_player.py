"""Hearing music on the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from support.audio import song
from support.browser import centre
from support.client import found


@pytest.fixture
def album(shared_server):
    """Dawn, Noon, Dusk and Night."""
    return found(shared_server, "artist:'Sine Waves'")


def entry(tab, title):
    return tab.rows("Entries").get_by_role("button", name=f"Play {title}").first


def playing_id(tab):
    return int(tab.page.locator("#now [data-track]").get_attribute("data-track"))


def skip(tab, button="Next track"):
    """Return the id of the track that follows."""
    before = playing_id(tab)
    tab.button(button).click()
    expect(tab.page.locator("#now [data-track]")).not_to_have_attribute("data-track", str(before))
    return playing_id(tab)


def go_back(tab):
    """Later in a track, the same key would only start it again."""
    tab.page.evaluate(
        """() => {
          document.querySelector("audio").currentTime = 0;
          document.querySelector("#previous").click();
        }"""
    )


def seconds_played(tab):
    return tab.page.locator("audio").evaluate("audio => audio.currentTime")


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

    def play_after_the_end(edit, titles):
        tab.page.locator("audio").evaluate("audio => { audio.currentTime = 31.8 }")
        expect(tab.page.locator("audio")).to_have_js_property("ended", True)
        edit.click()
        expect(tab.titles()).to_have_text(titles)
        tab.page.locator("#toggle").click()
        expect(tab.playing).to_have_text(titles[-1])
        expect(tab.page.locator("audio")).to_have_js_property("readyState", 4)

    play_after_the_end(tab.button("Remove: Night by Sine Waves"), ["Dusk"])
    tab.search.fill("artist:'Low Passes' title:Noon")
    play_after_the_end(tab.button("Add: Noon by Low Passes").first, ["Dusk", "Noon"])


@pytest.mark.parametrize(
    ("start", "edits", "following"),
    [
        ("Dawn", ["Noon down", "Noon down", "Dawn out"], ["Dusk", "Night", "Noon"]),
        ("Noon", ["Noon out", "Dusk down"], ["Night", "Dusk"]),
    ],
)
def test_the_place_of_a_removed_track_outlasts_moves(open_tab, album, start, edits, following):
    tab = open_tab(album)
    entry(tab, start).click()
    for title, action in map(str.split, edits):
        before = tab.titles().all_inner_texts()
        entry(tab, title).press({"down": "Alt+ArrowDown", "out": "Delete"}[action])
        expect(tab.titles()).not_to_have_text(before)
    for title in following:
        skip(tab)
        assert tab.playing.inner_text() == title


def test_what_was_filled_in_follows_a_removed_only_track(open_tab, album):
    tab = open_tab(album[:1])
    entry(tab, "Dawn").click()
    tab.page.get_by_label("Length to complete to").fill("8")
    tab.button("Complete").click()
    expect(tab.button("Keep").first).to_be_visible()
    entry(tab, "Dawn").press("Delete")
    expect(tab.page.locator("#summary")).to_contain_text("7 tracks")
    assert skip(tab) == tab.saved()["entries"][0]["track"]["id"]


def test_a_playlist_that_is_no_longer_shown_is_still_followed(open_tab, album):
    tab = open_tab(album)
    entry(tab, "Dawn").click()
    entry(tab, "Noon").press("Delete")
    expect(tab.titles()).to_have_count(3)
    tab.choose("New playlist")
    expect(tab.titles()).to_have_count(0)
    saved = tab.saved()
    tab.server.edit(saved, "remove", keys=[saved["entries"][1]["key"]])
    tab.server.edit(saved, "rename", name="Renamed")
    assert skip(tab) == album[3]
    expect(tab.page.locator("#now")).to_contain_text("Renamed")


def test_a_row_that_shows_pause_pauses_and_then_goes_on(open_tab, album):
    tab = open_tab(album)
    audio = tab.page.locator("audio")
    entry(tab, "Noon").press("p")
    tab.page.get_by_label("Position").fill("15")
    expect(tab.rows("Entries").locator(".playing")).to_contain_text("Noon")
    for paused in True, False:
        entry(tab, "Noon").press("Enter")
        assert seconds_played(tab) >= 15
        expect(audio).to_have_js_property("paused", paused)
    assert skip(tab) == album[2]


def test_dragging_past_the_end_and_back_stays_in_the_track(open_tab, album):
    tab = open_tab(album)
    entry(tab, "Dawn").click()
    tab.expect_time_past(0)
    slider, mouse = tab.page.get_by_label("Position"), tab.page.mouse
    (x, y), width = centre(slider), slider.bounding_box()["width"]
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + width / 2 + 20, y)
    expect(tab.page.locator("#elapsed")).to_have_text(tab.page.locator("#duration").inner_text())
    assert seconds_played(tab) < 15
    mouse.move(x, y)
    mouse.up()
    assert 15 <= seconds_played(tab) < 25
    assert playing_id(tab) == album[0]


def test_play_goes_on_where_a_locked_library_stopped_it(visit, empty):
    # Too long for the browser to have fetched it all.
    empty.add("long.wav", np.tile(song("Low Passes"), 100), title="Long")
    tab = visit(empty)
    tab.tolerate("503")
    tab.go("Tracks")
    tab.page.get_by_role("button", name="Preview Long").click()
    expect(tab.page.locator("audio")).to_have_js_property("readyState", 4)
    with empty.locked("EXCLUSIVE"):
        tab.page.get_by_label("Position").fill("3000")
        expect(tab.notices).to_contain_text("has locked the library")
    tab.page.locator("#toggle").click()
    expect(tab.page.locator("audio")).to_have_js_property("readyState", 4)
    assert seconds_played(tab) >= 3000


def test_missing_files_are_marked_and_passed_both_ways_until_they_are_back(visit, beets):
    tab = visit(beets)
    ids = found(tab.server, "artist:'Sine Waves'") + found(tab.server, "artist:'Low Passes'")
    tab.add_album()
    tab.add_album("Low Passes")
    tab.tolerate("404")
    tab.search.fill("artist:'Sine Waves'")
    expect(tab.rows("Tracks")).to_have_count(4)
    tab.rows("Entries").last.get_by_role("button").first.click()
    tab.expect_time_past(0)
    paths = [
        beets.music / beets.sql("SELECT path FROM items WHERE id = ?", i)[0][0].decode()
        for i in ids[1:-1]
    ]
    for path in paths:
        path.rename(path.with_suffix(".away"))

    go_back(tab)
    expect(tab.page.locator("#now [data-track]")).to_have_attribute("data-track", str(ids[0]))
    expect(tab.rows("Entries").filter(has_text="File is missing")).to_have_count(6)
    expect(tab.rows("Tracks").filter(has_text="File is missing")).to_have_count(3)
    assert skip(tab) == ids[-1]

    for path in paths:
        path.with_suffix(".away").rename(path)
    go_back(tab)
    expect(tab.page.locator("#now [data-track]")).to_have_attribute("data-track", str(ids[-2]))
    expect(tab.rows("Entries").filter(has_text="File is missing")).to_have_count(0)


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


def start_radio(tab):
    expect(tab.rows("Suggestions").first).to_be_visible()
    tab.button("Radio").click()
    expect(tab.page.locator("#now")).to_contain_text("Radio")


def test_the_radio_heeds_a_filter_from_the_next_track(open_tab, album):
    tab = open_tab(album)
    start_radio(tab)
    for genre in "Techno", "Folk":
        tab.page.get_by_label("Suggest only from").fill(f"genres:{genre}")
        last = skip(tab)
        assert last in found(tab.server, f"genres:{genre}")
    go_back(tab)
    expect(tab.page.locator("#now [data-track]")).not_to_have_attribute("data-track", str(last))
    tab.page.get_by_label("Suggest only from").fill("genres:Techno")
    assert skip(tab) in found(tab.server, "genres:Techno")


def test_the_radio_plays_nothing_that_was_turned_down(open_tab, album):
    tab = open_tab(album)
    tab.page.get_by_label("Suggest only from").fill("title:Dusk genres:Techno")
    expect(tab.rows("Suggestions")).to_have_count(3)
    tab.button("Actions: Dawn by Sine Waves").click()
    tab.page.get_by_role("menuitem", name="Start a radio").click()
    first = playing_id(tab)
    refused, last = set(found(tab.server, "title:Dusk genres:Techno")) - {first}
    for left, track in (2, refused), (1, first):
        tab.page.locator(f"#suggested [data-track='{track}'] .main").press("x")
        expect(tab.rows("Suggestions")).to_have_count(left)
    expect(tab.page.locator("#now [data-track]")).to_have_attribute("data-track", str(last))
    tab.button("Next track").click()
    expect(tab.notices).to_contain_text("has played everything")

    other = tab.server.post("playlists", name="Other", ids=album[:1])
    tab.server.edit(other, "dismiss", ids=[last])
    tab.page.get_by_label("Suggest only from").clear()
    tab.open("Other")
    expect(tab.name).to_have_value("Other")
    expect(tab.page.locator("#suggested")).not_to_have_attribute("aria-busy", "true")
    assert playing_id(tab) == last
    skip(tab)
    go_back(tab)
    expect(tab.page.locator("#now [data-track]")).to_have_attribute("data-track", str(last))


def test_the_radio_outlasts_its_playlist(open_tab, album):
    tab = open_tab(album)
    tab.tolerate("404")
    start_radio(tab)
    tab.server.call("DELETE", f"playlists/{tab.saved()['id']}", status=204)
    heard = {playing_id(tab), *(skip(tab) for _ in range(11))}
    assert len(heard - set(album)) == 12


def test_the_radio_opens_in_different_ways(open_tab, album):
    tab = open_tab(album)
    tab.page.evaluate("() => { let n = 7; Math.random = () => (n = (n * 48271) % 65537) / 65537 }")
    expect(tab.rows("Suggestions").first).to_be_visible()
    openers = set()
    for _ in range(4):
        entry(tab, "Dawn").press("Enter")
        expect(tab.page.locator("#now")).not_to_contain_text("Radio")
        start_radio(tab)
        openers.add(playing_id(tab))
    assert len(openers) > 1
