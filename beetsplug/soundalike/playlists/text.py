"""A user's file as text."""

from pathlib import Path

import charset_normalizer

from ..errors import SoundalikeError, UnreadableError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, *, largest_mb: int) -> bytes:
    try:
        check_size(path.stat().st_size, largest_mb)
        with path.open("rb") as file:
            return file.read(largest_mb * 10**6)
    except OSError as error:
        raise UnreadableError(f"it cannot be read: {error.strerror}") from error


def decode(data: bytes) -> tuple[str, str]:
    """Return the text and its encoding."""
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    # Names are no prose, so the reading that looks tidiest is often the wrong one.
    reading = min(readings, key=lambda r: r.encoding == "cp1252", default=None)
    if reading is None or "\0" in str(reading):
        raise SoundalikeError("it is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return str(reading), reading.encoding


def check_size(size: int, largest_mb: int) -> None:
    if size > largest_mb * 10**6:
        raise SoundalikeError(f"it is over the limit of {largest_mb} MB: split it")
