"""The page's suggestions, and their steering."""

from playwright.sync_api import expect

from support.client import found
from support.demo import ALBUM


def test_suggestions_can_be_added_filtered_refused_and_taken_back(tab):
    tab.add_album()
    suggestions = tab.rows("Suggestions")
    expect(suggestions.first).to_contain_text("Like ")
    tab.page.get_by_label("Suggest only from").fill("title:Dusk genres:Techno")
    expect(suggestions).to_have_count(3)

    tab.button("Not this: Dusk by Low Passes").click()
    expect(suggestions).to_have_count(2)
    tab.press("a")
    expect(tab.titles()).to_have_text([*ALBUM, "Dusk"])
    expect(suggestions).to_have_count(1)

    tab.page.locator("summary", has_text="Not this").click()
    tab.button("Take back: Dusk by Low Passes").click()
    expect(suggestions.filter(has_text="Low Passes")).to_have_count(1)
    assert tab.saved()["dismissed"] == []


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
