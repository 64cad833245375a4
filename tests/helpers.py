"""Real libraries, commands and audio files for the tests."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import av
import forking
import numpy as np
import pytest
from client import serving
from mediafile import MediaFile

from beetsplug.soundalike.playlists.reading import parse_playlist, playlist_bytes
from beetsplug.soundalike.standalone import demo

RATE = demo.RATE
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and signals")


class Beets:
    """A beets set-up in a folder of its own."""

    def __init__(self, home):
        self.home = home
        self.music = home / "music"
        self.music.mkdir(exist_ok=True)
        self.configure()

    def configure(self, plugins=(), **soundalike):
        """`plugins` maps other plugins to their settings."""
        config = {
            **dict(plugins),
            "plugins": ["soundalike", "replace", *plugins],
            "directory": str(self.music),
            "timeout": 0.5,
            "create_backup_before_migrations": False,
            "import": {
                "autotag": False,
                "copy": False,
                "write": False,
                "quiet": True,
                "resume": False,
                "duplicate_action": "keep",
            },
            "soundalike": {"auto": False, **soundalike},
        }
        (self.home / "config.yaml").write_text(json.dumps(config))

    def copy_to(self, home):
        shutil.copytree(self.home, home, dirs_exist_ok=True)
        return Beets(home)

    def environment(self):
        return {
            **os.environ,
            "BEETSDIR": str(self.home),
            "PYTHONIOENCODING": "utf-8",
            "XDG_CACHE_HOME": str(self.home / "cache"),
        }

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            [sys.executable, "-m", "beets", *map(str, arguments)],
            env=self.environment(),
            cwd=self.home,
            encoding="utf-8",
            **{**pipes, **options},
        )

    def serving(self, *arguments):
        return serving(self.start("soundalike", "serve", "--port", 0, *arguments))

    def run(self, *arguments, status=0, answer=""):
        ended, out, err = forking.beet(
            [*map(str, arguments)], self.environment(), self.home, answer
        )
        assert "Traceback" not in err, err
        assert ended == status, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def error(self, *arguments):
        """Return the last line of a command that must fail and print no result."""
        done = self.run(*arguments, status=1)
        assert done.stdout == ""
        return done.stderr.splitlines()[-1]

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def ids(self, *arguments):
        return [int(line) for line in self.run(*arguments, "-f", "$id").stdout.split()]

    def analyze(self, *arguments):
        return self.run("soundalike", "analyze", *arguments).stderr

    def status(self):
        return self.run("soundalike", "status").stdout

    def add(self, name, samples, *, codec=None, **tags):
        """Import one new track and return its id."""
        path = encode(self.music / name, samples, codec=codec, **tags)
        self.run("import", "-s", path)
        return self.sql("SELECT max(id) FROM items")[0][0]

    def connect(self):
        return closing(sqlite3.connect(self.home / "library.db", timeout=30, isolation_level=None))

    def sql(self, statement, *values):
        with self.connect() as connection:
            return connection.execute(statement, values).fetchall()


def song(band, seed=999, seconds=demo.SECONDS):
    """A new song in the style of one of the demo's bands."""
    (style,) = (b for b in demo.BANDS if b.name == band)
    return demo.synthesise(style, seed=seed, seconds=seconds)


def encode(
    path, samples, *, codec=None, rate=None, layout=None, bit_rate=None, options=None, **tags
):
    """Write samples at `RATE`, shaped (samples,) or (2, samples), as an audio file."""
    channels = np.atleast_2d(samples).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(channels, "fltp", "mono" if len(channels) == 1 else "stereo")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(
            codec or container.default_audio_codec,
            rate=rate or RATE,
            layout=layout or frame.layout.name,
            options={"strict": "experimental"},
        )
        if bit_rate:
            stream.codec_context.bit_rate = bit_rate
        container.mux(stream.encode(frame) + stream.encode(None))
    return tag(path, **tags) if tags else path


def tag(path, **tags):
    media = MediaFile(path)
    media.update(tags)
    media.save()
    return path


def read_playlist(path):
    return parse_playlist(playlist_bytes(path), path.suffix)


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
