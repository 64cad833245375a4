"""Opening and saving playlist files on the page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.demo import ALBUM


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
