"""Several listeners over one library."""

import pytest

from support.demo import artists

FOG = "Fog Machines", "Dawn"


def write(beets, path, query):
    (path := beets.home / path).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(beets.run("ls", "-p", *query.split()).stdout)


def learned(beets):
    return beets.sql("SELECT * FROM soundalike_learned WHERE kind GLOB 'taste*'")


@pytest.fixture
def household(beets, lists):
    """Ann's folder lies inside the default listener's."""
    for name in "lists/ann", "bob":
        (beets.home / name).mkdir()
    listeners = {"Ann": {"playlists": "lists/ann"}, "Bob B": {"playlists": "bob"}, "Cy": None}
    beets.configure(playlists="lists", listeners=listeners)
    return beets


def test_playlists_shape_only_their_listeners_suggestions(household):
    write(household, "lists/ann/porch.m3u", "Fog Dawn , Porch")

    def similar(*options):
        return artists(household.json("similar", *FOG, "-n", 5, *options))

    assert "Porch Lights" in similar("--listener", "ann")
    assert "Porch Lights" not in similar() + similar("--listener", "Cy")
    assert "Learned from 0 playlists" in household.status()
    assert "from 1 playlist" in household.run("soundalike", "status", "--listener", "Ann").stdout
    household.run("soundalike", "mixes", "--listener", "Bob B")
    assert list(household.home.glob("bob/Soundalike Mixes/*.m3u"))
    assert not list(household.home.glob("lists/**/Soundalike Mixes"))


def test_switching_learns_nothing_again(household):
    write(household, "lists/ann/porch.m3u", "Fog Dawn , Porch")
    write(household, "bob/fog.m3u", "Fog , Slow Dawn")
    household.learn()
    before = learned(household)
    for name in "Ann", "default", "Bob B", "Cy", "Ann":
        household.run("similar", *FOG, "--listener", name)
    assert learned(household) == before
    write(household, "bob/more.m3u", "Fog , Sine")
    for name in "Bob B", "Ann":
        household.run("similar", *FOG, "--listener", name)
    household.run("soundalike", "status", "--listener", "Ann")
    changed = {row[0] for row in set(learned(household)) - set(before)}
    assert changed == {"taste of Bob B"}


def test_a_similar_listener_helps_and_is_never_named(household):
    def porch_rank():
        found = household.json(
            "similar", *FOG, "--listener", "Ann", "--variety", 0, "-n", 47, "--explain"
        )
        assert not any(
            "your playlists" in r and "together" in r
            for one in found
            if one["artist"] == "Porch Lights"
            for r in one["reasons"]
        )
        return max(one["similarity"] for one in found if one["artist"] == "Porch Lights")

    write(household, "lists/ann/own.m3u", "Fog Noon , Slow Dawn , Sine Dawn")
    household.analyze()
    alone = porch_rank()
    write(household, "bob/secret.m3u", "Strobe , Porch")
    household.analyze()
    assert porch_rank() == alone
    write(household, "bob/secret.m3u", "Fog Dawn , Slow Noon , Sine Noon , Porch")
    household.analyze()
    assert porch_rank() > alone + 0.02
    assert "secret" not in household.run("soundalike", "status", "--listener", "Ann").stdout


def test_the_page_keeps_playlists_likes_and_ratings_apart(household):
    household.run("modify", "-yWM", "artist:Slow", "rating=1")
    with household.serving() as server:
        hers = server.post("playlists?listener=Ann", name="Mine", ids=[1, 2])
        assert server.post("playlists", name="Mine", ids=[3])["name"] == "Mine"
        server.get(f"playlists/{hers['id']}", 404)
        server.edit(hers, "add", 404, ids=[5])
        assert [one["id"] for one in server.get("playlists", listener="ann")["playlists"]] == [
            hers["id"]
        ]
        server.post("listens?listener=Ann", id=7, event="liked")
        server.call("DELETE", "listens")
        assert [server.get("tracks/7", listener=x)["liked"] for x in ("Ann", "", "Cy")] == [
            True,
            False,
            False,
        ]
        assert server.get("tracks", q="id:7", listener="Ann")["tracks"][0]["liked"]
        assert "one of default, Ann" in server.get("status", 400, listener="Dee")["error"]
    assert "Slow Tides" not in artists(household.json("similar", *FOG))
    assert "Slow Tides" in artists(household.json("similar", *FOG, "--listener", "Ann"))

    household.configure()
    said = household.run("soundalike", "uninstall", "-y", "--to", "out").stderr
    assert "2 saved playlists" in said
    assert {path.parent.name for path in household.home.glob("out/**/Mine.m3u*")} == {"out", "Ann"}


def test_a_listeners_mixes_lean_to_their_playlists(household):
    write(household, "bob/b.m3u", "Strobe , Drum")
    mixes = (household.json("mix", "-n", 1, "--seed", i, "--listener", "Bob B") for i in range(8))
    techno = {"Strobe Lights", "Drum Machines", "Low Passes"}
    assert sum(artists(mix)[0] in techno for mix in mixes) >= 6


def test_listeners_who_share_a_folder_keep_their_mixes(beets):
    beets.configure(mix_folder="mixes", listeners={"Ann": {"mix_folder": "mixes"}})
    for name in "default", "Ann", "default", "Ann":
        beets.run("soundalike", "mixes", "-n", 2, "--numbered", "--listener", name)
    assert len(list(beets.home.glob("mixes/*"))) == 4


def test_a_mix_for_two_is_what_both_would_like(household):
    write(household, "lists/ann/a.m3u", "Fog , Slow , Porch Dawn , Plucked Dawn")
    write(household, "bob/b.m3u", "Strobe , Drum , Porch Noon , Music Boxes Dawn")
    folk = {"Porch Lights", "Plucked Strings", "Music Boxes"}
    for seed in range(3):
        both = household.json(
            "mix", "-n", 4, "--seed", seed, "--listener", "Ann", "--listener", "Bob B"
        )
        assert (len(both), set(artists(both)) <= folk) == (4, True)
    household.run("modify", "-yWM", "artist:Porch", "rating=1")
    with household.serving() as server:
        mix = server.post("mix?listener=Ann&listener=default", count=30)
        assert "Porch Lights" not in artists(mix["tracks"])
        server.post("suggestions?listener=Ann&listener=Cy", 400, seeds=[1])
    assert "only for `beet mix`" in household.error("similar", *FOG, *["--listener", "Ann"] * 2)


@pytest.mark.parametrize(
    ("listeners", "message"),
    [
        ({}, "--listener must be one of default"),
        (["Ann"], "must be a dict"),
        ({"O'Neil": {}}, "a name is up to 50 letters"),
        ({"Ann": {}, "ann": {}}, "another listener has that name"),
        ({"Ann": {"playlist": "x"}}, "did you mean playlists?"),
        ({"Ann": {"subsonic": {"user": "a", "password": "b"}}}, "soundalike.subsonic must be set"),
    ],
)
def test_mistakes_are_named(beets, listeners, message):
    beets.configure(listeners=listeners)
    assert message in beets.error("similar", *FOG, "--listener", "Ann")
