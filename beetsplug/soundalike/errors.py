"""The errors that a user can cause or cure."""

RUN_ANALYZE = "run `beet soundalike analyze`"


class SoundalikeError(Exception):
    """A problem whose message, one line long, is all that the user needs."""


class UnusableAudioError(SoundalikeError):
    """A file holds nothing to analyse, and will not until it changes."""


class UnreadableError(SoundalikeError):
    """A file cannot be read now, but may be later."""


class LibraryBusyError(SoundalikeError):
    """Another program keeps the library locked."""


class NotAnalysedError(SoundalikeError):
    def __init__(self) -> None:
        super().__init__(f"no tracks are analysed yet: {RUN_ANALYZE}")
