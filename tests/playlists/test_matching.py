"""Playlist files in and out."""

import os
import unicodedata
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.playlists import Entry, mending
from beetsplug.soundalike.playlists.lookup import Known
from beetsplug.soundalike.playlists.matching import Matcher
from beetsplug.soundalike.playlists.paths import PathStyle
from beetsplug.soundalike.playlists.writing import write_playlist

from support.linux import linux_only
from support.playlists import read_playlist

TEXT = "#EXTM3U\n#EXTINF:61,Björk - Jóga\nBjörk/Jóga.flac\n# a note\nA/Don\u2019t.mp3\n"
ENTRIES = [Entry("Björk/Jóga.flac", "Björk - Jóga", 61), Entry("A/Don\u2019t.mp3")]
LIBRARY = [
    Known(1, "/music/Björk/Homogenic/02 Jóga.flac", "Björk", "Jóga", 305),
    Known(2, "/music/A/Hits/01 Intro.mp3", "A", "Intro", 40),
    Known(3, "/music/B/Best/01 Intro.mp3", "B", "Intro", 40),
    Known(4, "/music/A/Hits/1+1 = 100% #1 %20.mp3", "A", "Sum", 100),
    Known(5, "/music/C/Both/Song.mp3", "C", "Song", 100),
    Known(6, "/music/C/Both/Song.flac", "C", "Song", 100),
    Known(7, "/elsewhere/rips/D/Tune.ogg", "D", "Tune", 100),
    Known(8, "/music/E/Gold/CD1/01 Prologue.mp3", "E", "Prologue", 50),
    Known(9, "/music/E/Gold/CD1/02 Ferry.mp3", "E", "Ferry", 200, recording_id="first"),
    Known(10, "/music/E/Again/07 Ferry.mp3", "E", "Ferry", 201, recording_id="second"),
    Known(11, "/music/E/Gold/CD1/03 Quay.mp3", "E", "Quay", 200),
    Known(12, "/music/F/Dunes/Dunes.flac", "F", "Dunes", 2500),
    Known(13, "/music/F/Rip/track0001.flac", "F", "Sand", 100),
    Known(14, "/elsewhere/Al Day/Sides/Reel.ogg", "Al Day & His Band", "Reel", 100),
    Known(15, "/music/_/_/Hum.ogg", "Unknown Artist", "Hum", 100),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "  \n\n"])
def test_any_encoding_and_line_end_reads_the_same(tmp_path, encoding, newline):
    (tmp_path / "a.M3U").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_playlist(tmp_path / "a.M3U") == ENTRIES


@given(
    name=st.text(st.characters(codec="cp1252", categories=["L"]), min_size=1, max_size=12),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
)
def test_short_lists_are_not_misread(tmp_path_factory, name, encoding):
    path = tmp_path_factory.getbasetemp() / "short.m3u"
    path.write_bytes(f"{name}.mp3".encode(encoding))
    assert read_playlist(path) == [Entry(f"{name}.mp3")]


def test_pls_and_xspf_give_the_same_entries(tmp_path):
    (tmp_path / "a.PLS").write_text(
        "[playlist]\nFile10=A/Don\u2019t.mp3\nLength10=-1\n"
        "file2 = Björk/Jóga.flac\nTitle2=Björk - Jóga\nLength2=61",
        "utf-16",
    )
    (tmp_path / "a.xspf").write_text(
        """<?xml version="1.0" encoding="UTF-8"?><playlist xmlns="http://xspf.org/ns/0/"><title>T</title>
        <trackList><track><location>Björk/Jóga.flac</location><creator>Björk</creator>
        <title>Jóga</title><duration>61000</duration></track>
        <track><location>A/Don&#8217;t.mp3</location></track></trackList></playlist>""",
        "utf-8",
    )
    assert read_playlist(tmp_path / "a.PLS") == read_playlist(tmp_path / "a.xspf") == ENTRIES


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "a.xspf").write_text('<!DOCTYPE p [<!ENTITY a "b">]><playlist>&a;</playlist>')
    with pytest.raises(SoundalikeError, match="entities"):
        read_playlist(tmp_path / "a.xspf")


