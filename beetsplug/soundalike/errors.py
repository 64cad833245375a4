"""The errors that a user can cause or cure."""

import sqlite3
from collections.abc import Generator
from contextlib import contextmanager

from beets.dbcore.db import DBAccessError

from .phrases import one_line

RUN_ANALYZE = "run `beet soundalike analyze`"
LIBRARY_CURES = {
    "full": "free some space, and try again",
    "readonly": "allow writing to its file and folder",
    "malformed": "restore it from a backup",
}
REFUSALS = {
    10: "a parameter is missing",
    20: "the client's protocol is too old",
    30: "the server's protocol is too old",
    40: "the user or the password is wrong",
    41: "it takes no token for this user",
    42: "it does not take this way of signing in",
    43: "it was given several ways of signing in",
    44: "the API key is wrong",
    50: "the user may not do that",
    60: "its trial period is over",
    70: "that was not found",
}


class SoundalikeError(Exception):
    """A problem whose message, one line long, is all that the user needs."""

    def __str__(self) -> str:
        return one_line(super().__str__())


class OptionError(SoundalikeError, ValueError):
    """An option has a value that it cannot take. Each interface spells the option its own way."""

    def __init__(self, option: str, problem: str) -> None:
        super().__init__(f"{option} {problem}")
        self.option, self.problem = option, problem


class UnusableAudioError(SoundalikeError):
    """A file holds nothing to analyse, and will not until it changes."""


class UndecodableError(UnusableAudioError):
    def __init__(self, reason: str = "the audio is damaged or protected, or there is none") -> None:
        super().__init__(reason)


class UnreadableError(SoundalikeError):
    """A file cannot be read now, but may be later."""


class LibraryBusyError(SoundalikeError):
    def __init__(self) -> None:
        super().__init__("another program has locked the library: try again when it is done")


class ClusterError(SoundalikeError):
    """The Dask cluster cannot go on. What it has done is saved."""


class ServerError(SoundalikeError):
    """A Subsonic server is away, or gives no answer that can be used."""


class NoSuchCallError(ServerError):
    pass


class RefusalError(ServerError):
    """A Subsonic server has answered with one of its protocol's errors."""

    def __init__(self, url: str, method: str, code: int) -> None:
        self.code, self.meaning = code, REFUSALS.get(code, "it has failed")
        super().__init__(f"{url} refuses {method} with error {code}: {self.meaning}")


class NotFoundError(SoundalikeError):
    """There is no such track, file or playlist."""


class NoMatchError(SoundalikeError):
    """A query is sound, but finds nothing that can be used."""


class TooFewError(SoundalikeError):
    """There are not as many tracks as were asked for."""


class EncodingError(SoundalikeError):
    """A file's encoding cannot hold what is to be written."""


class ConflictError(SoundalikeError):
    """Going on would overwrite what someone else has made."""


class NotAnalysedError(SoundalikeError):
    def __init__(self, message: str = f"no tracks are analysed yet: {RUN_ANALYZE}") -> None:
        super().__init__(message)


@contextmanager
def using_library() -> Generator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, DBAccessError) as error:
        if "locked" in str(error):
            raise LibraryBusyError from error
        cures = [cure for sign, cure in LIBRARY_CURES.items() if sign in str(error)]
        raise SoundalikeError(": ".join(["cannot use the library", str(error), *cures])) from error


@contextmanager
def naming(file: object) -> Generator[None]:
    """Say which file an error such as "it is not text" is about."""
    try:
        yield
    except SoundalikeError as error:
        raise SoundalikeError(f"cannot use {file}: {error}") from error


@contextmanager
def writing_to(file: object) -> Generator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise SoundalikeError(f"cannot write {file}: create its folder first") from error
    except OSError as error:
        raise SoundalikeError(f"cannot write {file}: {error.strerror}") from error
