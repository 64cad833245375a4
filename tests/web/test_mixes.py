"""The mixes and moods that the page opens on."""

from playwright.sync_api import expect

from support.browser import PHONE
from support.client import found, track_ids


def test_a_mix_plays_at_a_press_and_becomes_a_playlist_of_suggestions(open_tab, shared_server):
    tab = open_tab()
    mix = shared_server.get("mixes")["mixes"][1]
    titles = [track["title"] for track in mix["tracks"]]
    row = tab.rows("Mixes").nth(1)
    row.get_by_role("button", name=f"Play {mix['name']}").click()
    expect(tab.playing).to_have_text(titles[0])
    row.get_by_role("button", name="Pause").click()
    expect(tab.page.locator("audio")).to_have_js_property("paused", True)

    row.get_by_role("link", name="Look into").click()
    expect(tab.titles("Tracks")).to_have_text(titles)
    tab.titles("Tracks").nth(2).click()
    tab.button("Next track").click()
    tab.expect_playing(mix["tracks"][3]["id"])

    with tab.losing_answers():
        tab.button("Make a playlist").click()
        expect(tab.name).to_have_value(mix["name"])
    saved = tab.saved()
    assert track_ids(saved) == [track["id"] for track in mix["tracks"]]
    assert all(entry["suggested"] for entry in saved["entries"])


def test_only_moods_that_tracks_have_are_offered(open_tab, shared_server):
    tab = open_tab(**PHONE)
    moods = [mood for mood in ("Calm", "Energetic") if found(shared_server, f"sounds:{mood}")]
    expect(tab.rows("Moods")).to_have_text(moods)
    tab.button(f"Play: {moods[0]}").click()
    playing = tab.page.locator("#now [data-track]").get_attribute("data-track")
    assert int(playing) in found(shared_server, f"sounds:{moods[0]}")
    tab.rows("Moods").first.get_by_role("link").click()
    expect(tab.rows("Tracks").first.locator(".current")).to_be_visible()


def test_the_albums_neither_wait_for_the_mixes_nor_move_when_they_come(open_tab):
    tab, held = open_tab(), []
    expect(tab.titles("Mixes")).to_have_count(5)
    tab.page.route("**/api/mixes", lambda route: held.append(route))
    with tab.page.expect_request("**/api/mixes"):
        tab.page.reload()
    album = tab.rows("Albums").first
    before = album.bounding_box()
    expect(tab.titles("Mixes")).to_have_count(0)
    held[0].continue_()
    expect(tab.titles("Mixes")).to_have_count(5)
    assert album.bounding_box() == before