def test_a_mark_left_by_a_deleted_suggestion_marks_nothing(tmp_path):
    path = tmp_path / "a.m3u"
    write_playlist(path, [Entry(name, name, suggested=True) for name in "ab"])
    path.write_text(path.read_text().replace("#EXTINF:-1,b\nb\n", "mine\n"))
    assert [entry.suggested for entry in read_playlist(path)] == [True, False]


def test_files_that_are_no_playlist_are_refused(tmp_path):
    path = tmp_path / "a.m3u"
    path.write_bytes(bytes(range(256)))
    with pytest.raises(SoundalikeError, match="not text"):
        read_playlist(path)
    os.truncate(path, 10**9)
    with pytest.raises(SoundalikeError, match="limit of 50 MB"):
        read_playlist(path)


@linux_only
@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (Entry("/music/Björk/Homogenic/02 Jóga.flac"), 1),
        (Entry("../Björk/Homogenic/02 Jóga.flac"), 1),
        (Entry("Björk\\Homogenic\\02 Jóga.flac"), 1),
        (Entry("file:///music/Bj%C3%B6rk/Homogenic/02%20J%C3%B3ga.flac"), 1),
        (Entry("file:///E:/Music/Bj%C3%B6rk/Homogenic/02%20J%C3%B3ga.flac"), 1),
        (Entry(unicodedata.normalize("NFD", "E:\\Music\\BJÖRK\\homogenic\\02 jóga.MP3")), 1),
        (Entry("old/place.mp3", "bjork - JOGA"), 1),
        (Entry("/srv/A/Hits/1+1 = 100% #1 %20.mp3"), 4),
        (Entry("/srv/A/Hits/01 Intro.mp3"), 2),
        (Entry("/srv/C/Both/Song.flac"), 6),
        (Entry("F:/D/Tune.ogg"), 7),
        (Entry("01 Intro.mp3", "B - Intro", 40), 3),
        (Entry("old/place.mp3", "Jóga - Björk", 300), 1),
        (Entry("smb://nas/share/Bj%C3%B6rk/Homogenic/02%20J%C3%B3ga.flac"), 1),
        (Entry("Live/05 Jóga.mp3", "Björk - Jóga", 400), None),
        (Entry("spotify:track:123", "Björk - Jóga"), 1),
        (Entry("01 Intro.mp3"), None),
        (Entry("/srv/Z/Homogenic/02 Jóga.mp3", "Z - Jóga", 200), None),
        (Entry("02 Jóga.mp3", "Z - Jóga"), None),
        (Entry("02 Jóga.mp3"), 1),
        (Entry("/srv/Z/Hits/01 Intro.mp3"), None),
        (Entry("/srv/Z/Other/02 Jóga.flac"), None),
        (Entry("/srv/C/Both/Song.ogg", "C - Song", 100), 5),
        (Entry("gone.mp3", "A - Intro", 300), None),
        (Entry("https://example.org/A/Hits/01 Intro.mp3", "A - Intro"), 2),
        (Entry("https://example.org/A/Hits/01 Intro.mp3"), None),
        (Entry("A/Hits/album.cue/track0003"), None),
        (Entry("F/Dunes/Dunes.cue/track0001", "F - Dunes"), None),
        (Entry("F/Dunes/Dunes.cue/track0001", "F - Dunes", 200), None),
        (Entry("F/Dunes/Dunes.cue/track0001", "F - Sand", 100), 13),
        (Entry("F/Dunes/Dunes.cue"), None),
        (Entry("01 Prologue.mp3"), None),
        (Entry("/srv/Z/Sides/Reel.ogg"), None),
        (Entry("gone.mp3", "Ed Roy & His Band - Reel"), None),
        (Entry("gone.mp3", "Al Day - Reel"), 14),
        (Entry("01 Prologue.mp3", "Z - Prologue", 50), None),
        (Entry("/srv/Z/Homogenic/02 Jóga.mp3"), None),
        (Entry("/srv/Z/Gold/CD1/03 Quay.mp3"), None),
        (Entry("/srv/The E/Gold/CD1/01 Prologue.mp3"), 8),
        (Entry("/sdcard/Music/Homogenic/02 Jóga.mp3"), 1),
        (Entry("/srv/Z/Homogenic/02 Jóga.mp3", "Z - Jóga", 305), 1),
        (Entry("gone.mp3", "E - Ferry", 200), None),
        (Entry("gone.mp3", "E feat. G \u2013 Quay (2009 Remaster)", 200), 11),
        (Entry("gone.mp3", "E: Quay"), 11),
        (Entry("gone.mp3", "E - Quay (Album Version)", 200), 11),
        (Entry("gone.mp3", "E - Quay (Spanish Version)", 200), None),
        (Entry("gone.mp3", "Unknown Artist - Hum", 100), 15),
        (Entry("/Volumes/USB/Homogenic/02 Jóga.mp3"), 1),
        (Entry("/srv/Day, Al/Sides/Reel.ogg"), 14),
        (Entry("03 Quay.mp3", "03 - Quay", 200), 11),
        (Entry("gone.mp3", "E - Quay (Instrumental)", 200), None),
    ],
)
def test_an_entry_matches_only_where_one_track_fits(entry, expected):
    (track,) = Matcher(LIBRARY, "/music").match([entry], ["/music/lists"])
    assert (track and track.id) == expected


