"""Odd audio files, through the commands and the page's server."""

import io
import os
import shutil

import numpy as np
import soundfile

from beetsplug.soundalike.audio.analyse import analyse_file

from support import odd_audio
from support.audio import RATE, encode, song
from support.demo import PLAIN
from support.linux import bytes_read, linux_only
from support.odd_audio import BARE_MP3, FORMATS

pytestmark = linux_only


def import_folder(beets, folder):
    """Return the new items' ids by name. beets must take every file."""
    beets.run("import", "-s", folder)
    rows = beets.sql("SELECT path, id FROM items WHERE id > 48")
    ids = {os.path.basename(os.fsdecode(path)): item_id for path, item_id in rows}
    assert ids.keys() == set(os.listdir(folder))
    return ids


def recorded(samples):
    """Add the hiss that any recording has, and that the lower quality of a form hides in."""
    return samples + 0.005 * np.random.default_rng(0).standard_normal(len(samples))


def write_forms(folder, music):
    for name, options in FORMATS.items():
        encode(folder / name, music, **options)
    encode(folder / "low.mp3", music / 8, bit_rate=48_000)
    encode(folder / "192k.wav", music / 8, codec="pcm_s24le", rate=192_000)
    encode(folder / "5.1.flac", music, layout="5.1")
    encode(folder / "7.1.flac", music, layout="7.1")
    encode(folder / "opposed.flac", np.stack([music, -music]))
    encode(folder / "hidden.flac", np.concatenate([music, np.zeros(200 * RATE), music[: 9 * RATE]]))
    odd_audio.dsf(folder / "a.dsf", len(music) // RATE, {0: music})
    odd_audio.remuxed(folder / "picture.m4a", folder / "a.m4a", picture_first=True)
    odd_audio.flac_without_length(folder / "no length.flac", music)
    odd_audio.with_bad_frames(encode(folder / "bad frames.mp3", music, bit_rate=64_000))
    odd_audio.mp3_that_changes_format(folder / "changing.mp3", music)
    odd_audio.vorbis_with_repeated_headers(folder / "repeated.ogg", music)
    os.truncate(cut := encode(folder / "cut.flac", music), cut.stat().st_size * 2 // 3)
    spiked = np.where(np.arange(len(music)) % 50_000, music, np.nan)
    soundfile.write(folder / "nan.wav", spiked, RATE, "FLOAT")
    for name in "-i.flac", "file:a.flac", os.fsdecode(b"caf\xe9.flac"):
        shutil.copy(folder / "a.flac", folder / name)


def test_the_same_music_in_any_form_is_nearest_to_its_original(beets):
    music = recorded(song("Porch Lights", seconds=36))
    (folder := beets.music / "forms").mkdir()
    write_forms(folder, music)
    encode(folder / "original.flac", music, rate=44_100)
    forms = import_folder(beets, folder)
    original = forms.pop("original.flac")
    assert f"{49 + len(forms)} of {49 + len(forms)} tracks ready" in beets.analyze()

    nearest = beets.ids("similar", f"id:{original}", *PLAIN, "-n", len(forms))
    assert set(nearest) == set(forms.values())
    with beets.serving() as server:
        among = f"id:..48 , id:{original}"
        for name, item_id in forms.items():
            assert server.suggested(seeds=[item_id], variety=0, filter=among)[0] == original, name
        for name in "a.dsf", "a.wma", "repeated.ogg":
            played = server.send("GET", f"/api/tracks/{forms[name]}/audio?transcode=1")
            assert played.data.startswith(b"fLaC"), name


def test_what_has_nothing_to_hear_is_skipped_with_the_reason(beets, tmp_path):
    music = song("Low Passes")
    (folder := beets.music / "unusable").mkdir()
    encode(folder / "silent.flac", np.zeros(40 * RATE))
    encode(folder / "short.flac", music[: 2 * RATE])
    for name in "a.m4a", "a.mp3", "a.wma":
        odd_audio.encrypted(folder / name, encode(tmp_path / name, music, **FORMATS[name]))
    odd_audio.with_wma_drm_header(folder / "a.wma")
    later = {"empty.mp3": "", "list.mp3": f"#EXTM3U\n{beets.music}/Low Passes/01 Dawn.flac\n"}
    for name in later:
        encode(folder / name, music[:RATE])
    ids = import_folder(beets, folder)
    for name, text in later.items():
        (folder / name).write_text(text)
    reasons = {
        "silent.flac": "silent",
        "short.flac": "shorter than 3 seconds",
        "a.wma": "protected by DRM",
        **dict.fromkeys(["a.m4a", "a.mp3"], "damaged or protected"),
        **dict.fromkeys(later, "not audio"),
    }

    report = beets.analyze().splitlines()
    assert "Skipped" not in beets.analyze()
    assert max(beets.ids("similar", "id:1", *PLAIN, "-n", 99)) == 48
    with beets.serving() as server:
        problems = {one["id"]: one["problem"] for one in server.get("problems")["problems"]}
        for name, reason in reasons.items():
            assert any(name in line and reason in line for line in report), name
            assert reason in problems[ids[name]]
            assert reason in server.post("suggestions", 400, seeds=[ids[name]])["error"]
        assert max(server.suggested(seeds=[1], variety=0, count=99)) == 48
        assert "DRM" in server.get(f"tracks/{ids['a.wma']}/audio", 400)["error"]


def test_a_ten_hour_mix_and_a_huge_dsf_are_analysed_from_a_bounded_read(beets):
    music = recorded(song("Strobe Lights", seconds=30))
    (folder := beets.music / "long").mkdir()
    mix = encode(folder / "mix.mp3", music, options=BARE_MP3, bit_rate=8000, rate=8000)
    mix.write_bytes(mix.read_bytes() * 1200)
    # Only the stretches around the six excerpts are written out.
    odd_audio.dsf(folder / "a.dsf", 2004, {334 * i + 163: music[: 8 * RATE] for i in range(6)})
    ids = import_folder(beets, folder)

    for path in folder.iterdir():
        before = bytes_read()
        analyse_file(str(path))
        assert bytes_read() - before < min(1.2 * path.stat().st_size, 50 * 10**6)
    assert "50 of 50 tracks ready" in beets.analyze()
    assert beets.sql("SELECT max(seconds) FROM soundalike_analyses")[0][0] > 10 * 3600
    with beets.serving() as server:
        nearest = server.suggested(seeds=[ids["a.dsf"]], variety=0, filter="id:..48")[0]
    assert nearest in beets.ids("ls", "genres:Techno")


def test_other_projects_files_are_analysed_or_skipped_with_a_reason(beets, public_files):
    shutil.copytree(public_files, folder := beets.music / "public", copy_function=shutil.copyfile)
    odd_audio.ape_repeated(folder / "long.ape", next(folder.rglob("full.ape")), 60)
    beets.run("import", "-s", folder)
    beets.analyze()
    with beets.serving() as server:
        problems = {one["id"]: one["problem"] for one in server.get("problems")["problems"]}
        (ape,) = (track["id"] for track in server.get("tracks", q="path::long.ape")["tracks"])
        assert problems.pop(ape) == "silent"  # As its one frame is, wherever it is read.
        assert all("shorter than 3" in text or "damaged" in text for text in problems.values())
        heard = soundfile.info(io.BytesIO(server.send("GET", f"/api/tracks/{ape}/audio").data))
        assert heard.duration == 60
