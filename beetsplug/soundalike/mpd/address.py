"""Where MPD is: by MPD_HOST and MPD_PORT, or else by beets' `mpd` settings."""

import os
from dataclasses import dataclass, field

import confuse
from beets import config

from ..errors import SoundalikeError

DEFAULT_HOST, DEFAULT_PORT = "localhost", 6600
PORTS = range(1, 65_536)


@dataclass(frozen=True)
class Address:
    host: str
    """A name, a socket's path, or an abstract socket as `@name`."""
    port: int = DEFAULT_PORT
    password: str = field(default="", repr=False)

    @classmethod
    def read(cls) -> "Address":
        set_password, set_host = _split(_setting("host"))
        password, host = _split(os.environ.get("MPD_HOST", ""))
        # A password that was set for one host is not for another.
        if not (host and set_host) or host == set_host:
            password = password or set_password or _setting("password")
        if "\n" in password:
            raise SoundalikeError("MPD's password has a line break: remove it")
        port = os.environ.get("MPD_PORT") or _setting("port") or str(DEFAULT_PORT)
        if not port.isdecimal() or int(port) not in PORTS:
            raise SoundalikeError("MPD_PORT or mpd.port must be a number from 1 to 65535")
        return cls(os.path.expanduser(host or set_host or DEFAULT_HOST), int(port), password)

    def __str__(self) -> str:
        return self.host if self.host.startswith(("/", "@")) else f"{self.host} port {self.port}"


def _setting(name: str) -> str:
    try:
        value = config["mpd"][name].get()
    except confuse.NotFoundError:
        return ""
    except confuse.ConfigError:
        raise SoundalikeError("the mpd settings must be host, port and password") from None
    return "" if value is None else str(value)


def _split(text: str) -> tuple[str, str]:
    """Return the password and the host. The last `@` parts them, as a password may have one."""
    if text.startswith("/"):
        return "", text
    password, at, host = text.rpartition("@")
    if at and (not password or password.endswith("@")):
        return password[:-1], f"@{host}"
    return password, host