@linux_only
@pytest.mark.parametrize(
    ("folder", "names", "expected"),
    [
        ("/lists", ["01 Prologue", "02 Ferry", "03 Quay", "04 Lost"], [8, 9, 11, None]),
        ("/lists", ["01 Prologue", "02 Jóga"], [None, 1]),
        ("/lists", ["01 Prologue", "02 Other", "03 Quay", "04 Lost"], [None] * 4),
        ("/music/A/Hits", ["01 Intro", "03 Quay"], [2, None]),
    ],
)
def test_bare_names_match_only_where_the_rest_of_the_list_agrees(folder, names, expected):
    entries = [Entry(f"{name}.mp3") for name in names]
    assert [t and t.id for t in Matcher(LIBRARY, "/music").match(entries, [folder])] == expected


NAMES = st.binary(min_size=1, max_size=8).map(os.fsdecode) | st.text(
    "#% \n\\'\"~.:é\u96e8a", min_size=1, max_size=8
)


@linux_only
@given(
    names=st.lists(NAMES.filter(lambda n: not {"/", "\0"} & set(n)), min_size=1, unique=True),
    label=st.text(),
    base=st.sampled_from([None, "/music", "/lists"]),
)
def test_written_playlists_read_back_whatever_the_names(tmp_path_factory, names, label, base):
    tracks = [Known(i, f"/music/{name}.mp3") for i, name in enumerate(names)]
    path = tmp_path_factory.getbasetemp() / "round.m3u8"
    write_playlist(
        path, [Entry(PathStyle(base).spell(t.path), label) for t in tracks], replace=True
    )
    matcher = Matcher(tracks, "/music")
    assert matcher.match(read_playlist(path), [base or "/"]) == tracks


def locations(path):
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def test_similar_writes_its_results_and_replaces_only_with_force(analysed, tmp_path):
    path = tmp_path / "out.m3u8"
    paths = analysed.run("similar", "id:1", "-p", "-o", path).stdout.splitlines()
    assert [str((tmp_path / location).resolve()) for location in locations(path)] == paths
    assert not any(map(os.path.isabs, locations(path)))
    assert "--force" in analysed.error("similar", "id:1", "-n", 2, "-o", path)
    assert len(locations(path)) == 10
    analysed.run("similar", "id:1", "-n", 2, "-o", path, "--force")
    assert len(locations(path)) == 2
    assert os.listdir(tmp_path) == ["out.m3u8"]


