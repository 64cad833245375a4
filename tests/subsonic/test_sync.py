"""`beet soundalike sync`, with a real Supysonic."""

import json
from hashlib import md5

import pytest
import urllib3

from beetsplug.soundalike.errors import ServerError
from beetsplug.soundalike.subsonic import client

from support.demo import artists
from support.nginx import free_ports
from support.subsonic import PASSWORD, go_between, songs_in
from support.waiting import wait_for

FOG = "Fog Machines", "Dawn"
PORCH = ["Fog Machines/Dawn", "Porch Lights/Dawn", "Porch Lights/Noon", "Porch Lights/Dusk"]


def sync(beets):
    return beets.run("soundalike", "sync").stdout


def make(user, songs, name, keys):
    user.call("createPlaylist", name=name, songId=[songs[key]["id"] for key in keys])


def keys(playlist):
    return [f"{song['artist']}/{song['title']}" for song in playlist.get("entry", [])]


def test_a_playlist_on_the_server_changes_suggestions_and_a_mix_appears(beets, user, songs):
    assert "Porch Lights" not in artists(beets.json("similar", *FOG, "-n", 5))
    make(user, songs, "Porch", PORCH)
    said = sync(beets)
    assert said.startswith("Matched 48 of the server's 48 songs.\nRead 1 playlist, and")
    assert "Porch Lights" in artists(beets.json("similar", *FOG, "-n", 5))
    mixes = {name: one for name, one in user.playlists().items() if name != "Porch"}
    assert len(mixes) >= 3
    assert all(name.startswith("Soundalike: ") and keys(one) for name, one in mixes.items())

    assert "Published" not in sync(beets)
    assert user.playlists().keys() == {"Porch", *mixes}
    assert "Learned from 1 playlist, with 4 tracks." in beets.status()
    beets.configure()
    assert "Porch Lights" not in artists(beets.json("similar", *FOG, "-n", 5))


def test_only_the_users_own_choices_are_learned(beets, user, admin, between, songs):
    for owner, name in (other := admin.another(), "Theirs"), (user, "Smart"), (user, "File"):
        make(owner, songs, name, PORCH)
    other.call("updatePlaylist", playlistId=other.playlists()["Theirs"]["id"], public="true")

    def as_navidrome(method, form, answer):
        for one in answer.get("playlists", {}).get("playlist", []):
            one["readonly"] = one["name"] == "Smart"
            if one["name"] == "File":
                one["comment"] = "Auto-imported from 'Mix 1.m3u'"

    between.change = as_navidrome
    assert "Read 0 playlists" in sync(beets)
    other.call("deletePlaylist", id=other.playlists()["Theirs"]["id"])


def test_stars_ratings_and_plays_shape_mixes(beets, user, between, songs):
    user.call("star", id=[songs[f"Strobe Lights/{title}"]["id"] for title in ("Dawn", "Noon")])
    user.call("setRating", id=songs["Slow Tides/Dawn"]["id"], rating=1)

    def count_plays(method, form, answer):
        for song in songs_in(answer):
            if song["artist"] == "Low Passes":
                song |= {"playCount": 9, "played": "2020-05-01T10:00:00.123456789Z"}

    between.change = count_plays
    assert "the plays or ratings of 7 tracks" in sync(beets)
    suggested = beets.run("similar", *FOG, "-n", 47, "--variety", 0, "-f", "$artist/$title").stdout
    assert len(suggested.splitlines()) == 46
    assert "Slow Tides/Dawn" not in suggested
    mix = beets.json("mix", "-n", 4, "--familiar", 1, "--seed", 1)
    assert set(artists(mix)) <= {"Strobe Lights", "Low Passes"}
    assert "too few" not in beets.status()


