"""A bounded cache of FLAC copies, for formats that browsers cannot play."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from weakref import WeakValueDictionary

import platformdirs

from ..audio.decode.transcode import to_flac
from ..disk import Stamp, replacing
from ..errors import SoundalikeError, naming
from ..isolation import isolated
from ..phrases import shown

CACHE_BYTES = 500 * 10**6
AT_ONCE = 2

_slots = threading.Semaphore(AT_ONCE)
_locks: WeakValueDictionary[Path, threading.Semaphore] = WeakValueDictionary()


def tag_of(path: Path) -> str:
    return sha256(f"{Stamp.of(path)}/".encode() + bytes(path)).hexdigest()[:32]


def flac_of(path: Path, timeout: float, abandoned: Callable[[], bool] = lambda: False) -> Path:
    folder = platformdirs.user_cache_path("soundalike") / "audio"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    copy = folder / f"{tag_of(path)}.flac"
    with _locks.setdefault(copy, threading.Semaphore()):
        if not copy.exists():
            with _slots, replacing(copy) as draft, naming(shown(path.name)):
                if abandoned():  # Skipping through tracks must not queue them all up.
                    raise SoundalikeError("nobody is waiting for it")
                isolated(to_flac, str(path), str(draft), timeout=timeout)
            _make_room(folder, copy)
        os.utime(copy, ns=(time.time_ns(), copy.stat().st_mtime_ns))
    return copy


def _make_room(folder: Path, newest: Path) -> None:
    """Drop the copies that were heard longest ago."""
    statuses = {}
    for path in folder.iterdir():
        with suppress(OSError):  # Another server may be at it too.
            statuses[path] = path.stat()
    excess = sum(status.st_size for status in statuses.values()) - CACHE_BYTES
    for path in sorted(statuses.keys() - {newest}, key=lambda path: statuses[path].st_atime):
        being_written = path.suffix != ".flac" and time.time() - statuses[path].st_mtime < 60
        if excess > 0 and not being_written:
            with suppress(OSError):
                path.unlink()
                excess -= statuses[path].st_size