def test_output_that_cannot_be_a_playlist_is_refused(analysed, tmp_path):
    assert ".m3u" in analysed.error("similar", "id:1", "-o", tmp_path / "a.flac", "--force")
    assert "cannot write" in analysed.error("similar", "id:1", "-o", tmp_path / "no" / "a.m3u")


@pytest.mark.parametrize(
    ("settings", "start"),
    [
        ({"relative_to": "library"}, ""),
        ({"prefix": "/container/music"}, "/container/music/"),
        ({"prefix": "file:///srv"}, "file:///srv/"),
        ({"relative_to": "."}, "music/"),
        ({"relative_to": "absolute"}, "{music}/"),
    ],
)
def test_paths_follow_the_settings_and_read_back(beets, settings, start):
    beets.configure(**settings)
    path = beets.home / "out.m3u"
    (track,) = beets.run("similar", "id:1", "-n", 1, "-p", "-o", path).stdout.splitlines()
    relative = Path(track).relative_to(beets.music).as_posix()
    relative = quote(relative) if "://" in start else relative
    assert locations(path) == [start.format(music=beets.music) + relative]
    assert beets.ids("completeset", "--playlist", path) == beets.ids("completeset", track)


def test_completing_a_playlist_keeps_its_order_and_names_what_is_unmatched(analysed, tmp_path):
    given = ["Slow Tides/03 Dusk.flac", "https://example.org/radio", "Fog Machines/01 Dawn.flac"]
    path, out = tmp_path / "in.m3u", tmp_path / "out.m3u"
    path.write_text("\n".join(given))
    done = analysed.run("completeset", "--playlist", path, "-n", 3, "-p", "-o", out)
    assert "1 of 3 entries:\n  https://example.org/radio" in done.stderr
    expected = [analysed.music / given[0], analysed.music / given[2], *done.stdout.splitlines()]
    assert [(tmp_path / line).resolve() for line in locations(out)] == list(map(Path, expected))

    analysed.run("completeset", "--playlist", path, "-n", 3, "-o", path, "--force")
    assert locations(path) == [locations(out)[0], given[1], *locations(out)[1:]]
    assert [locations(backup) for backup in tmp_path.rglob("*.bak")] == [given]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#EXTM3U", "lists no tracks"),
        ("", "lists no tracks"),
        ("x.mp3", "no entry"),
        (None, "no file and no saved playlist"),
    ],
)
def test_a_playlist_without_seeds(analysed, tmp_path, text, message):
    if text is not None:
        (tmp_path / "a.m3u").write_text(text)
    assert message in analysed.error("completeset", "--playlist", tmp_path / "a.m3u")


def test_a_folder_with_several_of_our_albums_is_no_other_artist():
    entries = [Entry(f"/srv/Holiday/{name}") for name in ("Homogenic/02 Jóga.mp3", "D/Tune.ogg")]
    entries += [Entry("/srv/Holiday/Sides/Reel.ogg"), Entry("/srv/Z/Gold/CD1/03 Quay.mp3")]
    assert [t and t.id for t in Matcher(LIBRARY, "/music").match(entries, [])] == [1, 7, 14, None]


@pytest.mark.parametrize(
    ("old", "mended"),
    [("Ann - Old Name", True), ("Ann - Haerth Song", True), ("Ann - Our first dance", False)],
)
def test_only_a_label_that_shows_earlier_tags_is_mended(old, mended):
    label = mending.label(old, "Ann - Hearth Song", "Ann/01 Old Name.flac", from_tags=False)
    assert label == ("Ann - Hearth Song" if mended else old)
