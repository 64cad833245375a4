"""Odd libraries, files and names, as they are met on the page."""

import numpy as np
from playwright.sync_api import expect

from support.audio import RATE, encode, song


def test_a_tiny_untagged_library_with_copies_and_bad_files(visit, empty):
    songs = {
        "a": song("Low Passes"),
        "a copy": song("Low Passes"),
        "b": song("Sine Waves"),
        "broken": song("Low Passes", seconds=5),
        "short": song("Low Passes", seconds=1),
        "silent": np.zeros(32 * RATE),
    }
    for name, samples in songs.items():
        encode(empty.music / f"{name}.flac", samples)
    empty.run("import", "-s", empty.music)
    (empty.music / "broken.flac").write_bytes(b"not audio")
    empty.analyze()
    tab = visit(empty)
    tab.tolerate("400")

    tab.go("Artists")
    expect(tab.page.get_by_text("No artists here")).to_be_visible()
    tab.go("Tracks")
    tab.button("Add: a.flac by Unknown artist").click()
    expect(tab.titles("Suggestions")).to_have_text(["b.flac"])
    tab.rows("Tracks").get_by_role("button", name="Preview broken.flac").click()
    expect(tab.notices).to_contain_text("“broken.flac” cannot be played. Cannot use broken.flac")

    tab.button("Add: b.flac by Unknown artist").first.click()
    expect(tab.page.locator("#suggestions-state")).to_contain_text("no other analysed track")
    tab.button("Radio").click()
    expect(tab.notices).to_contain_text("no other analysed track")

    tab.page.get_by_role("link", name="3 skipped").click()
    expect(tab.titles("Skipped or missing files")).to_have_text(
        ["broken.flac", "short.flac", "silent.flac"]
    )
    expect(tab.rows("Skipped or missing files")).to_contain_text(["damaged", "3 seconds", "Silent"])
    tab.go("Map")
    tab.page.locator("#map-legend button").first.click()
    expect(tab.page.locator("#selection-size")).to_have_text("3 tracks selected")


def test_playlist_files_that_are_foreign_empty_refused_or_long(tab):
    tab.tolerate("400")
    summary = tab.page.locator("#summary")

    def pick(name, data):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        tab.page.locator("#picker").set_input_files(file)

    noon = r"E:\Music\Low Passes\02 Noon.flac"
    lines = [noon, "#EXTINF:-1,<b>News</b>", "http://radio.invalid/", "live.cue/track0003", noon]
    pick("windows.M3U", "\r\n".join(lines).encode("utf-16"))
    expect(tab.notices).to_contain_text("2 of 4 tracks could not be found")
    titles = ["Noon", "<b>News</b>", "live.cue/track0003", "Noon"]
    expect(tab.titles()).to_have_text(titles)

    for row in tab.rows("Entries").first, tab.rows("Entries").last:
        row.get_by_role("button", name="Play Noon").click()
        expect(row.locator(".playing")).to_be_visible()
        expect(tab.rows("Entries").locator(".playing")).to_have_count(1)
    tab.press("k")

    tab.button("Remove: Noon by Low Passes").first.click()
    expect(tab.titles()).to_have_text(titles[1:])
    tab.button("Undo").click()
    pick("empty.m3u", b"")
    expect(tab.notices).to_contain_text("not opened: empty.m3u lists no tracks")
    pick("odd.xspf", b'<!DOCTYPE playlist [<!ENTITY a "b">]><playlist>&a;</playlist>')
    expect(tab.notices).to_contain_text("XML entities")
    expect(tab.titles()).to_have_text(titles)

    names = {
        "/Users/ana/Music/iTunes/iTunes Media/Music/Band/Record/07 Far.m4a": "07 Far.m4a",
        r"D:\Old\100% Pure.mp3": "100% Pure.mp3",
        "file:///srv/music/Caf%C3%A9%20Song.ogg": "Café Song.ogg",
        "https://media.invalid/a/b/Show%201.mp3?key=x/y": "Show 1.mp3",
        "http://radio.invalid/live": "radio.invalid/live",
        "https://video.invalid/watch?v=aaa": "video.invalid/watch?v=aaa",
        "https://video.invalid/?v=bbb": "video.invalid?v=bbb",
    }
    pick("unlabelled.m3u8", "\n".join(names).encode())
    expect(tab.titles()).to_have_text(list(names.values()))
    expect(tab.rows("Entries").first).to_contain_text("Not in the library · /Users/ana/Music")

    pick("long.m3u", "\n".join([*[noon] * 19_999, "last.mp3"]).encode())
    expect(summary).to_contain_text("20,000 tracks")
    tab.rows("Entries").get_by_role("button").first.press("End")
    expect(tab.rows("Entries").last).to_contain_text("last.mp3")
    tab.press("Delete")
    expect(summary).to_contain_text("19,999 tracks")


def test_odd_names_a_locked_library_and_an_unmounted_drive(visit, beets):
    title, name = "=1+1\n../<i>x</i>", "=../<i>mix</i>"
    beets.sql("UPDATE items SET title = ? WHERE title = 'Dawn'", title)
    tab = visit(beets)
    tab.tolerate("503")
    tab.tolerate("404")
    tab.add_album()
    tab.add_album("Low Passes")
    tab.page.get_by_label("Playlist name").fill(name)
    tab.press("Enter")
    expect(tab.page).to_have_title(f"{name} · Soundalike")
    expect(tab.titles().first).to_have_text(title)
    with tab.page.expect_download() as download:
        tab.choose("Download as M3U8")
    assert download.value.suggested_filename == "=..__i_mix__i_.m3u8"

    with beets.locked("EXCLUSIVE"):
        tab.go("Tracks")
        tab.button("Play the playlist").click()
        expect(tab.page.locator("#library-state")).to_contain_text("has locked the library")
        expect(tab.notices).to_contain_text("has locked the library")
    expect(tab.rows("Tracks").first).to_be_visible()
    expect(tab.playing).to_have_text(title)

    away = beets.music.rename(beets.home / "away")
    tab.page.locator("#toggle").click()
    expect(tab.notices).to_contain_text("Is the drive with your music connected?")
    away.rename(beets.music)
    tab.page.locator("#toggle").click()
    tab.expect_time_past(0)


def test_the_password_can_be_in_the_address(visit, beets):
    beets.configure(password="open sesame")
    tab = visit(beets, login="me:open%20sesame@")
    tab.add_album()
    tab.go("Tracks")
    tab.button("Play the playlist").click()
    tab.expect_time_past(0)
    with tab.page.expect_download() as download:
        tab.choose("Download as M3U8")
    assert "Dawn" in download.value.path().read_text()


def test_the_encoding_is_named_as_the_cause_of_unmatched_entries(tab):
    data = "Low Passes/02 Noon.flac\nЛуна/Вечер.flac\n".encode("cp1251")  # noqa: RUF001
    file = {"name": "old.m3u", "mimeType": "text/plain", "buffer": data}
    tab.page.locator("#picker").set_input_files(file)
    expect(tab.notices).to_contain_text("The encoding is not UTF-8")
