"""Reading and writing M3U, PLS and XSPF."""

import os
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.playlists import Entry
from beetsplug.soundalike.playlists.paths import PathStyle
from beetsplug.soundalike.playlists.writing import m3u

from support.linux import linux_only
from support.memory import item, matcher_of
from support.playlists import read_playlist

TEXT = "#EXTM3U\n#EXTINF:61,Björk - Jóga\nBjörk/Jóga.flac\n# a note\nA/Don\u2019t.mp3\n"
ENTRIES = [Entry("Björk/Jóga.flac", "Björk - Jóga", 61), Entry("A/Don\u2019t.mp3")]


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


def test_files_that_are_no_playlist_are_refused(tmp_path):
    path = tmp_path / "a.m3u"
    path.write_bytes(bytes(range(256)))
    with pytest.raises(SoundalikeError, match="not text"):
        read_playlist(path)
    os.truncate(path, 10**9)
    with pytest.raises(SoundalikeError, match="limit of 50 MB"):
        read_playlist(path)


NAMES = st.binary(min_size=1, max_size=8).map(os.fsdecode) | st.text(
    "#% \n\\'\"~.:é\u96e8a", min_size=1, max_size=8
)


@linux_only
@given(
    names=st.lists(NAMES.filter(lambda n: not {"/", "\0"} & set(n)), min_size=1, unique=True),
    label=st.text(),
    base=st.sampled_from([None, "/music", "/lists"]),
)
@example(names=["\1", "a"], label="", base=None)
def test_written_playlists_read_back_whatever_the_names(tmp_path_factory, names, label, base):
    paths = [f"/music/{name}.mp3" for name in names]
    written = tmp_path_factory.getbasetemp() / "round.m3u8"
    written.write_bytes(m3u(Entry(PathStyle(base).spell(path), label) for path in paths))
    with matcher_of(map(item, paths)) as matcher:
        found = matcher.match(Path(base or "/", written.name), read_playlist(written))
    assert [track and (track.id, track.path) for track in found] == list(enumerate(paths, 1))
