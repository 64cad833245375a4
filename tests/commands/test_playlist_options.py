"""Playlist files in and out of the commands: `--playlist` and `-o`."""

import os
from pathlib import Path
from urllib.parse import quote

import pytest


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
