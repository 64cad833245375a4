"""`beet soundalike duplicates`, and its route."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from beetsplug.soundalike.audio.fingerprint import difference
from beetsplug.soundalike.recommend.copies import LIKELY_DIFFERENCE

from support.audio import RATE, encode, song, tag, with_a_voice
from support.library import Beets

BEST_FIRST = ["a.flac", "a.opus", "a.mp3", "a.m4a", "mono.mp3"]


def analyse(beets):
    beets.run("import", "-s", beets.music)
    beets.analyze()


def groups(beets, *query):
    found = beets.json("soundalike", "duplicates", *query)
    return [[Path(one["path"]).name for one in group] for group in found]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    beets = Beets(tmp_path_factory.mktemp("copies"))
    folder, music = beets.music, song("Plucked Strings", seconds=40)
    stereo = np.array([music, music])
    encode(folder / "a.flac", stereo, title="Best")
    encode(folder / "a.opus", stereo, codec="libopus", rate=48_000, bit_rate=128_000)
    encode(folder / "a.mp3", stereo, bit_rate=128_000, options={"write_xing": "0"})
    encode(folder / "a.m4a", stereo / 2, bit_rate=64_000)
    encode(folder / "mono.mp3", music, bit_rate=160_000)
    encode(folder / "sung.flac", with_a_voice(music), title="Best")
    encode(folder / "loop.flac", music[: -2 * RATE], title="Best")
    encode(folder / "ending.flac", np.concatenate([music[: -2 * RATE], music[: 2 * RATE]]))
    encode(folder / "b.flac", song("Plucked Strings", seed=1, seconds=40))
    tag(shutil.copy(folder / "b.flac", folder / "c.flac"), title="Another name")
    analyse(beets)
    return beets


@pytest.fixture
def copies(collection, tmp_path):
    return collection.copy_to(tmp_path)


def test_copies_are_listed_best_first_and_versions_are_not(collection):
    before = collection.dump()
    first, second = groups(collection)
    assert (first, sorted(second)) == (BEST_FIRST, ["b.flac", "c.flac"])
    assert collection.dump() == before


def test_what_is_printed(collection):
    done = collection.run("soundalike", "duplicates", "format:MP3")
    assert done.stdout.splitlines() == [
        f"MP3      128 kbit/s       {collection.music / 'a.mp3'}",
        f"MP3      160 kbit/s mono  {collection.music / 'mono.mp3'}",
    ]
    assert done.stderr == "Found 1 recording in 2 files.\n"
    formats = collection.run("soundalike", "duplicates", "-f", "$format").stdout
    assert formats == "FLAC\nOpus\nMP3\nAAC\nMP3\n\nFLAC\nFLAC\n"
    paths = collection.run("soundalike", "duplicates", "-p", "format:FLAC").stdout.splitlines()
    assert sorted(paths) == [str(collection.music / name) for name in ("b.flac", "c.flac")]
    done = collection.run("soundalike", "duplicates", "title:Best")
    assert (done.stdout, done.stderr) == ("", "Found no duplicates.\n")


def test_the_route(collection):
    with collection.serving() as server:
        found = server.get("duplicates", q="format:MP3")
        assert server.get("duplicates", q="nothing")["groups"] == []
    (group,) = found.pop("groups")
    assert [(Path(one["path"]).name, one["channels"]) for one in group] == [
        ("a.mp3", 2),
        ("mono.mp3", 1),
    ]
    assert found == {"unanalysed": 0, "left_out": []}


def test_a_file_that_is_gone_or_replaced_is_no_copy(copies):
    (copies.music / "a.flac").unlink()
    encode(copies.music / "c.flac", song("Low Passes"))
    copies.add("new.flac", song("Sine Waves"))
    assert groups(copies) == [BEST_FIRST[1:]]
    told = copies.run("soundalike", "duplicates", "format:FLAC").stderr
    assert "a.flac: No such file" in told
    assert "c.flac: changed since it was analysed" in told
    assert "1 track with no current analysis" in told


def test_a_file_that_cannot_be_decoded_is_named(copies):
    status = (path := copies.music / "a.mp3").stat()
    path.write_bytes(b"x" * status.st_size)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    done = copies.run("soundalike", "duplicates", "format:MP3")
    assert done.stdout == ""
    assert "cannot be decoded" in done.stderr


def test_a_link_is_no_spare_copy(copies):
    (copies.music / "b.flac").unlink()
    (copies.music / "b.flac").symlink_to(copies.music / "c.flac")
    copies.analyze()
    assert groups(copies, "format:FLAC") == []


def test_a_long_variable_rate_mp3_whose_fingerprint_differs(empty):
    # No two seconds are alike, so excerpts that have moved give another fingerprint.
    pitches = np.random.default_rng(0).uniform(100, 2000, (30 * 60, 8, 1))
    rate = 8000
    phases = 2 * np.pi * np.arange(rate) / rate
    music = np.concatenate(
        [np.sin(np.float32(chord * phases)).sum(axis=0) / 10 for chord in pitches]
    )
    # The bit rate falls in a silence, and quick seeks beyond it go astray.
    music[: 100 * rate] = 0
    for name, samples in (
        ("a.wav", music),
        ("a.mp3", music),
        ("other.wav", np.roll(music, 60 * rate)),
    ):
        soundfile.write(empty.music / name, samples, rate)
    analyse(empty)
    mp3, *others = empty.sql(
        """SELECT fingerprint FROM soundalike_analyses a JOIN soundalike_files ON analysis_id = a.id
           ORDER BY size"""
    )
    assert min(difference(*mp3, *other) for other in others) > LIKELY_DIFFERENCE
    assert groups(empty) == [["a.wav", "a.mp3"]]
