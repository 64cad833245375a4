"""Write a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from .errors import SoundalikeError, writing_to
from .phrases import shown


def check_free(path: Path, *, replace: bool) -> None:
    if os.path.lexists(path) and not replace:
        raise SoundalikeError(f"{shown(path)} exists: add --force to replace it")


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """Yield a file to write, which then takes the place of `path` in one step."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise SoundalikeError(f"{path} is read-only: allow writing to it, or choose another")
    with writing_to(path):
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
