"""Outliers, bridges, flow order, and similar albums and artists, through the server."""

from support.client import track_ids
from support.waiting import wait_for


def test_the_same_through_the_api(server, beets):
    def ids(answer):
        return track_ids(answer["playlist"])

    playlist = server.post("playlists", name="Mix", ids=[1, 33, 34, 35])
    assert server.get("playlists/1/outliers") == {"keys": [1]}
    bridged = server.post("playlists/1/bridge", key=1, count=4)
    assert (len(set(ids(bridged))), ids(bridged)[0], ids(bridged)[5]) == (8, 1, 33)
    server.post("playlists/1/bridge", 400, key=4)
    flowing = server.post("playlists/1/flow")
    assert ids(flowing) != ids(bridged)
    assert ids(server.edit(playlist, **flowing["undo"])) == ids(bridged)

    added = beets.ids("completeset", "--playlist", "Mix", "--append", "-n", 2)
    assert ids({"playlist": server.get("playlists/1")})[8:] == added
    albums = beets.ids("similar", "-a", "id:1")
    # The command learns from the new playlist before it answers, and the server in the background.
    wait_for(lambda: [a["id"] for a in server.get("albums/similar", album=1)["albums"]] == albums)
    artists = server.get("artists/similar", artist="Drum Machines", count=2)["artists"]
    assert {artist["name"] for artist in artists} == {"Low Passes", "Strobe Lights"}
