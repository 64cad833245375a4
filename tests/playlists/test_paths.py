"""New paths are spelled as a file's old ones are."""

import pytest

from beetsplug.soundalike.playlists.paths import PathStyle, style_of


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A/1.flac", "B b/2.flac"),
        ("A\\1.flac", "B b\\2.flac"),
        ("../music/A/1.flac", "../music/B b/2.flac"),
        ("/home/music/A/1.flac", "/home/music/B b/2.flac"),
        ("Moved/Since/1.flac", "B b/2.flac"),
        ("/home/music/Moved/A/1.flac", "/home/music/B b/2.flac"),
        ("/srv/A/1.flac", "/srv/B b/2.flac"),
        ("E:\\A\\1.flac", "E:\\B b\\2.flac"),
        ("file://E:\\A\\1.flac", "file://E:\\B b\\2.flac"),
        ("file:///home/music/A/1.flac", "file:///home/music/B%20b/2.flac"),
    ],
)
def test_new_paths_follow_the_old(old, new):
    pairs = [(old, "/home/music/A/1.flac")]
    style = style_of(pairs, PathStyle("/home/lists"), ["/home/lists", "/home/music"])
    assert style.spell("/home/music/B b/2.flac") == new
