"""The plugin's configuration, checked once."""

from typing import NamedTuple

import confuse

DEFAULTS = {
    "auto": True,
    "jobs": 0,
    "timeout": 120,
    "excerpts": "spread",
    "variety": 0.3,
    "variety_field": "artist",
    "relative_to": None,
    "prefix": "",
}


class Settings(NamedTuple):
    auto: bool
    jobs: int
    timeout: float
    excerpts: str
    variety: float
    variety_field: str
    relative_to: str
    """One of "playlist", "library" and "absolute", or the path of a folder."""
    prefix: str

    @classmethod
    def parse(cls, config: confuse.ConfigView) -> "Settings":
        prefix = config["prefix"].get(confuse.Optional(str)) or ""
        # A prefix stands for the music folder as another program sees it.
        relative_to = config["relative_to"].get(confuse.Optional(str)) or (
            "library" if prefix else "playlist"
        )
        if relative_to not in {"playlist", "library", "absolute"}:
            relative_to = config["relative_to"].as_filename()
        return cls(
            auto=config["auto"].get(confuse.TypeTemplate(bool)),
            jobs=int(_number(config["jobs"], 0, 1024)),
            timeout=_number(config["timeout"], 1, 86_400),
            excerpts=config["excerpts"].as_choice(["spread", "block"]),
            variety=_number(config["variety"], 0, 1),
            variety_field=config["variety_field"].as_str(),
            relative_to=relative_to,
            prefix=prefix,
        )


def _number(view: confuse.ConfigView, lowest: float, highest: float) -> float:
    value = view.as_number()
    if not lowest <= value <= highest:
        raise confuse.ConfigValueError(f"{view.name}: must be from {lowest} to {highest}")
    return value
