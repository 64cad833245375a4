"""An action on the page is carried out once, on what was on screen when it was pressed."""

import pytest
from playwright.sync_api import expect

from support.browser import centre
from support.demo import ALBUM


def contents(tab):
    """The titles in each playlist, by its name."""
    listed = tab.server.get("playlists")["playlists"]
    playlists = [tab.server.get(f"playlists/{one['id']}") for one in listed]
    return {p["name"]: [entry["track"]["title"] for entry in p["entries"]] for p in playlists}


@pytest.fixture
def pair(tab):
    """A tab that shows the playlist Calm, with Loud beside it in the library."""
    for name, band in ("Loud", "Low Passes"), ("Calm", "Sine Waves"):
        ids = [track["id"] for track in tab.server.get("tracks", artist=band)["tracks"]]
        tab.server.post("playlists", name=name, ids=ids)
    tab.open("Calm")
    expect(tab.titles()).to_have_text(ALBUM)
    return tab


def test_actions_that_wait_keep_to_the_playlist_that_was_shown(pair, beets):
    tab = pair
    tab.tolerate("503")
    tab.tolerate("ERR_INTERNET_DISCONNECTED")
    with beets.locked():
        tab.button("Remove: Dawn by Sine Waves").click()
        tab.open("Loud")
        tab.button("Remove: Noon by Sine Waves").click()
        tab.name.fill("Calmer")
        tab.button("Actions: Dusk by Sine Waves").click()
    tab.settle()
    assert contents(tab) == {"Calmer": ["Dusk", "Night"], "Loud": ALBUM}
    expect(tab.name).to_have_value("Loud")
    expect(tab.page.get_by_role("menu")).to_be_hidden()

    tab.open("Calmer")
    expect(tab.name).to_have_value("Calmer")
    tab.press("Control+z", "Control+z")
    expect(tab.titles()).to_have_text(ALBUM[1:])

    tab.button("Open a playlist").click()
    expect(tab.rows("Playlists")).to_have_count(2)
    tab.page.context.set_offline(True)
    tab.pick("Loud")
    tab.choose("Delete playlist")
    tab.page.context.set_offline(False)
    expect(tab.notices).to_contain_text("Deleted “Calm”")
    expect(tab.name).to_have_value("Loud")
    assert contents(tab) == {"Loud": ALBUM}


def test_a_drop_lands_between_the_rows_that_were_shown_and_a_proxy_is_waited_for(pair):
    tab, mouse = pair, pair.page.mouse
    tab.tolerate("502")
    with tab.page.route("**/edits*", lambda route: route.fulfill(status=502)):
        tab.button("Remove: Dawn by Sine Waves").click()
        start, end = (centre(tab.rows("Entries").nth(n)) for n in (3, 2))
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()
        expect(tab.page.locator("#banner")).to_contain_text("cannot be reached")
    expect(tab.titles()).to_have_text(["Noon", "Night", "Dusk"])


def test_a_deleted_playlist_is_restored_after_other_work_and_in_every_tab(pair):
    tab = pair
    second = tab.another()
    expect(second.name).to_have_value("Calm")
    tab.page.bring_to_front()
    tab.choose("Delete playlist")
    tab.add_album("Slow Tides")
    tab.page.reload()
    second.look_again()
    expect(second.notices).to_contain_text("“Calm” was deleted elsewhere")

    tab.button("Open a playlist").click()
    tab.rows("Playlists").filter(has_text="Calm").get_by_text("Restore").click()
    expect(tab.name).to_have_value("Calm")
    second.look_again()
    expect(second.name).to_have_value("Calm")
    expect(second.titles()).to_have_text(ALBUM)


