"""Tempo, key and energy on the page's tracks, in its filters and on its map."""

import pytest
from playwright.sync_api import expect

from support.browser import PHONE
from support.client import found, track_ids


@pytest.fixture(scope="module")
def shared_beets(analysed, tmp_path_factory):
    beets = analysed.copy_to(tmp_path_factory.mktemp("measures"))
    for change in (
        ["id:1..", "bpm=90", "initial_key=C", "energy=0.2"],
        ["title:Noon", "bpm=170", "initial_key=F#m", "energy=0.8"],
        ["title:Night", "energy=7"],
    ):
        beets.run("modify", "--yes", "--nowrite", "--nomove", *change)
    return beets


def test_a_row_shows_them_and_a_phone_keeps_them_in_the_menu(open_tab):
    tab = open_tab()
    tab.search.fill("artist:'Sine Waves'")
    expect(tab.rows("Tracks").locator(".measures")).to_have_text(
        ["90 bpm · C", "170 bpm · F#m", "90 bpm · C", "90 bpm · C · energy 7"]
    )
    expect(tab.rows("Tracks").get_by_role("img", name="energy 80%")).to_be_visible()

    phone = open_tab(**PHONE)
    phone.search.fill("artist:'Sine Waves'")
    phone.button("Actions: Noon by Sine Waves").click()
    expect(phone.page.get_by_role("menu")).to_contain_text("170 bpm · F#m · energy 80%")
    expect(phone.rows("Tracks").locator(".measures").first).to_be_hidden()


def test_they_narrow_every_alternative_of_the_filter(open_tab, shared_server):
    tab = open_tab(found(shared_server, "artist:'Sine Waves' title:Dawn"))
    tab.page.get_by_label("Suggest only from").fill("artist:Nobody , genres:Ambient")
    for name, option in ("Tempo", "160+ bpm"), ("Key", "F#m"), ("Energy", "High energy"):
        tab.page.get_by_label(f"{name} of the suggestions").select_option(label=option)
    tab.page.reload()
    expect(tab.page.get_by_label("Key of the suggestions")).to_have_value("key:F#m")
    expect(tab.rows("Suggestions").first).to_be_visible()
    assert set(tab.titles("Suggestions").all_inner_texts()) == {"Noon"}
    tab.button("Complete").click()
    expect(tab.button("Keep").first).to_be_visible()
    assert set(track_ids(tab.saved())[1:]) <= set(found(shared_server, "title:Noon genres:Ambient"))


def test_they_colour_the_map(open_tab):
    tab = open_tab()
    tab.go("Map")
    for colouring, legend, labels in (
        ("tempo", "Select a tempo", ["80\N{EN DASH}99 bpm", "160+ bpm"]),
        ("key", "Select a key", ["C, Am", "A, F#m"]),
        ("energy", "Select an energy", ["Low energy", "High energy", "None, or another scale"]),
    ):
        tab.page.get_by_label("Colour the map by").select_option(colouring)
        expect(tab.rows(legend)).to_have_text(labels)
    tab.button("High energy").click()
    expect(tab.page.locator("#selection-size")).to_have_text("12 tracks selected")
