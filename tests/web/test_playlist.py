"""Building a playlist on the page."""

import re
from itertools import pairwise

from playwright.sync_api import expect

from support.browser import PHONE, centre
from support.demo import ALBUM


def test_a_playlist_survives_a_reload_and_shows_in_a_second_tab(tab):
    expect(tab.page.get_by_text("Start with a track you love")).to_be_visible()
    assert tab.server.get("playlists")["playlists"] == []
    tab.add_album()
    tab.page.get_by_label("Playlist name").fill("Late")
    tab.press("Enter")
    expect(tab.page).to_have_title("Late · Soundalike")

    tab.page.reload()
    expect(tab.titles()).to_have_text(ALBUM)
    expect(tab.page.locator("#summary")).to_have_text("4 tracks · 2 min")

    second = tab.another()
    second.button("Remove: Noon by Sine Waves").click()
    expect(tab.titles()).to_have_text(["Dawn", "Dusk", "Night"])

    second.choose("Delete playlist")
    expect(tab.notices).to_contain_text("deleted elsewhere")
    second.notices.get_by_role("button", name="Undo").click()
    expect(second.titles()).to_have_text(["Dawn", "Dusk", "Night"])
    assert tab.saved()["name"] == "Late"


def test_bridging_ordering_and_outliers(tab):
    tab.add_album()
    tab.add_album("Strobe Lights")
    tab.button("Actions: Night by Sine Waves").click()
    tab.page.get_by_role("menuitem", name="Bridge to the next").click()
    expect(tab.rows("Entries")).to_have_count(11)
    assert [i for i, entry in enumerate(tab.saved()["entries"]) if entry["suggested"]] == [4, 5, 6]

    tab.choose("Order by flow")
    expect(tab.page.locator("#announcer")).to_contain_text("smallest jumps")
    artists = [entry["track"]["artist"] for entry in tab.saved()["entries"]]
    assert all(a != b for a, b in pairwise(artists))

    tab.choose("Find what fits least")
    tab.button("Cancel").click()
    tab.choose("Find what fits least")
    tab.button("Remove 2 tracks").click()
    expect(tab.rows("Entries")).to_have_count(9)

    tab.page.get_by_role("link", name="A Day of Low Passes").click()
    expect(tab.rows("Similar albums")).to_have_count(6)
    expect(tab.rows("Similar albums").first).to_contain_text(re.compile("Drum Machines|Strobe"))


def test_reordering_removing_and_undoing(tab):
    tab.add_album()
    mouse, rows = tab.page.mouse, tab.rows("Entries")
    target = centre(rows.nth(2))
    mouse.move(*centre(rows.first))
    mouse.down()
    mouse.move(*target, steps=4)
    mouse.up()
    expect(tab.titles()).to_have_text(["Noon", "Dusk", "Dawn", "Night"])
    expect(tab.playing).to_have_text("Nothing playing")

    tab.press("End", "Alt+ArrowUp", "Alt+ArrowUp")
    expect(tab.titles()).to_have_text(["Noon", "Night", "Dusk", "Dawn"])
    expect(tab.page.locator(":focus")).to_contain_text("Night")
    tab.press("Delete")
    expect(tab.titles()).to_have_text(["Noon", "Dusk", "Dawn"])
    expect(tab.page.locator(":focus")).to_contain_text("Dusk")

    tab.press(*["Control+z"] * 4)
    expect(tab.titles()).to_have_text(ALBUM)
    tab.button("Redo").click()
    expect(tab.titles()).to_have_text(["Noon", "Dusk", "Dawn", "Night"])


def test_undoing_a_removal_does_not_repeat_a_track_that_was_added_again(tab):
    tab.add_album()
    noon = tab.saved()["entries"][1]["track"]["id"]
    tab.button("Remove: Dawn by Sine Waves").click()
    tab.button("Remove: Noon by Sine Waves").click()
    expect(tab.titles()).to_have_text(["Dusk", "Night"])
    tab.server.edit(tab.saved(), "add", ids=[noon])
    tab.press("Control+z", "Control+z")
    expect(tab.notices).to_contain_text("Already back in the playlist")
    expect(tab.titles()).to_have_text(["Dawn", "Dusk", "Night", "Noon"])


def test_completing_marks_what_was_filled_in_until_it_is_kept(tab):
    tab.add_album()
    tab.page.get_by_label("Length to complete to").fill("7")
    tab.button("Complete").click()
    expect(tab.rows("Entries").filter(has_text="Filled in")).to_have_count(3)
    tab.button("Keep").first.click()
    expect(tab.button("Keep")).to_have_count(2)
    assert [entry["suggested"] for entry in tab.saved()["entries"]] == [False] * 5 + [True] * 2

    tab.page.get_by_label("Unit of length").select_option("minutes")
    tab.page.get_by_label("Length to complete to").fill("6")
    tab.press("Enter")
    expect(tab.page.locator("#summary")).to_contain_text("6 min")


def test_edits_wait_for_a_lost_connection_and_a_locked_library(tab, beets):
    tab.tolerate("ERR_INTERNET_DISCONNECTED")
    tab.tolerate("503")
    tab.add_album()
    tab.page.context.set_offline(True)
    tab.button("Remove: Dawn by Sine Waves").click()
    tab.button("Remove: Dusk by Sine Waves").click()
    expect(tab.page.locator("#banner")).to_contain_text("cannot be reached")

    with tab.page.expect_event("dialog") as warning:
        tab.page.evaluate("() => { setTimeout(() => location.reload()) }")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()

    with beets.locked():
        tab.page.context.set_offline(False)
        expect(tab.page.locator("#banner")).to_contain_text("has locked the library")
    expect(tab.titles()).to_have_text(["Noon", "Night"])
    expect(tab.page.locator("#banner")).to_be_hidden()


def test_a_phone_shows_one_pane_at_a_time_and_reorders_by_touch(visit, beets):
    tab = visit(beets, **PHONE)
    tab.add_album()
    expect(tab.page.locator(".pane:visible")).to_have_id("library")
    tab.go("Playlist")
    expect(tab.page.locator(".pane:visible")).to_have_id("playlist")
    expect(tab.titles()).to_have_text(ALBUM)

    screen = tab.page.context.new_cdp_session(tab.page)
    start, end = (centre(tab.page.locator(".grip").nth(n)) for n in (3, 0))
    for kind, places in (("Start", [start]), ("Move", [end]), ("End", [])):
        touches = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect(tab.titles()).to_have_text(["Night", "Dawn", "Noon", "Dusk"])

    tab.go("Suggestions")
    expect(tab.rows("Suggestions").first).to_be_in_viewport(ratio=1)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
