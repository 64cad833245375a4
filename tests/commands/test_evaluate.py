"""`beet soundalike evaluate`."""

import json

from beetsplug.soundalike.recommend.methods import METHODS
from beetsplug.soundalike.standalone.demo import BANDS

from support.audio import encode, song
from support.demo import FAR_FILE, SEED_FILE
from support.playlists import write_list


def test_evaluate_measures_every_method_and_stores_nothing(beets, lists):
    write_list(lists / "a.m3u", SEED_FILE, FAR_FILE)
    stored = (beets.home / "library.db").read_bytes()
    results = json.loads(beets.run("soundalike", "evaluate", "--json").stdout)
    assert (beets.home / "library.db").read_bytes() == stored
    top_1 = {name: row["top_1"]["mean"] for name, row in results["albums"]["methods"].items()}
    assert list(top_1) == [*METHODS, "chance"]
    assert top_1["sound"] > 4 * top_1["chance"]
    assert top_1["artist"] == top_1["chance"]  # A hidden track's tags are used nowhere.
    assert not results["playlists"]["enough_data"]
    assert not results["new_artists"]["enough_data"]
    across = {
        name: row["precision"]["mean"] for name, row in results["across_artists"]["methods"].items()
    }
    assert across["sound"] > 2 * across["chance"]
    table = beets.run("soundalike", "evaluate", "--combine", "model").stdout
    assert "Too little data to tell: 12 albums" in table
    assert "relaxed top 20\nemd " in table


def test_evaluate_is_not_fooled_by_copies_of_tracks(empty):
    for i in range(12):
        folder, music = empty.music / f"{i // 3}", song(BANDS[i].name, seconds=12)
        folder.mkdir(exist_ok=True)
        for name in (f"{i}.flac", f"{i}.mp3"):
            encode(folder / name, music, album=f"Album {i // 3}")
    empty.configure(auto=True)
    empty.run("import", empty.music)
    assert empty.json("soundalike", "evaluate")["albums"]["count"] == 0  # Each has three songs.


def test_evaluate_completes_playlists(empty):
    (empty.music / "all").mkdir()
    for i in range(108):
        encode(empty.music / "all" / f"{i}.wav", song(BANDS[i % 12].name, seed=i, seconds=3.5))
    for i in range(16):
        genre = [n for n in range(108) if n % 12 // 3 == i % 4]
        (empty.music / f"{i}.m3u").write_text("\n".join(f"all/{n}.wav" for n in genre[i:][:11]))
        (empty.music / f"{i} old.m3u").write_text("\n".join(f"all/{n}.wav" for n in genre[i:][:10]))
    empty.configure(auto=True, playlists="music")
    empty.run("import", "-s", empty.music)
    results = empty.json("soundalike", "evaluate", "--method", "blend")
    assert results["playlists"]["count"] == 16  # Not their near copies.
    blend, chance = results["playlists"]["methods"].values()
    assert blend["recall"]["mean"] > 90 > 65 > chance["recall"]["mean"]
    assert blend["distance"]["mean"] < chance["distance"]["mean"]
    assert results["albums"]["methods"] == {}
    blend, chance = results["new_artists"]["methods"].values()
    assert blend["precision"]["mean"] > 2 * chance["precision"]["mean"]
