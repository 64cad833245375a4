"""Real beets libraries, and the commands that are run on them."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

from support import forking
from support.audio import encode
from support.client import serving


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
            "soundalike": {"auto": False, "musicnn": False, **soundalike},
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

    def learn(self):
        return self.run("soundalike", "learn").stdout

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

    def count_analyses(self):
        return self.sql("SELECT count(*) FROM soundalike_analyses")[0][0]

    def analyses(self):
        """Each one's key, length, fingerprint and the bytes of its three descriptors."""
        data = "(SELECT data FROM soundalike_descriptors WHERE analysis_id = id AND name = ?)"
        return self.sql(
            f"""SELECT audio_key, seconds, fingerprint, {data}, {data}, {data}
                FROM soundalike_analyses ORDER BY audio_key""",
            *("shao", "texture", "logan"),
        )

    def dump(self):
        with self.connect() as connection:
            return list(connection.iterdump())

    @contextmanager
    def locked(self, lock="IMMEDIATE"):
        """Another program is writing to the library. Only an EXCLUSIVE lock stops reading too."""
        with self.connect() as other:
            other.execute(f"BEGIN {lock}")
            yield


def forget_some(beets):
    """Leave a quarter of the tracks to be analysed."""
    beets.sql("DELETE FROM soundalike_files WHERE item_id % 4 = 0")
    beets.sql(
        "DELETE FROM soundalike_analyses WHERE id NOT IN (SELECT analysis_id FROM soundalike_files)"
    )
    beets.sql(
        """DELETE FROM soundalike_descriptors
           WHERE analysis_id NOT IN (SELECT id FROM soundalike_analyses)"""
    )
