"""`$tempo`, `$key`, `$energy` and `$sounds`, wherever beets takes a field."""

import pytest
from mediafile import MediaFile

from support.playlists import read_playlist


@pytest.fixture
def measured(beets):
    """Track n has a tempo of 100 + n, except the first, which has no beat and no key."""
    beets.sql(
        """REPLACE INTO soundalike_measures
           SELECT analysis_id, m.version, nullif(100 + item_id, 101),
               CASE item_id WHEN 2 THEN 'A#m' WHEN 3 THEN 'A#' END, item_id / 50.0,
               CASE item_id WHEN 2 THEN 'calm, hard rock' WHEN 3 THEN 'rock, hip-hop' END
           FROM soundalike_files JOIN soundalike_measures m USING (analysis_id)"""
    )
    return beets


def shown(beets, template, *query):
    return beets.run("ls", "-f", template, *query).stdout.splitlines()


def test_the_analysis_measures_them(analysed):
    ambient, techno = (analysed.json("mix", f"genres:{name}") for name in ("Ambient", "Techno"))
    assert all(one["tempo"] for one in techno)
    assert sum(one["energy"] for one in ambient) < sum(one["energy"] for one in techno)
    assert analysed.ids("ls", "sounds:quiet") == analysed.ids("ls", "energy:..0.35")
    assert not analysed.sql("SELECT 1 FROM item_attributes WHERE key IN ('tempo', 'energy')")


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("tempo:103..105", [3, 4, 5]),
        ("tempo:..103", [2, 3]),
        ("tempo:148", [48]),
        ("^tempo:103..", [1, 2]),
        ("tempo::^10[23]", [2, 3]),
        ("tempo:104 , title::^Dawn$ energy:..0.02", [1, 4]),
        ("key:Bbm", [2]),
        ("key:a#", [3]),
        ("sounds:rock", [3]),
        ("sounds:Relaxing", [2]),
        ("sounds:hiphop", [3]),
    ],
)
def test_queries_agree_in_beets_the_commands_and_the_page(measured, server, query, ids):
    assert sorted(measured.ids("ls", *query.split())) == ids
    assert sorted(measured.ids("mix", "--from", query)) == ids
    assert sorted(track["id"] for track in server.get("tracks", q=query)["tracks"]) == ids


def test_formats_and_sorts(measured, server):
    assert shown(measured, "$tempo|$key|$energy|%if{$tempo,beat}", "id:1..2", "id+") == [
        "||0.02|",
        "102|A#m|0.04|beat",
    ]
    measured.run("modify", "-yWM", "id:9", "bpm=99")
    assert measured.ids("ls", "id:..10", "tempo+")[:3] == [1, 9, 2]
    assert server.get("tracks", q="tempo-")["tracks"][0]["tempo"] == 148


def test_a_mistake_names_the_known_words(analysed):
    assert "use one of 00s, " in analysed.error("ls", "sounds:purple")
    assert "mellow" in analysed.error("mix", "sounds:purple")
    assert "an int or a float" in analysed.error("ls", "tempo:fast")


@pytest.mark.parametrize("types", [{}, {"types": {"tempo": "int"}}])
def test_the_users_own_values_win(measured, server, types):
    measured.configure(plugins=types)
    measured.run("modify", "-yWM", "id:2", "bpm=170", "initial_key=8A", "sounds=purple")
    measured.run("modify", "-yWM", "id:3", "bpm=170", "tempo=85", "energy=high")
    assert shown(measured, "$tempo $key $energy $sounds", "id:2..3", "id+") == [
        "170 8a 0.04 purple",
        "85 A# high rock, hip-hop",
    ]
    for query, ids in {"tempo:170": [2], "tempo:..103": [3], "key:8a": [2], "key:A#m": []}.items():
        assert measured.ids("ls", query) == ids
    assert measured.ids("ls", "energy:high") == measured.ids("ls", "energy-")[:1] == [3]
    assert (measured.ids("ls", "sounds:purple"), 3 in measured.ids("ls", "energy:..1")) == (
        [2],
        False,
    )
    assert server.get("tracks/2")["tempo"] == 170
    measured.run("modify", "-yWM", "id:3", "tempo!")
    assert shown(measured, "$tempo", "id:3") == ["170"]


@pytest.mark.parametrize(
    ("given", "query"),
    [
        ("sounds=disco", "sounds:disco"),
        ("sounds=jazz; live", "sounds:jazz"),
        ("key=F# minor", "key:F#"),
        ("energy=-3", "energy:-5..0"),
    ],
)
def test_the_users_own_values_are_found_as_beets_would_find_them(measured, given, query):
    measured.run("modify", "-yWM", "id:7", given)
    assert measured.ids("ls", query) == [7]


def test_an_album_matches_by_its_tracks(measured):
    assert measured.ids("ls", "-a", "tempo:104..105") == [1, 2]
    assert measured.ids("ls", "-a", "^tempo:105..") == [1]


def test_tracks_that_are_not_measured_yet_are_named_as_the_cause(beets):
    beets.sql("DELETE FROM soundalike_descriptors WHERE name = 'pulse' AND analysis_id <= 3")
    assert "tempo and key, so far: 3 (run" in beets.status()
    assert "not all tracks are measured yet" in beets.error("mix", "tempo:300..")
    beets.analyze()
    assert "so far" not in beets.status()
    assert "the only sounds are calm" in beets.error("mix", "sounds:jazz")


def test_an_inline_field_of_the_same_name_wins(measured):
    measured.configure(plugins={"inline": {}})
    config = measured.home / "config.yaml"
    config.write_text(config.read_text()[:-1] + ', "item_fields": {"key": "title.upper()"}}')
    assert shown(measured, "$key $tempo", "id:2", "key:NOON") == ["NOON 102"]


def test_a_library_that_was_never_analysed_has_none_and_is_not_changed(empty, analysed):
    empty.run("import", analysed.music / "Sine Waves")
    empty.run("modify", "-yWM", "id:2", "bpm=90")
    before = empty.dump()
    assert shown(empty, "$id $tempo$key", "tempo:80..", ",", "sounds:calm", ",", "id:1", "id+") == [
        "1 ",
        "2 90",
    ]
    assert empty.dump() == before


def test_a_smart_playlist_takes_them(measured):
    lists = [{"name": "run.m3u", "query": "tempo:146.. tempo-"}]
    measured.configure(plugins={"smartplaylist": {"playlist_dir": "smart", "playlists": lists}})
    measured.run("splupdate")
    entries = read_playlist(measured.home / "smart/run.m3u")
    assert [entry.location for entry in entries] == shown(measured, "$path", "id:46..", "id-")


def test_tag_writes_them_only_where_they_are_lacking(measured):
    paths = shown(measured, "$path", "id:1..4", "id+")
    measured.run("modify", "-ywM", "id:4", "bpm=77")
    measured.run("modify", "-yWM", "id:3", "tempo=206")
    measured.run("soundalike", "tag", "bpm", "id:1..4", "-p")
    assert MediaFile(paths[1]).bpm in {None, 0}
    for field in "bpm", "initial_key":
        measured.run("soundalike", "tag", field, "id:1..4", "-yw")
    assert [(MediaFile(path).bpm or 0, MediaFile(path).initial_key or "") for path in paths] == [
        *[(0, ""), (102, "A#m"), (206, "A#"), (77, "")]
    ]
    assert measured.ids("ls", "bpm:102") == [2]
