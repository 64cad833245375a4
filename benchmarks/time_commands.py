"""Every command and option in a large library, as ratios to `beet ls id:1`."""

import os
import random
import shutil
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from beets.library import Library
from sandbox import Cost, beet, files_in, print_table, tracks_of

from beetsplug.soundalike import Soundalike

REPEATS = 3
ALBUM = 12


def measure(soundalike: Soundalike, music: Sequence[Path], rng: random.Random) -> None:
    lib, paths = soundalike.lib, [track.path for track in tracks_of(soundalike)]
    sizes = [lib.path.stat().st_size]
    refits = []
    for _ in range(REPEATS):
        refits.append(beet("soundalike", "learn"))
        sizes.append(lib.path.stat().st_size)
    print(
        "KB a track, and after each refit:", *(f"{x / len(paths) / 1000:.2f}" for x in sizes), "\n"
    )

    costs: dict[str, list[Cost]] = {}
    for _ in range(REPEATS):  # Taking turns spreads the machine's noise evenly.
        for name, arguments in _commands(lib.path.parent, paths, rng).items():
            costs.setdefault(name, []).append(beet(*arguments))
        start = time.perf_counter()
        for path in paths:
            os.stat(path)
        costs.setdefault("`stat` on every file", []).append(Cost(time.perf_counter() - start, 0, 0))
    costs |= {"`learn`, a full refit": refits} | _changes(lib, music, paths, rng)

    base = statistics.median(cost.seconds for cost in costs["`ls id:1`"])
    rows = []
    for name, runs in costs.items():
        seconds, megabytes = (
            statistics.median(c.seconds for c in runs),
            max(c.megabytes for c in runs),
        )
        rows.append([name, f"{seconds:.2f} s", f"{seconds / base:.1f}", f"{megabytes:.0f} MB"])
    print_table(["Command", "Median time", "Ratio", "Memory"], rows)


def _commands(home: Path, paths: list[str], rng: random.Random) -> dict[str, list[object]]:
    one, other, first = (rng.randint(1, len(paths) // 2) for _ in range(3))
    many = min(2000, len(paths) // 4)
    sets = {
        "1 seed": f"id:{one}",
        "20 seeds": f"id:{first}..{first + 19}",
        f"{many:,} seeds": f"id:{first}..{first + many - 1}",
    }
    twenty, playlist = sets["20 seeds"], home / "set.m3u"
    playlist.write_text("\n".join(rng.sample(paths, 20)), "utf-8")
    options = [
        *(
            "--explain",
            "--json",
            "--shuffle",
            "-n 500",
            "--variety 0",
            "--variety 1",
            "--per-artist 1",
        ),
        *("--combine min", "--combine median", "--from year:1990..", "--unlike id:7", "-t 300"),
        *("-n 180 --order flow", "--outliers"),
    ]
    return {
        "`ls id:1`": ["-P", "soundalike", "ls", "id:1"],
        "`ls id:1`, plugin on": ["ls", "id:1"],
        "`similar`": ["similar", f"id:{one}"],
        **{
            f"`completeset --method {method}`, {name}": ["completeset", "--method", method, query]
            for method in Soundalike.methods
            for name, query in sets.items()
        },
        **{f"`completeset {x}`, 20 seeds": ["completeset", twenty, *x.split()] for x in options},
        "`completeset -o`": ["completeset", twenty, "--force", "-o", home / "out.m3u"],
        "`completeset --playlist`": ["completeset", "--playlist", playlist],
        "`completeset --append`": ["completeset", "--playlist", playlist, "--append"],
        "`similar -a`": ["similar", "-a", f"id:{one // 20 + 1}"],
        "`similar --artists`": ["similar", "--artists", f"id:{one}"],
        "`journey`": ["journey", "--start", f"id:{one}", "--end", f"id:{other + 1}"],
        "`ls similar:`": ["ls", f"similar:id:{one}", "similarity-"],
        "`mix`": ["mix"],
        "`mix sounds:calm -t 90`": ["mix", "sounds:calm", "-t", 90],
        # These match nothing, as printing the matches would hide what finding them takes.
        "`ls bpm:300..302`": ["ls", "bpm:300..302"],
        "`ls tempo:300..302`": ["ls", "tempo:300..302"],
        "`mixes`": ["soundalike", "mixes"],
        "`status`": ["soundalike", "status"],
        "`analyze`, nothing to do": ["soundalike", "analyze"],
        "`prune`, nothing to do": ["soundalike", "prune"],
    }


def _changes(
    lib: Library, music: Sequence[Path], paths: list[str], rng: random.Random
) -> dict[str, list[Cost]]:
    """Commands that leave the library changed."""
    home, real = lib.path.parent, files_in(music)
    costs: dict[str, list[Cost]] = {}
    for number in range(REPEATS):
        (home / f"playlists/{number}.m3u8").write_text("\n".join(rng.sample(paths, 20)), "utf-8")
        costs.setdefault("`similar` after a playlist changed", []).append(beet("similar", "id:1"))
        for name, arguments in ("`import`, plugin off", ["-P", "soundalike"]), ("`import`", []):
            (album := home / f"album {number} {len(arguments)}").mkdir()
            for i, path in enumerate(rng.sample(real, ALBUM)):
                shutil.copy(path, album / f"{i}{path.suffix}")
            costs.setdefault(name, []).append(
                beet(*arguments, "import", "--set", f"album={album.name}", album)
            )
    with lib.transaction() as tx:
        tx.mutate("UPDATE items SET genres = '' WHERE id % 3 = 0")
    once: dict[str, list[object]] = {
        "`tag genre --pretend`, one album": ["tag", "genre", "-p", "album_id:5"],
        "`tag genre --pretend`, a third lacking": ["tag", "genre", "-p"],
        "`export`": ["export", home / "all.zip"],
        "`import FILE`": ["import", home / "all.zip"],
        "`evaluate`": ["evaluate"],
    }
    return costs | {name: [beet("soundalike", *arguments)] for name, arguments in once.items()}
