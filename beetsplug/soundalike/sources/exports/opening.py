"""Open a file of a history, or the files within it if it is a zip file."""

import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from ...errors import SoundalikeError, UnreadableError
from ...limits import HISTORY_EXTENSIONS
from ...phrases import shown
from .stream import Stream

# The other methods unpack a block of any size at once.
PLAIN_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}


@contextmanager
def explaining() -> Generator[None]:
    """Turn what goes wrong with the disk or with a zip file into a message."""
    try:
        yield
    except OSError as error:
        raise UnreadableError(f"it cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise SoundalikeError(f"it is not a whole, plain zip file: {error}") from error


@contextmanager
def streams_in(file: Path, name: str) -> Generator[list[Stream]]:
    """A plain file's stream gets `name`, and those of a zip file get names under it."""
    with file.open("rb") as start:
        is_zip = start.read(4) == b"PK\x03\x04" or file.suffix.lower() == ".zip"
    if is_zip:
        with zipfile.ZipFile(file) as archive:
            yield list(_members(archive, name))
    else:
        yield [Stream(name, file.stat().st_size, lambda: file.open("rb"))]


def _members(archive: zipfile.ZipFile, name: str) -> Iterator[Stream]:
    for member in archive.infolist():
        path = PurePosixPath(name, shown(member.filename))
        # macOS keeps metadata in the files whose names start so.
        if path.suffix.lower() in HISTORY_EXTENSIONS and not path.name.startswith("._"):
            if member.flag_bits & 1 or member.compress_type not in PLAIN_METHODS:
                raise SoundalikeError("it has a password or an unusual compression: unpack it")
            yield Stream(str(path), member.file_size, partial(archive.open, member))
