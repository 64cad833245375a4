"""The plugin's configuration, checked once."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import beets
import confuse

from . import limits
from .errors import OptionError
from .limits import Limit

DEFAULTS = {
    "auto": True,
    "jobs": 0,
    "timeout": 120,
    "excerpts": "spread",
    "musicnn": True,
    "variety": 0.3,
    "variety_field": "artist",
    "relative_to": None,
    "prefix": "",
    "playlists": None,
    "playlists_ignore": [],
    "history": [],
    "record_listens": True,
    "mixes": {},
    "mix_folder": None,
    "exclude": [],
    "similar_limit": 50,
    "host": "127.0.0.1",
    "port": 8338,
    "password": None,
    "hostnames": [],
    "refresh_minutes": 0,
    "listeners": {},
    "subsonic": {"url": None, "user": None, "password": None, "publish": True, "token": None},
}
URL_PREFIX = "file:///"
RECIPE_LIMITS = {
    "tracks": limits.MIX_TRACKS,
    "minutes": limits.MIX_MINUTES,
    "familiar": limits.SHARE,
    "variety": limits.SHARE,
}
DEFAULT_LISTENER = "default"
LISTENER_NAME = re.compile(r"\w([\w .@-]{0,48}\w)?")
MOST_LISTENERS = 50
SHORTEST_TOKEN = 16  # Too long to guess, so that guesses need no limit.
BASES = ("playlist", "library", "absolute")


class Tended(NamedTuple):
    folder: Path
    relative_to: str


class Account(NamedTuple):
    """On a Subsonic server."""

    url: str
    user: str
    password: str
    publish: bool
    token: str
    """What Navidrome's AudioMuse-AI plugin must send."""


class Listener(NamedTuple):
    """The settings that each listener has for themselves."""

    playlists: list[Path]
    history: list[Path]
    mix_folder: Path | None
    subsonic: Account | None


class Recipe(NamedTuple):
    """What is asked of a mix."""

    query: str = ""
    tracks: int | None = None
    minutes: float | None = None
    familiar: float = 0.75
    variety: float | None = None
    shape: str | None = None
    order: str = "flow"

    def checked(self) -> "Recipe":
        for name, limit in RECIPE_LIMITS.items():
            if (value := getattr(self, name)) is not None:
                limit.check(name, value)
        limits.one_of("order", self.order, limits.ORDERS)
        if self.shape is not None:
            limits.one_of("shape", self.shape, limits.SHAPES)
        return self


class Settings(NamedTuple):
    auto: bool
    jobs: int
    timeout: float
    excerpts: str
    musicnn: bool | Path
    """Whether to use it, or the folder that holds its weights."""
    variety: float
    variety_field: str
    relative_to: str
    """One of `BASES`, or the path of a folder."""
    tended: Tended | None
    """Where `relative_to` is not set, the `playlist` plugin's holds for that plugin's folder."""
    prefix: str
    playlists: list[Path]
    playlists_ignore: list[str]
    history: list[Path]
    record_listens: bool
    mixes: dict[str, Recipe]
    mix_folder: Path | None
    exclude: list[str]
    similar_limit: int
    host: str
    port: int
    password: str
    hostnames: list[str]
    refresh_minutes: float
    subsonic: Account | None
    listeners: dict[str, Listener]
    """The default one comes first."""
    listener: str = DEFAULT_LISTENER
    """Whose playlists, history, mix folder and account the others here are."""

    def of(self, listener: str) -> "Settings":
        """For one who is no longer configured, there is nothing to learn from."""
        if listener == self.listener:
            return self
        own = self.listeners.get(listener, Listener([], [], None, None))
        return self._replace(listener=listener, **own._asdict())

    def listener_named(self, name: str) -> str:
        known = {one.casefold(): one for one in self.listeners}
        return known.get(name.casefold()) or limits.one_of("listener", name, self.listeners)

    def listener_of(self, user: str) -> str:
        """The one whom a Subsonic server knows by this name, or else the default one."""
        accounts = {name: own.subsonic for name, own in self.listeners.items()}
        known = {one.user.casefold(): name for name, one in accounts.items() if one}
        known |= {name.casefold(): name for name in self.listeners}
        return known.get(user.casefold(), DEFAULT_LISTENER)

    @property
    def playlist_folder(self) -> Path | None:
        """Where new playlists go."""
        return next(
            (p for p in self.playlists if p.suffix.lower() not in limits.PLAYLIST_EXTENSIONS), None
        )

    @classmethod
    def read(cls) -> "Settings":
        """From beets' configuration, whether or not the plugin is loaded."""
        config = section("soundalike")
        config.add(DEFAULTS)
        _check_names(config, DEFAULTS)
        prefix = _text(config["prefix"])
        if prefix.rstrip("/") == "file:":
            prefix = URL_PREFIX
        own = _listener(config, _playlist_paths(config), _account(config["subsonic"]))
        return cls(
            **own._asdict(),
            listeners={DEFAULT_LISTENER: own, **_listeners(config["listeners"], own)},
            auto=config["auto"].get(confuse.TypeTemplate(bool)),
            jobs=_whole(config["jobs"], Limit(0, 1024)),
            timeout=_number(config["timeout"], Limit(1, 86_400)),
            excerpts=config["excerpts"].as_choice(["spread", "block"]),
            musicnn=_switch_or_path(config["musicnn"]),
            variety=_number(config["variety"], limits.SHARE),
            variety_field=_word(config["variety_field"]),
            relative_to=_base(config["relative_to"], prefix),
            tended=None if prefix or config["relative_to"].get() else _tended(),
            prefix=prefix,
            playlists_ignore=[view.as_str() for view in _each(config["playlists_ignore"])],
            record_listens=config["record_listens"].get(confuse.TypeTemplate(bool)),
            mixes=_recipes(config["mixes"]),
            exclude=[text for view in _each(config["exclude"]) if (text := view.as_str().strip())],
            similar_limit=_whole(config["similar_limit"], Limit(1, limits.MOST_FILTERED)),
            host=_word(config["host"]),
            port=_whole(config["port"], limits.PORT),
            password=_text(config["password"]),
            hostnames=[view.as_str() for view in _each(config["hostnames"])],
            refresh_minutes=_number(config["refresh_minutes"], Limit(0, 100_000)),
        )


