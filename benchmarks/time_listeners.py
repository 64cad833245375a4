"""What ten listeners cost in a large library."""

import random
import statistics

from sandbox import beet, library_in, print_table, tracks_of

from beetsplug.soundalike import Soundalike

LISTENERS = 10
PLAYLISTS = 50
ROUNDS = 2


def measure(soundalike: Soundalike, rng: random.Random) -> None:
    lib, paths = soundalike.lib, [track.path for track in tracks_of(soundalike)]
    home, names = lib.path.parent, [f"listener{number}" for number in range(LISTENERS)]
    for name in names:
        (home / name).mkdir(exist_ok=True)
        for number in range(PLAYLISTS):
            first = rng.randrange(max(len(paths) - 600, 1))
            chosen = rng.sample(paths[first : first + 600], 30)
            (home / name / f"{number}.m3u8").write_text("\n".join(chosen), "utf-8")
    before = _bytes_in_use(soundalike)
    listeners = {name: {"playlists": name} for name in names}
    library_in(home, lib.directory.decode(), playlists=str(home / "playlists"), listeners=listeners)
    learning = beet("soundalike", "analyze").seconds
    added = (_bytes_in_use(soundalike) - before) / LISTENERS / len(paths) / 1000

    ratios = [
        beet("similar", f"id:{rng.randint(1, len(paths))}", "--listener", name).seconds
        / beet("-P", "soundalike", "ls", "id:1").seconds
        for name in ROUNDS * names
    ]
    rows = [
        ["`analyze`, learning for all", f"{learning:.0f} s"],
        ["KB a track for each", f"{added:.2f}"],
        ["`similar` for each in turn, over `ls`: median", f"{statistics.median(ratios):.1f}"],
        ["The same: most", f"{max(ratios):.1f}"],
    ]
    print_table([f"{LISTENERS} listeners of {PLAYLISTS} playlists", ""], rows)


def _bytes_in_use(soundalike: Soundalike) -> int:
    with soundalike.lib.transaction() as tx:
        pages, free, size = (
            tx.query(f"PRAGMA {name}")[0][0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return int((pages - free) * size)
