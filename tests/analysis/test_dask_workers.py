"""Analysis on a real Dask scheduler and workers, all on loopback."""

import json
import os
import socket
import subprocess
import sysconfig
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from beetsplug.soundalike.analysis import SCHEDULER_GONE

from support.audio import song
from support.linux import linux_only
from support.waiting import wait_for

pytestmark = linux_only
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def dask(tmp_path, monkeypatch):
    """Starts `dask scheduler` or `dask worker`."""
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)  # Workers must see to this.
    with ExitStack() as stack:

        def start(role, *arguments):
            own = ["--port", "0"] if role == "scheduler" else ["--no-nanny", "--nthreads", "1"]
            command = [Path(sysconfig.get_path("scripts"), "dask"), role, *own, *LOOPBACK]
            command += ["--scheduler-file", tmp_path / "scheduler.json", *arguments]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        yield start


def address_in(folder):
    with suppress(OSError, ValueError):
        return json.loads((folder / "scheduler.json").read_text())["address"]


def blocked(workers):
    """The worker that is waiting to open a named pipe."""
    for worker in workers:
        waits = Path(f"/proc/{worker.pid}/task").glob("*/wchan")
        with suppress(OSError):
            if any("partner" in wait.read_text() for wait in waits):
                return worker
    return None


def test_results_equal_local_ones_though_a_worker_is_killed(dask, empty, analysed, tmp_path):
    dask("scheduler")
    workers = [dask("worker"), dask("worker")]
    empty.run("import", analysed.music / "Fog Machines")
    analyze = "soundalike", "analyze", "--scheduler", wait_for(lambda: address_in(tmp_path))
    told = empty.error(*analyze, "--path-map", analysed.music, "/nowhere")
    assert "a worker has no /nowhere/Fog Machines/" in told

    # Only the workers' path leads to audio. The first file blocks the worker that takes it.
    for path in analysed.music.glob("*/*.flac"):
        for root in empty.music, tmp_path / "mount":
            (root / path.parent.name).mkdir(parents=True, exist_ok=True)
        (empty.music / path.relative_to(analysed.music)).write_bytes(path.read_bytes())
        (tmp_path / "mount" / path.relative_to(analysed.music)).symlink_to(path)
    empty.run("remove", "-f", "fog")
    empty.run("import", empty.music)
    for path in empty.music.glob("*/*.flac"):
        path.write_text("not the audio")
    blocking = tmp_path / "mount/Drum Machines/01 Dawn.flac"
    real = blocking.readlink()
    blocking.unlink()
    os.mkfifo(blocking)

    process = empty.start(*analyze, "--path-map", empty.music, tmp_path / "mount")
    worker = wait_for(lambda: blocked(workers))
    blocking.unlink()
    blocking.symlink_to(real)
    worker.kill()
    assert "48 of 48 tracks ready" in process.communicate(timeout=120)[1]
    assert empty.analyses() == analysed.analyses()

    empty.add("new.flac", song("Sine Waves"))
    (other := tmp_path / "other.py").write_text(
        "from beetsplug.soundalike.audio import analyse\nanalyse.WORKER_VERSION = 999\n"
    )
    next(one for one in workers if one is not worker).kill()
    dask("worker", "--preload", other)
    assert "has analysis version 999" in empty.error(*analyze)


def test_a_scheduler_that_goes_away(dask, beets, tmp_path):
    scheduler, worker = dask("scheduler"), dask("worker")
    (path := beets.music / "Fog Machines/01 Dawn.flac").unlink()
    os.mkfifo(path)
    address = wait_for(lambda: address_in(tmp_path))
    process = beets.start("soundalike", "analyze", "--scheduler", address)
    wait_for(lambda: blocked([worker]))
    scheduler.kill()
    assert process.communicate(timeout=60)[1] == f"error: {SCHEDULER_GONE}\n"


def test_an_unreachable_scheduler(beets):
    beets.add("new.flac", song("Sine Waves"))
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*reserved.getsockname())
        told = beets.error("soundalike", "analyze", "--scheduler", address)
    assert f"cannot reach a scheduler at {address}" in told
    assert "needs --scheduler" in beets.error("soundalike", "analyze", "--path-map", "a", "b")


def test_workers_are_sent_musicnns_weights(
    dask, beets, musicnn_release, tmp_path, tmp_path_factory
):
    dask("scheduler")
    dask("worker")
    local = beets.copy_to(tmp_path_factory.mktemp("local"))
    heard = "SELECT data FROM soundalike_descriptors WHERE name = 'musicnn' ORDER BY analysis_id"
    for one, where in (local, []), (beets, ["--scheduler", wait_for(lambda: address_in(tmp_path))]):
        one.configure(musicnn=str(musicnn_release))
        assert "Added to the analyses of 2 tracks" in one.analyze("id:1..2", *where)
    assert beets.sql(heard) == local.sql(heard)
