"""`beet soundalike mixes`."""

import os
import shutil
import time
from collections import Counter

from support.playlists import read_playlist


def test_mixes_hold_no_speech(tagged, tmp_path):
    beets = tagged.copy_to(tmp_path)
    beets.configure(playlists="lists", exclude=["id:1..8", "id:25..48"])
    beets.run("soundalike", "mixes", "-n", 3, "--seed", 1)
    text = "".join(path.read_text("utf-8") for path in tmp_path.glob("lists/*/*.m3u*"))
    assert "#EXTINF" in text
    assert "Reader" not in text
    assert "Long Player" not in text


def test_the_playlist_folder_is_made_on_first_use_but_not_in_place_of_an_unmounted_one(beets):
    beets.configure(playlists="lists")
    assert "lists/Soundalike Mixes" in beets.run("soundalike", "mixes").stdout
    assert "only this plugin's suggestions: left out" in beets.status()
    shutil.rmtree(beets.home / "lists")
    assert "mount its drive" in beets.error("soundalike", "mixes")
    assert not (beets.home / "lists").exists()


def test_mixes_replace_only_their_own_untouched_files(beets):
    assert "soundalike.playlists" in beets.error("soundalike", "mixes")
    (beets.home / "lists").mkdir()
    beets.configure(playlists="lists")
    folder = beets.home / "lists/Soundalike Mixes"

    def mix(seed, *arguments):
        beets.run("soundalike", "mixes", "-n", 4, "--seed", seed, *arguments)
        return {path.name: path.read_bytes() for path in sorted(folder.glob("*"))}

    assert mix(1, "--pretend") == {}
    first = mix(1)
    assert mix(1) == first
    locations = [entry.location for name in first for entry in read_playlist(folder / name)]
    assert (len(first), len(locations), len(set(locations))) == (4, 24, 24)
    assert "Learned from 0 playlists" in beets.status()

    edited, renamed, *others = first
    (folder / edited).write_bytes(first[edited] + b"mine.mp3\n")
    os.rename(folder / renamed, folder / "Keep.m3u")
    (folder / "Mine.m3u").write_text("mine.mp3")
    kept = {
        edited: first[edited] + b"mine.mp3\n",
        "Keep.m3u": first[renamed],
        "Mine.m3u": b"mine.mp3",
    }
    for seed in 1, 2:
        assert kept.items() <= (later := mix(seed)).items()
        assert len(later) == 7
    assert not any(later.get(name) == first[name] for name in others)
    assert mix(3, "--numbered").keys() == kept.keys() | {f"Mix {n}.m3u" for n in range(1, 5)}


def test_mixes_follow_the_listener_and_the_recipes(beets, lists):
    recipes = {"Run": {"query": "genres:Techno", "minutes": 3, "shape": "rise"}, "No": "year:1"}
    beets.configure(playlists="lists", mix_folder="lists", mixes=recipes)
    beets.run("modify", "-yWM", "genres:Folk", "play_count=9", "last_played=1000000")
    beets.run(
        "modify", "-yWM", "genres:Ambient", "play_count=9", f"last_played={time.time() - 9e5}"
    )
    done = beets.run("soundalike", "mixes", "-n", 2, "--tracks", 8, "--numbered")
    assert "No track is left for the mix No." in done.stderr

    def genres(name):
        return Counter(
            beets.run(
                "completeset", "--playlist", name, "-n", 0, "--order", "flow", "-f", "$genres"
            ).stdout.split()
        )

    assert {path.stem for path in lists.glob("*.m3u")} == {
        *("Mix 1", "Mix 2", "Forgotten favourites", "Never played", "Run")
    }
    assert {genres(f"Mix {n}").most_common(1)[0][0] for n in (1, 2)} == {"Folk", "Ambient"}
    assert genres("Forgotten favourites") == {"Folk": 8}
    assert genres("Never played").keys() <= {"Techno", "Chiptune"}
    assert genres("Run").keys() == {"Techno"}
    beets.configure(playlists="lists", mixes={"Odd": "tempo:fast"})
    assert "soundalike.mixes.Odd: invalid query" in beets.error("soundalike", "mixes")