def section(plugin: str) -> confuse.ConfigView:
    """A copy of a plugin's configuration, without any heading or setting that was left blank."""
    copy = confuse.Configuration(beets.config.appname, read=False)
    for given, source in beets.config[plugin].resolve():
        if isinstance(given, dict):
            given = {name: value for name, value in given.items() if value is not None}
        if given is not None:
            copy.add(confuse.ConfigSource({plugin: given}, source.filename))
    return copy[plugin]


def _check_names(config: confuse.ConfigView, known: Collection[str]) -> None:
    """A mistyped `exclude` or `password` would otherwise do nothing, unseen."""
    for name in set(config.keys()) - set(known):
        from difflib import get_close_matches

        close = get_close_matches(str(name), known, 1)
        cure = f": did you mean {close[0]}?" if close else ""
        raise confuse.ConfigValueError(f"{config.name}.{name} is not a setting{cure}")


def _recipes(view: confuse.ConfigView) -> dict[str, Recipe]:
    """A recipe is a query, or has the fields of `Recipe`."""
    recipes = {}
    for name, one in view.items():
        if isinstance(one.get(), str | None):
            recipes[str(name)] = Recipe(_text(one))
            continue
        _check_names(one, Recipe._fields)
        given = {key: part for key, part in one.items() if part.get() is not None}
        values: dict[str, Any] = {
            key: (_whole if key == "tracks" else _number)(part, RECIPE_LIMITS[key])
            if key in RECIPE_LIMITS
            else _text(part)
            for key, part in given.items()
        }
        try:
            recipes[str(name)] = Recipe(**values).checked()
        except OptionError as error:
            raise confuse.ConfigValueError(f"{one.name}.{error}") from error
    return recipes


def _listener(view: confuse.ConfigView, playlists: list[Path], account: Account | None) -> Listener:
    history = [one.as_path() for one in _each(view["history"])]
    folder = view["mix_folder"].as_path() if _given(view["mix_folder"]) else None
    return Listener(playlists, history, folder, account)


def _listeners(view: confuse.ConfigView, default: Listener) -> dict[str, Listener]:
    if len(view.keys()) > MOST_LISTENERS:
        raise confuse.ConfigValueError(f"{view.name}: must name {MOST_LISTENERS} at most")
    found: dict[str, Listener] = {}
    for key, one in view.items():
        if not (isinstance(key, str) and LISTENER_NAME.fullmatch(key)):
            raise confuse.ConfigValueError(
                f"{one.name}: a name is up to 50 letters and digits, with . @ - or spaces between, "
                "in quotes if it is a number, yes or no"
            )
        if key.casefold() in {DEFAULT_LISTENER, *map(str.casefold, found)}:
            raise confuse.ConfigValueError(f"{one.name}: another listener has that name")
        if _given(one):
            _check_names(one, Listener._fields)
            playlists = [part.as_path() for part in _each(one["playlists"])]
            found[key] = _listener(one, playlists, _sign_in(one["subsonic"], default.subsonic))
        else:
            found[key] = Listener([], [], None, None)
    return found


