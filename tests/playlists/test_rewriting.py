"""Changing, merging and mending the lines of a playlist file."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.playlists import Entry, mending
from beetsplug.soundalike.playlists.pairing import merged
from beetsplug.soundalike.playlists.rewriting import rewritten

from support.playlists import parse_playlist

LINES = st.sampled_from(["", " ", "#EXTM3U", "# é", "#EXTINF:3,A - B", "a.mp3", " bé.mp3 "])
KEYS = st.lists(st.integers(0, 9), unique=True)


@pytest.mark.parametrize(
    ("old", "mended"),
    [("Ann - Old Name", True), ("Ann - Haerth Song", True), ("Ann - Our first dance", False)],
)
def test_only_a_label_that_shows_earlier_tags_is_mended(old, mended):
    label = mending.label(old, "Ann - Hearth Song", "Ann/01 Old Name.flac", from_tags=False)
    assert label == ("Ann - Hearth Song" if mended else old)


@given(
    st.lists(LINES, min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(
        [(b"", "utf-8"), (b"", "cp1252"), (b"", "utf-8-sig"), (codecs.BOM_UTF16_BE, "utf-16-be")]
    ),
)
def test_adding_an_entry_leaves_every_other_byte(lines, line_end, encoding):
    data = encoding[0] + line_end.join([*lines, "é.mp3", ""]).encode(encoding[1])
    old, new = parse_playlist(data, ".m3u"), Entry("ü.mp3", "Ü", 3, suggested=True)
    result = rewritten(data, [*enumerate(old), (None, new)])
    assert result.startswith(data)
    assert parse_playlist(result, ".m3u") == [*old, new]


def test_a_path_that_the_encoding_lacks_is_refused():
    with pytest.raises(SoundalikeError, match="convert it to UTF-8"):
        rewritten("é.mp3\n".encode("cp1252"), [(None, Entry("曲.mp3"))])


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("12345", "12346", "123456"),
        ("4123", "12346", "41236"),
        ("2134", "1243", "2143"),
        ("134", "16234", "1634"),
        ("4123", "123", "123"),
        ("123", "4123", "123"),
        ("12534", "61234", "612534"),
    ],
)
def test_a_merge_keeps_both_sides_changes(ours, theirs, expected):
    assert merged(list("1234"), list(ours), list(theirs)) == list(expected)


@given(KEYS, KEYS, KEYS)
def test_a_merge_loses_only_what_one_side_removed(base, ours, theirs):
    kept = {key for key in ours + theirs if key not in base or (key in ours and key in theirs)}
    assert sorted(merged(base, ours, theirs)) == sorted(kept)
    assert merged(base, base, theirs) == theirs
    assert merged(base, ours, base) == ours
