"""What each release stored opens whole. Never change `stored/`: add a folder for a new format."""

import json
import shutil

import pytest

from support.releases import SCHEMAS, kept_rows


def known_part(answer, expected):
    """An answer without the fields that later releases have added."""
    if isinstance(expected, dict):
        return {name: known_part(answer[name], value) for name, value in expected.items()}
    if isinstance(expected, list):
        return [known_part(*pair) for pair in zip(answer, expected, strict=True)]
    return answer


@pytest.mark.parametrize("folder", SCHEMAS, ids=lambda path: path.name)
def test_a_stored_library_opens_whole(empty, folder):
    shutil.copy(folder / "library.db", empty.home)
    expected, before = json.loads((folder / "expected.json").read_text("utf-8")), kept_rows(empty)
    assert (
        empty.ids("similar", "id:1", "--method", "sound", "-n", 3, "--variety", 0)
        == expected["similar"]
    )
    with empty.serving() as server:
        server.post("playlists/2/restore")
        server.edit({"id": 1}, "restore", keys=[2])
        for playlist in expected["playlists"]:
            assert known_part(server.get(f"playlists/{playlist['id']}"), playlist) == playlist
    empty.run("soundalike", "learn")
    assert kept_rows(empty) == before


def test_tables_from_a_newer_release_are_left_alone(beets):
    beets.sql("UPDATE soundalike_state SET value = 999 WHERE name = 'schema_version'")
    before = (beets.home / "library.db").read_bytes()
    assert "newer release" in beets.error("soundalike", "analyze")
    assert "newer release" in beets.error("soundalike", "serve", "--port", 0)
    assert (beets.home / "library.db").read_bytes() == before