def _sign_in(view: confuse.ConfigView, server: Account | None) -> Account | None:
    """A listener's own account, on the one server."""
    if not _given(view):
        return None
    if not (server and isinstance(view.get(), dict) and set(view.keys()) == {"user", "password"}):
        raise confuse.ConfigValueError(
            f"{view.name}: must have a user and a password, and soundalike.subsonic must be set"
        )
    return server._replace(user=_text(view["user"]), password=_text(view["password"]))


def _given(view: confuse.ConfigView) -> Any:
    return view.get() if view.exists() else None


def _account(view: confuse.ConfigView) -> Account | None:
    """No message repeats a value, which may hold a password."""
    if not isinstance(view.get(), dict):
        raise confuse.ConfigTypeError(f"{view.name}: must have a url, a user and a password")
    _check_names(view, Account._fields)
    url, user, password, token = (_text(view[key]) for key in ("url", "user", "password", "token"))
    if not (url or user or password or token):
        return None
    if not (url and user and password):
        raise confuse.ConfigValueError(f"{view.name}: must have a url, a user and a password")
    if not _is_address(url := url.strip().rstrip("/").removesuffix("/rest")):
        raise confuse.ConfigValueError(
            f"{view.name}.url: must be an address such as http://localhost:4533, with no password"
        )
    if 0 < len(token) < SHORTEST_TOKEN:
        raise confuse.ConfigValueError(
            f"{view.name}.token: must have {SHORTEST_TOKEN} characters or more"
        )
    return Account(url, user, password, view["publish"].get(confuse.TypeTemplate(bool)), token)


def _is_address(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = not (parts.username or parts.password or parts.query or parts.fragment)
        return (
            parts.scheme in {"http", "https"}
            and bool(parts.hostname)
            and parts.port != 0
            and is_plain
        )
    return False


def _text(view: confuse.ConfigView) -> str:
    """YAML would read 0123 as another number, so only text is taken."""
    if not isinstance(value := view.get(), str | None):
        raise confuse.ConfigTypeError(f"{view.name}: must be text: put it in quotes")
    return value or ""


def _base(view: confuse.ConfigView, prefix: str) -> str:
    # A prefix stands for the music folder as another program sees it.
    base = _text(view) or {"": "playlist", URL_PREFIX: "absolute"}.get(prefix, "library")
    if base in BASES:
        return base
    if base.isalpha() and not view.as_path().is_dir():
        raise confuse.ConfigValueError(f"{view.name}: must be {', '.join(BASES)} or a folder")
    return view.as_filename()


def _switch_or_path(view: confuse.ConfigView) -> bool | Path:
    if isinstance(value := view.get(), bool):
        return value
    if not isinstance(value, str):
        raise confuse.ConfigTypeError(f"{view.name}: must be yes, no or a folder")
    return value == "yes" if value in {"yes", "no"} else view.as_path()


def _word(view: confuse.ConfigView) -> str:
    if not (word := view.as_str().strip()):
        raise confuse.ConfigValueError(f"{view.name}: must not be empty")
    return word


def _each(view: confuse.ConfigView) -> list[confuse.ConfigView]:
    """The values of a setting that takes one or a list. `as_str_seq` would split at spaces."""
    value = _given(view)
    return list(view.sequence()) if isinstance(value, list) else [view] if value else []


def _playlist_paths(config: confuse.ConfigView) -> list[Path]:
    if config["playlists"].get() is not None:
        return [view.as_path() for view in _each(config["playlists"])]
    return [tended.folder] if (tended := _tended()) else []


def _tended() -> Tended | None:
    config = section("playlist")
    folder, base = config["playlist_dir"], config["relative_to"]
    # "." is that plugin's default, not a folder that the user chose.
    if not folder.exists() or folder.get() == ".":
        return None
    if not (base.exists() and base.get()):
        return Tended(folder.as_path(), "playlist")
    return Tended(folder.as_path(), base.as_str() if base.get() in BASES else base.as_filename())


def _number(view: confuse.ConfigView, limit: Limit) -> float:
    with suppress(ValueError):  # As text, so that a number may stand in quotes and `yes` is none.
        return limit._replace(kind=float).check(view.name, float(str(view.get())))
    raise confuse.ConfigValueError(f"{view.name}: must be a number {limit}")


def _whole(view: confuse.ConfigView, limit: Limit) -> int:
    if (value := _number(view, limit)) % 1:
        raise confuse.ConfigValueError(f"{view.name}: must be a whole number")
    return int(value)
