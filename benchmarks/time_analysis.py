"""What analysing four-minute files costs in each common format. Needs Linux and `ffmpeg`."""

import io
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import peers
import pymusly  # type: ignore[import-untyped]
from mediafile import MediaFile
from sandbox import Cost, beet, files_in, library_of, print_table

from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.audio import decode, key
from beetsplug.soundalike.audio.analyse import analyse_file
from beetsplug.soundalike.audio.decode.excerpts import read_excerpts

ENCODINGS = {
    "flac": ["-ar", "44100", "-sample_fmt", "s16"],
    "mp3": ["-ar", "44100", "-q:a", "2"],
    "m4a": ["-ar", "44100", "-b:a", "256k"],
    "ogg": ["-ar", "44100", "-q:a", "6"],
    "opus": ["-b:a", "160k"],
}
SECONDS = 240
SONGS = 8
PAGE = 4096
# Start-up would otherwise count for more than it does in any real library.
RUN_FILES, LONG_RUN_FILES = 300, 3000


def measure(folders: Sequence[Path]) -> None:
    long = [p for p in files_in(folders) if MediaFile(p).length > SECONDS]
    with tempfile.TemporaryDirectory() as scratch:
        made = _encoded(long[:: max(len(long) // SONGS, 1)][:SONGS], Path(scratch))
        rows = [_one_format(paths, Path(scratch, name)) for name, paths in made.items()]
        print_table(
            [
                *("Format", "`analyze`", "Of bliss's"),
                *("With `musicnn: no`", "Of bliss's", "Of decoding's", "Decoding", "bliss"),
                *("Musly, from a file", "Musly, our decoder", "Bytes read", "Seeks"),
            ],
            rows,
        )
        mixed = [path for paths in made.values() for path in paths]
        one, two = (_analysed(mixed, Path(scratch, f"j{n}"), RUN_FILES, n).seconds for n in (1, 2))
        print(f"Two workers are {one / two:.2f} times as fast as one.\n")
        _memory(mixed, Path(scratch, "long"))


def _encoded(songs: Sequence[Path], folder: Path) -> dict[str, list[str]]:
    made = {name: [f"{folder}/{i}.{name}" for i in range(len(songs))] for name in ENCODINGS}
    cut = ["-vn", "-ac", "2", "-t", str(SECONDS)]
    commands = [
        ["ffmpeg", "-v", "fatal", "-i", str(song), *cut, *ENCODINGS[name], path]
        for name, paths in made.items()
        for song, path in zip(songs, paths, strict=True)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(subprocess.check_call, commands))
    return made


def _analysed(
    paths: Sequence[str], folder: Path, count: int, jobs: int, **settings: object
) -> Cost:
    """Run the command on links to the files. In one run, each is analysed anew."""
    folder.mkdir()
    for i in range(count):
        (folder / f"{i}{Path(paths[i % len(paths)]).suffix}").symlink_to(paths[i % len(paths)])
    with library_of([folder], analysed=False, **settings):
        return beet("soundalike", "analyze", "-j", jobs)


def _one_format(paths: Sequence[str], folder: Path) -> list[str]:
    def cpu(work: Callable[[], object], repeats: int = 1) -> float:
        before = sum(os.times()[:4])  # User and system time, with all children's.
        for _ in range(repeats):
            work()
        return (sum(os.times()[:4]) - before) / len(paths) / repeats

    def samples(path: str) -> Floats:
        with decode.open_decoder(path) as decoder:
            return read_excerpts(decoder).samples.ravel()

    jukebox = pymusly.MuslyJukebox("timbre")
    bliss = cpu(lambda: peers.bliss_analyses(paths))
    whole, ours = (
        _analysed(paths, folder.with_suffix(f".{on}"), RUN_FILES, 1, musicnn=on).cpu_seconds
        / RUN_FILES
        for on in (True, False)
    )
    decoding = cpu(lambda: [samples(path) for path in paths], 5)
    musly = cpu(lambda: peers.musly_analyses(paths))
    fed = cpu(lambda: [jukebox.track_from_audiodata(samples(path).tolist()) for path in paths])
    share, seeks = _reading(paths)
    return [
        *(folder.name, f"{1000 * whole:.0f} ms", f"{whole / bliss:.3f}"),
        *(f"{1000 * ours:.0f} ms", f"{ours / bliss:.3f}", f"{ours / decoding:.2f}"),
        *(f"{1000 * seconds:.0f} ms" for seconds in (decoding, bliss, musly, fed)),
        *(f"{share:.0%}", f"{seeks:.0f}"),
    ]


def _reading(paths: Sequence[str]) -> tuple[float, float]:
    """The share of the pages that is read, and how often a read must jump to a new one."""
    pages: set[tuple[str, int]] = set()
    jumps = []

    class Counted(io.FileIO):
        def read(self, size: int | None = -1) -> bytes:
            first, data = self.tell() // PAGE, super().read(size)
            read = {(self.name, page) for page in range(first, (self.tell() - 1) // PAGE + 1)}
            jumps.append(not read <= pages and (self.name, first - 1) not in pages)
            pages.update(read)
            return data

    def counted(path: str, *_: object, **__: object) -> Counted:
        return Counted(path)

    with (
        patch.object(decode, "open", counted, create=True),
        patch.object(key, "open", counted, create=True),
    ):
        for path in paths:
            analyse_file(path)
    return PAGE * len(pages) / sum(map(os.path.getsize, paths)), sum(jumps) / len(paths)


def _memory(paths: Sequence[str], folder: Path) -> None:
    """Watch a worker's resident size through a long run."""
    sizes, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(1):
            for process in Path("/proc").glob("[0-9]*"):
                with suppress(OSError):
                    command, status = (
                        (process / name).read_text() for name in ("cmdline", "statm")
                    )
                    if "spawn_main" in command and os.getpgid(int(process.name)) == os.getpgid(0):
                        sizes.append(int(status.split()[1]) * os.sysconf("SC_PAGE_SIZE") / 10**6)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    _analysed(paths, folder, LONG_RUN_FILES, 2)
    done.set()
    tenth = len(sizes) // 10
    print(
        f"Over {LONG_RUN_FILES:,} files ({time.perf_counter() - start:.0f} s) a worker takes "
        f"{max(sizes[:tenth]):.0f} MB in the first tenth "
        f"and {max(sizes[-tenth:]):.0f} MB in the last.\n"
    )
