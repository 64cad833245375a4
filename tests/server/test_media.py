"""Audio and cover art."""

import io
import os
import socket
from contextlib import ExitStack
from http.client import IncompleteRead
from urllib.parse import urlsplit

import av
import numpy as np
import pytest
import soundfile
from mediafile import Image as Embedded
from PIL import Image

from beetsplug.soundalike.server import transcodes
from beetsplug.soundalike.server.serving import THREADS

from support.audio import RATE, encode, song, tag
from support.linux import linux_only

# A plugin that has waitress give up on idle clients after a second, not two minutes.
IMPATIENCE = """
from beets.plugins import BeetsPlugin
from waitress.adjustments import Adjustments
Adjustments.channel_timeout = Adjustments.cleanup_interval = 1
class Impatience(BeetsPlugin): pass
"""


@pytest.fixture
def long_track(beets):
    """The route and the bytes of a file that is far larger than a socket's buffers."""
    track = beets.add("long.wav", np.tile(song("Sine Waves"), 20), title="Long")
    return f"/api/tracks/{track}/audio", (beets.music / "long.wav").read_bytes()


def test_a_range_is_answered_in_full_so_that_ffmpeg_plays_to_the_end(server, beets, long_track):
    route, data = long_track
    assert server.send("GET", route).data == data
    for asked, part in ("5-9", data[5:10]), ("-4", data[-4:]), ("7-", data[7:]):
        response = server.send("GET", route, headers={"Range": f"bytes={asked}"})
        assert (response.status, len(response.data)) == (206, len(part))
        assert response.data == part
    assert server.send("GET", route, headers={"Range": f"bytes={len(data)}-"}).status == 416

    with av.open(server.url + route[1:], options={"http_proxy": ""}) as stream:
        heard = sum(frame.samples for frame in stream.decode(audio=0))
    assert heard == soundfile.info(beets.music / "long.wav").frames


def test_paused_players_hold_no_thread_and_can_play_on(beets, long_track):
    route, data = long_track
    (beets.home / "beetsplug").mkdir()
    (beets.home / "beetsplug/impatience.py").write_text(IMPATIENCE)
    beets.configure({"impatience": {}})
    with beets.serving() as server, ExitStack() as players:
        paused = []
        for headers in [{}, {"Range": "bytes=0-"}] * THREADS * 2:
            player = players.enter_context(server.connect())
            player.request("GET", route, headers=headers)
            paused.append(players.enter_context(player.getresponse()))
        assert server.get("tracks", q="dawn")["total"] == 12

        address = urlsplit(server.url)
        with socket.create_connection((address.hostname, address.port), timeout=60) as idle:
            assert idle.recv(1) == b""  # By now the players have been silent for longer.
        assert paused[1].read() == data


def test_a_file_that_shrinks_while_it_plays_ends_the_answer(server, beets, long_track):
    route, _ = long_track
    with server.connect() as player:
        player.request("GET", route)
        with player.getresponse() as response:
            os.truncate(beets.music / "long.wav", 1000)
            with pytest.raises(IncompleteRead):
                response.read()


def test_formats_that_browsers_lack_come_as_flac(server, beets):
    samples = song("Music Boxes", seconds=6)
    for name, codec in ("a.m4a", "alac"), ("a.wv", "wavpack"), ("a.aiff", None):
        track = beets.add(name, samples, codec=codec, title=name)
        response = server.send("GET", f"/api/tracks/{track}/audio")
        assert response.headers["Content-Type"] == "audio/flac"
        heard, rate = soundfile.read(io.BytesIO(response.data))
        assert np.corrcoef(heard[:: rate // RATE, 0][: len(samples)], samples)[0, 1] > 0.99

    (beets.music / "a.aiff").write_text("no audio")
    assert "a.aiff" in server.get(f"tracks/{track}/audio", 400)["error"]
    (beets.music / "a.aiff").unlink()
    assert "missing" in server.get(f"tracks/{track}/audio", 404)["error"]


@linux_only
def test_the_cache_drops_what_was_heard_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    paths = [encode(tmp_path / f"{i}.wav", song("Music Boxes", seconds=4)) for i in range(3)]
    first, second = (transcodes.flac_of(path, 60) for path in paths[:2])
    monkeypatch.setattr(transcodes, "CACHE_BYTES", 2.5 * first.stat().st_size)
    assert transcodes.flac_of(paths[0], 60) == first
    third = transcodes.flac_of(paths[2], 60)
    assert set(second.parent.iterdir()) == {first, third}


@linux_only
def test_a_name_that_is_not_text(server, beets):
    path = encode(beets.music / "plain.flac", song("Sine Waves", seconds=4))
    beets.run("import", "-s", path.rename(beets.music / os.fsdecode(b"caf\xe9.flac")))
    assert server.send("GET", "/api/tracks/49/audio").data.startswith(b"fLaC")
    playlist = server.post("playlists", ids=[49])
    assert playlist["entries"][0]["track"]["title"] == "caf\ufffd.flac"
    assert b"caf%E9.flac" in server.send("GET", "/api/playlists/1/m3u8").data


def test_a_cover_is_the_albums_then_the_files_then_the_folders(server, beets):
    def picture(colour):
        Image.new("RGB", (900, 600), colour).save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    def shown():
        image = Image.open(io.BytesIO(server.send("GET", "/api/tracks/1/cover").data))
        assert (image.format, image.size) == ("JPEG", (400, 267))
        return pytest.approx(image.getpixel((0, 0)), abs=3)

    folder = beets.music / "Drum Machines"
    (folder / "cover.jpg").write_text("<svg onload='alert(1)'/>")
    assert server.send("GET", "/api/tracks/1/cover").status == 204
    (folder / "Folder.PNG").write_bytes(picture("red"))
    assert shown() == (255, 0, 0)
    tag(folder / "01 Dawn.flac", images=[Embedded(picture("lime"))])
    assert shown() == (0, 255, 0)
    (beets.music / "art.png").write_bytes(picture("blue"))
    beets.sql("UPDATE albums SET artpath = ? WHERE id = 1", b"art.png")
    assert shown() == (0, 0, 255)
