"""Analysis in local processes: progress, hangs, crashes, interruptions and locks."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from support.audio import song
from support.library import forget_some
from support.linux import linux_only
from support.waiting import wait_for

pytestmark = linux_only


@pytest.fixture
def stuck(empty, analysed):
    """A library, not yet analysed, whose first file blocks whoever opens it."""
    empty.add("stuck.flac", song("Low Passes", seconds=4))
    os.remove(empty.music / "stuck.flac")
    os.mkfifo(empty.music / "stuck.flac")
    empty.run("import", analysed.music)
    empty.status()  # Makes the tables that the tests watch.
    empty.configure(jobs=2)
    return empty


def workers_of(process):
    children = [
        pid
        for task in Path(f"/proc/{process.pid}/task").iterdir()
        for pid in (task / "children").read_text().split()
    ]
    return [
        int(pid) for pid in children if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()
    ]


def test_a_hung_decoder_costs_one_file(stuck):
    stuck.configure(timeout=4, jobs=2)
    report = stuck.analyze()
    assert "stuck.flac: reading it took too long" in report
    assert "48 of 49 tracks ready" in report


def test_a_hung_decoder_costs_the_page_one_file(stuck):
    stuck.configure(timeout=4, jobs=2)
    with stuck.serving() as server:
        server.post("analysis", 202)
        wait_for(lambda: not server.get("status")["analysing"])
        (hung,) = server.get("problems")["problems"]
        assert (hung["id"], hung["problem"]) == (1, "reading it took too long")
        assert server.get("status")["analysed"] == 48


def test_a_crashed_decoder_costs_one_file(stuck):
    process = stuck.start("soundalike", "analyze", "--jobs", 1)
    (worker,) = wait_for(lambda: workers_of(process))
    wait_for(lambda: "partner" in Path(f"/proc/{worker}/wchan").read_text())
    assert os.getpriority(os.PRIO_PROCESS, worker) > os.getpriority(os.PRIO_PROCESS, 0)
    os.kill(worker, signal.SIGSEGV)
    report = process.communicate(timeout=60)[1]
    assert "stuck.flac: the decoder crashed" in report
    assert "48 of 49 tracks ready" in report


@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_keeps_its_work(stuck, stop):
    with stuck.start("soundalike", "analyze", start_new_session=True) as process:
        try:
            wait_for(lambda: stuck.count_analyses() == 48)
            os.killpg(process.pid, signal.Signals[stop])
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            if process.poll() is None:  # Left running, it would fail a later test with warnings.
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode
    assert stuck.sql("PRAGMA integrity_check") == [("ok",)]
    done = stuck.run("similar", "id:2")
    assert len(done.stdout.splitlines()) == 10
    assert "Only 48 of 49 tracks are analysed" in done.stderr
    os.remove(stuck.music / "stuck.flac")
    assert "Analysed" not in stuck.analyze()


def test_a_locked_library_gets_a_message_and_loses_nothing(beets):
    beets.add("new.flac", song("Low Passes"))
    with beets.connect() as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM items").fetchall()  # Makes every commit fail.
        assert "locked the library" in beets.error("soundalike", "analyze")
    assert "49 of 49 tracks ready" in beets.analyze()


def test_two_analyses_at_once_both_finish(empty, analysed):
    empty.run("import", analysed.music)
    patient = empty.home / "patient.yaml"
    patient.write_text("timeout: 30")
    for process in [empty.start("-c", patient, "soundalike", "analyze") for _ in range(2)]:
        assert "48 of 48 tracks ready" in process.communicate(timeout=60)[1]
    assert empty.json("similar", "id:1") == analysed.json("similar", "id:1")


def test_a_terminal_shows_progress_with_time_left(empty, analysed):
    empty.run("import", analysed.music)
    ours, theirs = os.openpty()
    subprocess.run(["stty", "cols", "100", "rows", "24"], stdin=theirs, check=True)
    process = empty.start("soundalike", "analyze", stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while text := terminal.read(4096):
            shown += text
    process.communicate()
    assert re.search(rb"\d+/48 \[\d\d:\d\d<\d\d:\d\d", shown)


@pytest.mark.parametrize("delay", [0, 0.1, 0.3])
def test_ctrl_c_while_the_workers_start_leaves_no_traceback(beets, delay):
    forget_some(beets)
    process = beets.start("soundalike", "analyze", start_new_session=True)
    wait_for(
        lambda: (
            len(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()) > 1
        )
    )
    time.sleep(delay)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
