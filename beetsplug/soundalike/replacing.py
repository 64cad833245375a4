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
    """Yield a file to write, which then takes the place of `path`.

    That is one step, unless it would cost `path` its owner or its hard links.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise SoundalikeError(f"{path} is read-only: allow writing to it, or choose another")
    with writing_to(path):
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if not target.exists() or _passes_for(draft, target):
                draft.replace(target)
            else:
                _copy_into(target, draft)
        finally:
            draft.unlink(missing_ok=True)


def _passes_for(draft: Path, target: Path) -> bool:
    """Give the draft the target's owner and permissions. Its other names cannot be given."""
    wanted, own = target.stat(), draft.stat()
    try:
        if (own.st_uid, own.st_gid) != (wanted.st_uid, wanted.st_gid):
            os.chown(draft, wanted.st_uid, wanted.st_gid)
        shutil.copystat(target, draft)  # With access control lists, but also the times.
        os.utime(draft)
    except PermissionError:
        return False
    return wanted.st_nlink <= 1


def _copy_into(target: Path, draft: Path) -> None:
    """Never leave the target empty, as opening it to write would."""
    with draft.open("rb") as source, target.open("rb+") as file:
        shutil.copyfileobj(source, file)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
