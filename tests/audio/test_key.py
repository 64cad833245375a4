"""A file's key follows its audio, and not its tags."""

import shutil

import mutagen.apev2
import mutagen.id3
import mutagen.ogg
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from mediafile import Image

from support.audio import RATE, clock, encode, key, song, tag
from support.odd_audio import FORMATS

COVER = Image(b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(300_000))


@pytest.mark.parametrize("name", FORMATS)
def test_retagging_keeps_the_key_and_other_audio_changes_it(tmp_path, name):
    opening = np.concatenate([np.zeros(10 * RATE), song("Extra Lives", seconds=5)])
    first, second = (np.concatenate([opening, song("Extra Lives", s, 20)]) for s in (1, 2))
    path = encode(tmp_path / name, first, **FORMATS[name])
    before = key(path)
    assert key(tag(path, title="x" * 5000, images=[COVER])) == before
    assert key(encode(path, second, **FORMATS[name])) != before


def test_trailing_tags_do_not_change_an_mp3(tmp_path):
    path = encode(tmp_path / "a.mp3", song("Extra Lives"), options={"write_xing": "0"}, title="x")
    before = key(path)
    ape = mutagen.apev2.APEv2()
    ape["Comment"] = "x" * 9000
    ape.save(path)
    mutagen.id3.ID3(path).save(v1=2)
    assert key(path) == before


def test_long_silences_do_not_make_keys_collide(tmp_path):
    silence = np.zeros(100 * RATE)
    paths = [
        encode(tmp_path / f"{s}.flac", np.append(silence, song("Extra Lives", s, 10)))
        for s in (1, 2)
    ]
    assert key(paths[0]) != key(paths[1])


@pytest.mark.parametrize("name", FORMATS)
def test_a_tenth_of_a_second_tells_two_recordings_apart(tmp_path, name):
    music = song("Extra Lives", seconds=20)
    before = key(encode(tmp_path / name, music, **FORMATS[name]))
    music[6 * RATE : 6 * RATE + RATE // 10] = 0
    assert key(encode(tmp_path / name, music, **FORMATS[name])) != before


def test_the_same_samples_at_another_rate_are_other_audio(tmp_path):
    for rate in RATE, 2 * RATE:
        soundfile.write(tmp_path / f"{rate}.wav", clock(9), rate)
    assert len(set(map(key, tmp_path.iterdir()))) == 2


def test_a_huge_ogg_file_keeps_its_key_when_its_pages_are_numbered_anew(tmp_path, monkeypatch):
    monkeypatch.setattr("beetsplug.soundalike.audio.key.LARGEST_READ_WHOLE", 0)
    path = encode(tmp_path / "a.opus", clock(20), **FORMATS["a.opus"])
    before = key(path)
    assert key(tag(path, images=[COVER])) == before


@pytest.mark.parametrize("name", ["full.ape", "full.mpc", "full.dsf"])
def test_retagging_keeps_the_key_of_formats_that_ffmpeg_cannot_write(public_files, tmp_path, name):
    path = shutil.copyfile(next(public_files.rglob(name)), tmp_path / name)
    before = key(path)
    assert key(tag(path, title="x" * 5000, images=[COVER])) == before


@given(st.sampled_from([b"fLaC", b"OggS", b"RIFF", b"FORM", b"\0\0\0\1ftyp", b"DSD "]), st.binary())
def test_any_bytes_have_a_key(tmp_path_factory, magic, rest):
    (path := tmp_path_factory.getbasetemp() / "any").write_bytes(magic + rest)
    assert len(key(path)) == 16
