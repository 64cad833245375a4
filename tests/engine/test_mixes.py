"""`beet soundalike mixes`."""

import os
import shutil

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


def test_mixes_favour_the_well_rated_and_long_unplayed(beets, lists):
    beets.run("modify", "-yWM", "title:Dawn", "rating=0.9", "last_played=1000000")
    beets.run("modify", "-yWM", "title:Night", "rating=0.1", "last_played=1790000000")
    text = ""
    for seed in range(3):
        beets.run("soundalike", "mixes", "--seed", seed, "-n", 3, "--tracks", 5)
        text += "".join(path.read_text() for path in beets.home.glob("lists/*/*.m3u"))
    assert text.count("Dawn.flac") > 1.5 * text.count("Night.flac")