def test_the_pages_playlists_follow_until_they_are_edited_there(beets, user, songs):
    make(user, songs, "Taken", PORCH)
    with beets.serving() as page:
        made = {
            name: page.post("playlists", name=name, ids=[1, 2])
            for name in ("Run & <b>", "Kept", "Gone", "Taken")
        }
        assert "edited elsewhere has the name:\n  Taken" in sync(beets)
        before = user.playlists()
        user.call("updatePlaylist", playlistId=before["Kept"]["id"], songIndexToRemove=0)
        for name in "Run & <b>", "Kept":
            page.edit(made[name], "add", ids=[9])
        page.send("DELETE", f"/api/playlists/{made['Gone']['id']}")
    assert "Removed:\n  Gone" in sync(beets)
    after = user.playlists()
    expected = [
        beets.run("ls", f"id:{i}", "-f", "$artist/$title").stdout.strip() for i in (1, 2, 9)
    ]
    assert (after["Run & <b>"]["id"], keys(after["Run & <b>"])) == (
        before["Run & <b>"]["id"],
        expected,
    )
    assert (keys(after["Kept"]), keys(after["Taken"])) == (expected[1:2], PORCH)
    assert "Gone" not in after


def test_publishing_can_be_switched_off(beets, user):
    beets.configure(subsonic=user.settings(publish=False))
    sync(beets)
    assert user.playlists() == {}


@pytest.mark.parametrize("calls", [1, 2])
def test_a_sync_that_is_cut_off_leaves_no_duplicate_and_nothing_to_learn(
    beets, user, between, calls
):
    def fail(method, form, answer):
        writes = sum(name in {"createPlaylist", "updatePlaylist"} for name in between.calls)
        return (502, {}, b"") if writes == calls else None

    between.change = fail
    assert "HTTP status 502" in beets.error("soundalike", "sync")
    between.change = lambda *_: None
    assert "Read 0 playlists" in sync(beets)
    assert all(name.startswith("Soundalike: ") for name in user.playlists())
    assert "Published" not in sync(beets)


def test_made_up_paths_and_new_ids_lose_nothing(beets, user, between, songs):
    def disguise(method, form, answer):
        for song in songs_in(answer):
            song |= {"id": song["id"].upper(), "path": f"x/y/{song['title']}.mp3"}

    make(user, songs, "Porch", PORCH)
    sync(beets)
    between.change = disguise
    assert "Matched 48 of" in sync(beets)
    assert "Learned from 1 playlist, with 4 tracks." in beets.status()
    assert len(user.playlists()) >= 4


def test_a_retagged_or_deleted_song_is_no_edit(beets, user, between):
    def as_navidrome(method, form, answer):
        """It hides a deleted file from all but `getSong`."""
        for part, key in ("searchResult3", "song"), ("playlist", "entry"):
            if some := answer.get(part, {}).get(key):
                answer[part][key] = [one for one in some if one["id"] != deleted["id"]]
        if form.get("songOffset", "0") != "0":
            answer["searchResult3"] = {}
        for song in songs_in(answer):
            song["title"] += " (fixed)" * (song["id"] == retagged["id"])

    with beets.serving() as page:
        playlist = page.post("playlists", name="Run", ids=[1, 2, 3])
        sync(beets)
        retagged, _, deleted = user.playlists()["Run"]["entry"]
        page.edit(playlist, "add", ids=[9])
    between.change = as_navidrome
    said = sync(beets)
    assert ("\n  Run" in said, "Not published" in said) == (True, False)


def test_two_libraries_and_two_syncs_at_once_harm_nothing(beets, user, tmp_path_factory):
    other = beets.copy_to(tmp_path_factory.mktemp("other"))
    other.configure(subsonic=user.settings())
    with beets.serving() as page:
        page.post("playlists", name="Run", ids=[1, 2, 3])
    both = [beets.start("soundalike", "sync") for _ in range(2)]
    assert sorted("Published" in one.communicate()[0] for one in both) == [False, True]
    published = user.playlists()
    assert "Read 0 playlists" in sync(other)
    assert user.playlists().items() >= published.items()


def ok(**content):
    return 200, {}, json.dumps({"subsonic-response": {"status": "ok", **content}}).encode()


