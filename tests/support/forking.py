"""Run `beet` in a process that is forked from one which has loaded the slow libraries.

The plugin itself is still imported afresh by each command.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PRELOADED = [
    *("beets.ui.commands", "av", "msgspec", "pebble", "soxr", "tqdm", "pywt", "dateutil.parser"),
    *("scipy.optimize", "scipy.sparse.csgraph", "scipy.ndimage", "scipy.special"),
]
PATIENCE_SECONDS = 120

_context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_context.set_forkserver_preload(PRELOADED)


def beet(arguments, environment, folder, answer):
    """Return the exit status, stdout and stderr."""
    with TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("stdin", "stdout", "stderr")]
        for path, text in zip(streams, [answer, "", ""], strict=True):
            path.write_text(text, "utf-8")
        process = _context.Process(target=_main, args=(arguments, environment, folder, streams))
        process.start()
        process.join(PATIENCE_SECONDS)
        process.kill()
        process.join()
        return process.exitcode, *(path.read_text("utf-8") for path in streams[1:])


def _main(arguments, environment, folder, streams):
    from beets import ui

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.stdin = streams[0].open(encoding="utf-8")
    for stream, path in zip((sys.stdout, sys.stderr), streams[1:], strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream.fileno())
        stream.reconfigure(encoding="utf-8", errors=stream.errors)
    ui.main(arguments)
