"""Building a playlist on the page, and its files."""

import re
from itertools import pairwise
from pathlib import Path

import pytest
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


@pytest.fixture
def mix(beets):
    """A file in the playlist folder, one of whose entries is not in the library."""
    path = beets.home / "lists" / "mix.m3u8"
    path.parent.mkdir()
    found = beets.sql("SELECT path FROM items WHERE title = 'Noon'")[0][0].decode()
    path.write_text(f"{found}\n#EXTINF:60,Nobody - Lost Song\ngone.mp3\n")
    beets.configure(playlists=str(path.parent))
    return path


def test_files_are_picked_dropped_and_downloaded(visit, beets, mix):
    beets.configure()
    tab = visit(beets)
    tab.button("Open a playlist").click()
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Choose a file…").click()
    chooser.value.set_files(mix)
    expect(tab.titles()).to_have_text(["Noon", "Nobody - Lost Song"])
    expect(tab.rows("Entries").last).to_contain_text("Not in the library")

    tab.add_album("Low Passes")
    tab.choose("Save to the playlist folder")
    expect(tab.page.get_by_role("dialog")).to_contain_text("soundalike.playlists")
    with tab.page.expect_download() as download:
        tab.button("Download instead").click()
    assert download.value.suggested_filename == "mix.m3u8"
    exported = download.value.path().read_text()
    assert "gone.mp3" in exported
    assert "Low Passes/04 Night.flac" in exported

    dropped = tab.page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "again.m3u8"));
            return transfer;
        }""",
        exported,
    )
    tab.page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(tab.page.get_by_label("Playlist name")).to_have_value("again")
    expect(tab.titles()).to_have_text(["Noon", "Nobody - Lost Song", *ALBUM])


def files_in(path):
    """The names that a playlist file lists."""
    lines = path.read_text().splitlines()
    return [line.split("/")[-1] for line in lines if not line.startswith("#")]


def test_a_file_that_changed_is_merged_reloaded_overwritten_or_copied(visit, beets, mix):
    tab = visit(beets)
    tab.tolerate("409")

    def answer_a_change(line, answer):
        mix.write_text(f"{mix.read_text()}{line}\n")
        tab.look_again()
        expect(tab.saving).to_have_text("Changed elsewhere: mix.m3u8")
        tab.button("Save to the file").click()
        tab.button(answer).click()
        expect(tab.saving).to_contain_text("Saved to")

    tab.open("mix.m3u8")
    tab.button("Remove: Nobody - Lost Song").click()
    expect(tab.saving).to_have_text("Changed since saved to mix.m3u8")
    mix.write_text(f"{mix.read_text()}one.mp3\n")
    tab.open("mix.m3u8")
    tab.button("Merge").click()
    expect(tab.saving).to_have_text("Saved to mix.m3u8")
    assert files_in(mix) == ["02 Noon.flac", "one.mp3"]
    expect(tab.titles()).to_have_text(["Noon", "one.mp3"])

    tab.button("Remove: one.mp3").click()
    expect(tab.titles()).to_have_text(["Noon"])
    answer_a_change("two.mp3", "Reload")
    expect(tab.titles()).to_have_text(["Noon", "one.mp3", "two.mp3"])
    tab.button("Undo").click()
    expect(tab.titles()).to_have_text(["Noon"])

    answer_a_change("three.mp3", "Overwrite")
    assert files_in(mix) == ["02 Noon.flac"]
    notice = tab.notices.locator("p").last.inner_text()
    backup = Path(re.search("The previous version is kept as (.*)\\.", notice)[1])
    assert "three.mp3" in files_in(backup)

    with tab.losing_answers():
        answer_a_change("four.mp3", "Save a copy")
    assert {path.name: files_in(path) for path in mix.parent.glob("*.m3u*") if path != backup} == {
        "mix.m3u8": ["02 Noon.flac", "four.mp3"],
        tab.saved()["file"]: ["02 Noon.flac"],
    }


def test_a_file_is_named_as_typed_and_its_state_is_told(visit, beets, mix):
    tab = visit(beets)
    tab.tolerate("409")
    road = mix.parent / "Road.m3u"
    tab.add_album()
    tab.name.fill("Road")
    tab.press("Control+s")
    expect(tab.saving).to_have_text("Saved to Road.m3u")

    road.unlink()
    tab.look_again()
    expect(tab.saving).to_have_text("File is gone: Road.m3u")
    tab.press("Control+s")
    tab.button("Save it again").click()
    expect(tab.saving).to_have_text("Saved to Road.m3u")

    beets.run("move", "artist:Sine Waves")
    expect(tab.saving).to_have_text("Old paths or labels in Road.m3u")
    tab.press("Control+s")
    expect(tab.saving).to_have_text("Saved to Road.m3u")
    paths = [road.parent / line for line in road.read_text().splitlines() if line[0] != "#"]
    assert [path.exists() for path in paths] == [True] * 4

    tab.choose("Save as")
    tab.page.keyboard.type("mix.m3u8\n")
    tab.button("Replace").click()
    expect(tab.saving).to_have_text("Saved to mix.m3u8")
    assert files_in(mix) == files_in(road)

    paths[1].unlink()
    tab.look_again()
    expect(tab.rows("Entries").filter(has_text="File is missing")).to_contain_text(["Noon"])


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
