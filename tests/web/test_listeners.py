"""The switch between listeners, and the blind test."""

import re

from playwright.sync_api import expect

METHOD = re.compile("blend|dwa|content|sound|minhash|artist")


def test_each_listener_has_their_own_playlist(visit, beets):
    beets.configure(listeners={"Zoë B": None})
    tab = visit(beets)
    tab.add_album()
    tab.settle()
    tab.page.get_by_label("Listener").select_option("Zoë B")
    expect(tab.page.locator("#playlist-empty")).to_be_visible()
    tab.add_album("Low Passes")
    tab.settle()
    with tab.page.expect_download() as download:
        tab.choose("Download")
    assert "Low Passes" in download.value.path().read_text()
    tab.page.get_by_label("Listener").select_option("default")
    expect(tab.rows("Entries")).to_contain_text(["Sine Waves"] * 4)
    assert len(tab.server.get("playlists", listener="Zoë B")["playlists"]) == 1


def test_a_round_of_the_blind_test(tab):
    expect(tab.page.get_by_label("Listener")).to_be_hidden()
    tab.go("Taste")
    tab.button("Try a random seed").click()
    round_, second = tab.page.locator("#blind-round"), tab.page.get_by_role("region", name="List B")
    expect(second.get_by_role("checkbox")).to_have_count(10)
    assert not METHOD.search(re.sub("Go to artist", "", round_.inner_html()))

    second.locator(".main").nth(2).click()
    tab.expect_time_past(0)
    ticked = second.get_by_role("checkbox").first
    ticked.check()
    for same in round_.locator(f"[name=fitting][value='{ticked.get_attribute('value')}']").all():
        expect(same).to_be_checked()
    tab.button("Answer, and show the methods").click()
    expect(round_.get_by_role("alert")).to_have_text("Pick the best list.")
    second.get_by_role("radio").check()
    tab.button("Answer, and show the methods").click()

    expect(tab.page.locator("#blind-results")).to_contain_text("With 1 answer, there are too few")
    picked = tab.server.get("blind")["standings"][0]
    assert (picked["best"], picked["by_position"][0]) == (1, 1)
    expect(second.locator(".reveal")).to_contain_text(f"{picked['method']}: ")
    seed = tab.playing.inner_text()
    tab.button("Try the playing track").click()
    expect(round_.locator(".reveal")).to_have_count(0)
    expect(round_.locator(".title").first).to_have_text(seed)
