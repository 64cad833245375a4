"""Whatever beets does to its items, analyses and saved playlists stay on the right songs."""

import os
import random

import pytest

from beetsplug.soundalike.audio.key import audio_key

from support.audio import encode, song

SONGS = 6
STEPS = 14


@pytest.mark.parametrize("seed", range(int(os.environ.get("SOUNDALIKE_SEQUENCES", 3))))
def test_any_sequence_of_changes(empty, seed):
    rng, beets, keys, away = random.Random(seed), empty, {}, {}
    for n in map(str, range(SONGS)):
        # All are of one length, and only a comment, which nothing reads, tells them apart.
        samples = song("Music Boxes", seed=int(n), seconds=4)
        path = encode(beets.music / f"{n}.flac", samples, artist="A", title=f"Song {n}", comments=n)
        keys[n] = audio_key(str(path))
    beets.run("import", "-s", beets.music)
    beets.analyze()

    def remove(n):
        (away[n],) = beets.run("ls", "-p", f"comments:{n}").stdout.splitlines()
        beets.run("remove", "-f", f"comments:{n}")

    changes = [
        lambda n: beets.run("modify", "-ywM", f"comments:{n}", f"title=New {rng.random()}"),
        lambda n: beets.run("modify", "-ywm", f"comments:{n}", f"artist=B {rng.random()}"),
        lambda n: beets.run("move", f"comments:{n}"),
        lambda n: beets.run("import", "-L", "-s", f"comments:{n}"),
        remove,
        remove,
    ]
    with beets.serving() as server:
        order = dict(beets.sql("SELECT id, comments FROM items"))
        server.post("playlists", ids=list(order))
        for step in range(STEPS):
            if analysed := step % 5 == 3:
                beets.analyze()
            elif (n := rng.choice(list(keys))) in away:
                beets.run("import", "-s", away.pop(n))
            else:
                rng.choice(changes if len(away) < SONGS - 1 else changes[:4])(n)

            now = dict(beets.sql("SELECT id, comments FROM items"))
            entries = server.get("playlists/1")["entries"]
            for entry, n in zip(entries, order.values(), strict=True):
                found = entry["track"] and now[entry["track"]["id"]]
                assert found == n or (found is None and (n in away or not analysed))
            if analysed:
                linked = beets.sql(
                    """SELECT comments, audio_key FROM items
                       JOIN soundalike_files ON item_id = items.id
                       JOIN soundalike_analyses a ON a.id = analysis_id"""
                )
                assert dict(linked) == {n: keys[n] for n in now.values()}
    assert beets.sql("SELECT count(*) FROM soundalike_analyses") == [(SONGS,)]
