"""Requests that are sent again, and playlists that are brought back."""


def test_a_request_sent_again_acts_once_even_after_a_restart(beets):
    def send_all(server):
        made = server.post("playlists", ids=[1, 30, 2], token="new")
        dropped = server.call("POST", "files?name=a.m3u&token=drop", b"Sine Waves/01 Dawn.flac")
        undos = [
            server.post("playlists/1/edits?token=a", action="move", key=1)["undo"],
            server.post("playlists/1/bridge?token=b", key=2)["undo"],
            server.post("playlists/1/complete?token=c", tracks=12)["undo"],
            server.post("playlists/1/flow?token=d")["undo"],
        ]
        return made["id"], dropped["id"], server.get("playlists"), undos

    with beets.serving() as server:
        first = send_all(server)
        assert all(first[-1])
    with beets.serving() as server:
        assert send_all(server) == first
        server.post("playlists", 400, token="x" * 101)

        seen = [server.get("status")["playlists"]]
        for method, route, status in (
            ("DELETE", "playlists/2", 204),
            ("DELETE", "playlists/1", 204),
            ("POST", "playlists/1/restore", 200),
            ("DELETE", "playlists/1", 204),
        ):
            server.call(method, route, status=status)
            seen.append(server.get("status")["playlists"])
        assert len(set(seen)) == 5
        assert [one["id"] for one in server.get("playlists")["deleted"]] == [1, 2]
        beets.sql("UPDATE soundalike_playlists SET deleted_at = 1 WHERE id = 2")
        assert [one["id"] for one in server.get("playlists")["deleted"]] == [1]