def test_a_server_that_misbehaves_gives_one_line_and_loses_nothing(beets, user, between, songs):
    make(user, songs, "Porch", PORCH)
    sync(beets)
    beets.status()
    stored, published = beets.dump(), user.playlists()
    one_song = {"song": [songs["Fog Machines/Dawn"]]}
    echo = {"status": "failed", "error": {"code": 0, "message": PASSWORD}}
    with go_between(user.url) as elsewhere:
        for failing, reply, message in [
            ("ping", (200, {}, b"<html>Sign in</html>"), "as a Subsonic server would"),
            ("ping", (200, {}, b""), "as a Subsonic server would"),
            ("ping", (307, {"Location": f"{elsewhere.url}/rest/ping"}, b""), "redirects"),
            ("search3", (200, {"Content-Length": 999}, b"{"), "breaks off"),
            ("search3", ok(searchResult3={}), "lists no songs"),
            ("search3", ok(searchResult3={"song": [{"id": []}]}), "no sound answer"),
            ("search3", ok(searchResult3=one_song), "without end"),
            ("getPlaylists", ok(), "no sound answer"),
            ("getPlaylists", ok(playlists={}), "only some of its playlists"),
            ("getPlaylist", ok(**echo), "refuses getPlaylist with error 0"),
        ]:
            between.change = lambda method, *_, on=failing, it=reply: it if method == on else None
            (line,) = beets.run("soundalike", "sync", status=1).stderr.splitlines()
            assert message in line
            assert "hunter2" not in line
        assert elsewhere.calls == []

    def cut_short(method, form, answer):
        if method == "search3" and "query" not in form:
            return ok(searchResult3=one_song if form["songOffset"] == "0" else {})
        return None

    between.change = cut_short
    assert "lists only some of its songs" in beets.error("soundalike", "sync")
    beets.configure(subsonic=user.at(f"http://127.0.0.1:{free_ports(1)[0]}").settings())
    assert "cannot be reached: Connection refused" in beets.error("soundalike", "sync")
    assert "Learned from 1 playlist" in beets.status()
    assert (beets.dump(), user.playlists()) == (stored, published)


def test_a_slow_server_is_given_up_on(between, monkeypatch):
    answered = []
    with urllib3.PoolManager(retries=False, timeout=0.2) as pool:
        monkeypatch.setattr(client, "POOL", pool)
        between.change = lambda *_: wait_for(lambda: answered) and None
        with pytest.raises(ServerError, match="takes too long"):
            client.Client(between.url, {}).call("ping")
    answered.append(True)


def test_a_server_that_takes_tokens_is_never_sent_the_password(beets, user, between):
    forms = []

    def take_tokens(method, form, answer):
        forms.append(form)
        is_right = form["t"] == md5((PASSWORD + form["s"]).encode()).hexdigest()
        return ok() if is_right else None

    between.change = take_tokens
    beets.error("soundalike", "sync")
    assert between.calls == ["ping", "search3"]
    assert not any("p" in form for form in forms)


def test_secrets_show_nowhere(beets, user):
    token = "hunter2-and-a-long-tail"
    beets.configure(subsonic=user.settings(token=token))
    said = beets.run("-vv", "soundalike", "sync")
    shown = beets.run("config").stdout + said.stdout + said.stderr + "".join(beets.dump())
    assert user.url in shown
    assert "hunter2" not in shown
    beets.configure(subsonic={**user.settings(), "password": "hunter3"})
    assert beets.error("soundalike", "sync").endswith("the password in soundalike.subsonic")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (None, "set the url, user and password"),
        ("http://127.0.0.1", "must have a url, a user and a password"),
        ({"url": "http://127.0.0.1"}, "must have a url, a user and a password"),
        ({"url": "127.0.0.1:4533", "user": "a", "password": "b"}, "an address such as"),
        ({"url": "http://a:hunter2@127.0.0.1", "user": "a", "password": "b"}, "with no password"),
        ({"url": "http://127.0.0.1", "user": "a", "password": 123}, "put it in quotes"),
        ({"url": "http://127.0.0.1", "user": "a", "password": "b", "token": "x"}, "16 characters"),
        ({"pasword": "hunter2"}, "did you mean password?"),
    ],
)
def test_a_mistake_in_the_settings_is_named(beets, settings, message):
    beets.configure(subsonic=settings)
    line = beets.error("soundalike", "sync")
    assert message in line
    assert "hunter2" not in line
