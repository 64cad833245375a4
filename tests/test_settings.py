"""Every setting is checked, with a message that names it."""

import re
from unittest.mock import patch

import confuse
import pytest

from beetsplug.soundalike.settings import DEFAULTS, Settings

from support.folders import CHECKOUT

BAD_FOR_ALL = [{"a": 1}, [[1]]]
BAD = {
    "auto": ["maybe", 2],
    "jobs": [-1, 1.5, "two", True],
    "timeout": [0, "long", float("nan")],
    "excerpts": ["all", 3],
    "variety": [2, "0,3"],
    "variety_field": ["", 3],
    "relative_to": [3, "libary"],
    "prefix": [3],
    "playlists": [3, True],
    "playlists_ignore": [3],
    "history": [3],
    "exclude": [1999],
    "similar_limit": [0, 2.5],
    "host": ["", 8338],
    "port": [70_000, "web"],
    "password": [1234],
    "hostnames": [3],
    "musicnn": [3],
    "record_listens": ["maybe"],
    "mix_folder": [3],
    "refresh_minutes": [-1, "hourly"],
    "subsonic": [3, {"url": "http://127.0.0.1"}],
    "listeners": [3, {"a": {"history": 3}}, {3: None}, {"Default": None}],
    "mixes": [3, {"a": {"minuts": 5}}, {"a": {"shape": "up"}}, {"a": {"tracks": 2.5}}],
}


def parse(**settings):
    config = confuse.Configuration("test", read=False)
    config["soundalike"].set(settings)
    with patch("beets.config", config):
        return Settings.read()


@pytest.mark.parametrize("key", DEFAULTS)
def test_a_bad_value_names_its_key(key):
    for value in *BAD[key], *BAD_FOR_ALL:
        with pytest.raises(confuse.ConfigError, match=rf"soundalike\.{key}\b"):
            parse(**{key: value})


def test_numbers_may_be_quoted_and_settings_left_blank():
    assert parse(variety="0.5", port="80") == parse(variety=0.5, port=80)
    assert parse(**dict.fromkeys(DEFAULTS)) == parse()


def test_a_mistyped_key_is_named_with_the_likely_one(beets):
    beets.configure(exlude="genres:folk")
    assert "soundalike.exlude is not a setting: did you mean exclude?" in beets.error(
        "similar", "a"
    )


@pytest.mark.parametrize("page", ["README.md", "docs/guides/other-programs.md"])
def test_the_manuals_lists_of_plugins_keep_musicbrainz(empty, page):
    text = (CHECKOUT / page).read_text("utf-8")
    (line,) = re.findall("^plugins:.*", text, re.MULTILINE)
    (empty.home / "config.yaml").write_text(line)
    assert re.search("plugins: musicbrainz,.* soundalike", empty.run("version").stdout)


def test_a_heading_with_no_settings_and_an_exclusion_with_no_match(beets):
    beets.configure(exclude="gnere:audiobook")
    assert "soundalike.exclude: no track matches gnere:audiobook" in beets.status()
    (beets.home / "config.yaml").write_text(
        f"plugins: soundalike\ndirectory: {beets.music}\nsoundalike:\nplaylist:\n"
    )
    assert len(beets.ids("similar", "id:1")) == 10


@pytest.mark.parametrize(
    "setting",
    [
        {"variety": 2},
        {"excerpts": "all"},
        {"jobs": "many"},
        {"variety_field": "typo"},
        {"prefix": 1},
        {"auto": "often"},
    ],
)
def test_a_bad_setting_is_named(beets, setting):
    beets.configure(**setting)
    assert f"soundalike.{next(iter(setting))}" in beets.error("similar", "id:1")