def test_a_double_click_or_a_held_key_acts_once(tab):
    mouse = tab.page.mouse

    def double_click(button, done):
        """The second half comes once the first has had its effect."""
        button.hover()
        spot = centre(button)
        for half in 1, 2:
            mouse.move(*spot)
            mouse.down(click_count=half)
            mouse.up(click_count=half)
            done()
        tab.settle()

    def in_suggestions(action):
        row = tab.rows("Suggestions").first
        name = row.get_by_role("button", name=action).get_attribute("aria-label")
        button = tab.rows("Suggestions").get_by_role("button", name=name)
        double_click(button, expect(button).to_be_hidden)

    tab.add_album()
    dawn = tab.button("Remove: Dawn by Sine Waves")
    double_click(dawn, expect(dawn).to_be_hidden)
    assert len(tab.saved()["entries"]) == 3
    expect(tab.page.locator("#suggested")).not_to_have_attribute("aria-busy", "true")
    in_suggestions("Add:")
    in_suggestions("Not this:")
    assert [len(tab.saved()[part]) for part in ("entries", "dismissed")] == [4, 1]

    # A touch screen counts quick taps on neighbouring rows as one series.
    tab.button("Remove: Night by Sine Waves").click()
    tab.button("Remove: Dusk by Sine Waves").hover()
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    expect(tab.rows("Entries")).to_have_count(2)
    tab.button("Undo").dblclick()
    expect(tab.rows("Entries")).to_have_count(4)

    tab.page.get_by_label("Length to complete to").fill("8")
    tab.button("Complete").dblclick()
    tab.settle()
    expect(tab.page.locator("#summary")).to_contain_text("8 tracks")
    assert "that long already" not in tab.notices.inner_text()

    for key, left in ("Delete", 7), ("Enter", 6):
        tab.button("Remove").first.focus()
        for _ in range(2):
            tab.page.keyboard.down(key)
            tab.settle()
        tab.page.keyboard.up(key)
        assert len(tab.saved()["entries"]) == left


def test_a_name_needs_no_enter(pair):
    tab = pair
    second = tab.another()
    expect(second.name).to_have_value("Calm")
    second.name.focus()
    tab.name.fill("Evening")
    tab.page.reload()
    expect(tab.page).to_have_title("Evening · Soundalike")

    tab.name.fill("Lou ")
    expect(second.name).to_have_value("Lou")
    tab.press("Backspace", "d", "Enter")
    tab.tolerate("409")
    expect(tab.notices).to_contain_text("Another playlist is named Loud")
    expect(tab.name).to_have_value("Evening")

    tab.name.fill("Morning")
    expect(tab.page).to_have_title("Morning · Soundalike")
    tab.press("Escape")
    expect(tab.name).to_have_value("Evening")
    assert set(contents(tab)) == {"Evening", "Loud"}

    for unusable, interrupt in ("Loud", None), ("", None), ("Loud", tab.page.reload):
        tab.name.fill("Lo")
        expect(tab.page).to_have_title("Lo · Soundalike")
        tab.settle()
        tab.name.fill(unusable)
        if interrupt:
            interrupt()
        expect(tab.page).to_have_title("Evening · Soundalike")


def test_a_refused_name_makes_no_playlist(pair):
    tab = pair
    tab.choose("New playlist")
    expect(tab.name).to_have_value("")
    tab.name.fill("loud")
    tab.press("Enter")
    expect(tab.notices).to_contain_text("Another playlist is named loud")
    assert set(contents(tab)) == {"Calm", "Loud"}


def test_a_change_whose_answer_is_lost_is_made_once_and_can_be_undone(tab):
    with tab.losing_answers():
        tab.name.fill("Once")
        tab.press("Enter")
        tab.button("Add album: A Day of Sine Waves").click()
        expect(tab.titles()).to_have_text(ALBUM)
    assert contents(tab) == {"Once": ALBUM}
    tab.button("Undo").click()
    expect(tab.rows("Entries")).to_have_count(0)

    with tab.losing_answers():
        file = {"name": "sent.m3u", "mimeType": "text/plain", "buffer": b"far.mp3"}
        tab.page.locator("#picker").set_input_files(file)
        expect(tab.titles()).to_have_text(["far.mp3"])
    assert len(tab.server.get("playlists")["playlists"]) == 2


def test_the_undo_key_takes_back_a_completion(tab):
    tab.add_album()
    goal = tab.page.get_by_label("Length to complete to")
    goal.fill("7")
    tab.press("Enter")
    expect(tab.rows("Entries")).to_have_count(7)
    tab.press("Control+z")
    expect(tab.titles()).to_have_text(ALBUM)
    expect(goal).to_have_value("7")


def test_an_album_goes_to_the_playlist_that_was_shown_before_its_tracks_came(pair):
    tab = pair
    tab.tolerate("ERR_FAILED")
    with tab.page.route("**/api/tracks?*", lambda route: route.abort()):
        tab.button("Add album: A Day of Slow Tides").click()
        tab.open("Loud")
    expect(tab.name).to_have_value("Loud")
    assert contents(tab) == {"Calm": ALBUM * 2, "Loud": ALBUM}
