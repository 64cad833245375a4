"""Take the objects out of a JSON file of any size, one at a time."""

import io
from collections.abc import Iterator
from typing import Any

import ijson

from ...errors import SoundalikeError
from ...playlists.text import PIECE_CHARACTERS
from .stream import DEEPEST_NESTING, Stream

# Without `use_float`, a number of thousands of digits crashes ijson.
OPTIONS = {"multiple_values": True, "use_float": True}
TOO_DEEP = "it is nested too deeply"


def paths_in(opening: str) -> set[str]:
    """The keys that lead to each value, such as "track.artist". Arrays add nothing to a path."""
    paths = set()
    # ijson reads a buffer ahead, and its prefixes grow with the square of the depth.
    events = ijson.parse(file := io.BytesIO(opening.encode()), buf_size=512, **OPTIONS)
    try:
        for prefix, _, _ in events:
            if len(steps := prefix.split(".")) > DEEPEST_NESTING:
                raise _invalid(TOO_DEEP)
            paths.add(".".join(step for step in steps if step != "item"))
    except (ijson.JSONError, ValueError) as error:
        # The opening of a long file may end anywhere, even within a word.
        if len(opening) < PIECE_CHARACTERS or file.read(1):
            raise _invalid(error) from error
    return paths - {""}


def objects(stream: Stream, path: str = "") -> Iterator[dict[str, Any]]:
    """Yield those at a path as `paths_in` gives it, and build nothing else.

    `ijson.items` would need to know where arrays stand, and sets no limit to the depth.
    """
    parents: list[tuple[str, Any]] = []
    key = ""
    built: Any = None  # The innermost open object or array, while within a wanted object.
    for event, value in _events(stream):
        if event == "map_key":
            key = value
        elif event in {"start_map", "start_array"}:
            parents.append((key, built))
            if len(parents) > DEEPEST_NESTING:
                raise _invalid(TOO_DEEP)
            if event == "start_array":
                built = None if built is None else []
            elif built is not None or path == ".".join(step for step, _ in parents if step):
                built = {}
            key = ""
        else:
            if event in {"end_map", "end_array"}:
                value = built
                key, built = parents.pop()
                if built is None and value is not None:
                    stream.end_entry()
                    yield value
            if isinstance(built, dict):
                built[key] = value
            elif built is not None:
                built.append(value)


def _events(stream: Stream) -> Iterator[tuple[str, Any]]:
    try:
        source = ijson.from_iter(piece.encode() for piece in stream.pieces())
        yield from ijson.basic_parse(source, **OPTIONS)
    except (ijson.JSONError, ValueError) as error:
        raise _invalid(error) from error


def _invalid(error: object) -> SoundalikeError:
    cause = str(error).partition("\n")[0].rstrip(".").replace("premature EOF", "it is cut short")
    return SoundalikeError(f"it is not valid JSON ({cause}): export it again")
