"""Files of every kind, whole and damaged."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from beetsplug.soundalike.audio.analyse import analyse_file
from beetsplug.soundalike.audio.decode import SndfileDecoder, open_decoder
from beetsplug.soundalike.audio.decode.excerpts import read_excerpts, read_mono
from beetsplug.soundalike.errors import UnusableAudioError

from support import odd_audio
from support.audio import RATE, clock, encode, key, song
from support.linux import bytes_read, linux_only
from support.odd_audio import BARE_MP3, FORMATS


def excerpts(path, **options):
    with open_decoder(str(path)) as decoder:
        return read_excerpts(decoder, **options)


def middles(samples):
    """Read the clock in the middle of each excerpt."""
    power = np.abs(np.fft.rfft(samples)) ** 4
    hertz = power @ np.fft.rfftfreq(samples.shape[1], 1 / RATE) / power.sum(axis=1)
    return (hertz - 1000) / 10


@pytest.mark.parametrize("name", FORMATS)
def test_excerpts_are_spread_over_the_track(tmp_path, name):
    found = excerpts(encode(tmp_path / name, clock(60), **FORMATS[name]))
    assert found.track_seconds == pytest.approx(60, abs=0.3)
    np.testing.assert_allclose(middles(found.samples), [5, 15, 25, 35, 45, 55], atol=0.6)


@pytest.mark.parametrize(("seconds", "start"), [(120, 60), (70, 40)])
def test_the_papers_block(tmp_path, seconds, start):
    found = excerpts(encode(tmp_path / "a.flac", clock(seconds)), block=True)
    np.testing.assert_allclose(middles(found.samples), start + np.arange(2.5, 30, 5), atol=0.3)


def test_a_short_track_is_used_whole(tmp_path):
    found = excerpts(encode(tmp_path / "a.flac", clock(12)))
    np.testing.assert_allclose(middles(found.samples), [1, 3, 5, 7, 9, 11], atol=0.1)


@linux_only
def test_most_of_a_flac_file_is_never_read(tmp_path):
    path = encode(tmp_path / "a.flac", np.tile(song("Extra Lives", seconds=30), 30))
    before = bytes_read()
    analyse_file(str(path))
    assert bytes_read() - before < path.stat().st_size / 3


def test_a_seek_in_vorbis_lands_on_the_right_packet(tmp_path):
    path = odd_audio.vorbis_with_split_packets(tmp_path / "a.ogg", clock(60))
    with open_decoder(str(path)) as decoder:
        starts = np.arange(5, 55, 1.7)
        pieces = np.array([read_mono(decoder, start, 0.5) for start in starts])
    np.testing.assert_allclose(middles(pieces), starts + 0.25, atol=0.06)


def test_channels_in_opposite_phase_are_music(tmp_path):
    music = song("Extra Lives")
    same = excerpts(encode(tmp_path / "a.flac", np.stack([music, music])))
    opposed = excerpts(encode(tmp_path / "b.flac", np.stack([music, -music])))
    np.testing.assert_allclose(opposed.samples, same.samples, atol=1e-3)


def test_silence_before_a_hidden_track_is_passed_over(tmp_path):
    parts = song("Extra Lives", seconds=40), np.zeros(300 * RATE), song("Low Passes", seconds=20)
    found = excerpts(encode(tmp_path / "a.flac", np.concatenate(parts)))
    assert found.samples.size > 20 * RATE
    assert found.samples.std(axis=1).min() > 0.03


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.opus", "a.wav"])
def test_a_cut_download_is_analysed_from_what_is_there(tmp_path, name):
    path = encode(tmp_path / name, clock(200), **FORMATS[name])
    whole = key(path)
    os.truncate(path, path.stat().st_size * 9 // 10)
    assert key(path) != whole
    os.truncate(path, path.stat().st_size * 10 // 36)
    times = middles(excerpts(path).samples)
    assert times[0] < 10
    assert 35 < times[-1] < 60


def test_a_song_before_a_long_silence_keeps_its_length(tmp_path):
    path = encode(
        tmp_path / "a.flac", np.append(song("Extra Lives", seconds=60), np.zeros(900 * RATE))
    )
    assert excerpts(path).track_seconds == pytest.approx(60, rel=0.3)


def test_a_variable_rate_mp3_without_a_header(tmp_path):
    parts = [
        (part, {"options": BARE_MP3, "bit_rate": 16_000 if i < 9 else 64_000 << i % 2})
        for i, part in enumerate(clock(60).reshape(120, -1))
    ]
    path = odd_audio.joined(tmp_path / "a.mp3", parts)
    assert 60 < excerpts(path).track_seconds < 72  # Each part is padded.


def test_dsf(tmp_path):
    found = excerpts(odd_audio.dsf(tmp_path / "a.dsf", 36, {0: clock(36)}))
    np.testing.assert_allclose(middles(found.samples), np.arange(3, 36, 6), atol=0.3)


def test_tags_that_are_not_utf_8(tmp_path):
    path = encode(tmp_path / "a.m4a", clock(9), title="cafe au lait")
    path.write_bytes(path.read_bytes().replace(b"cafe au", b"caf\xe9 au"))
    assert excerpts(path).track_seconds == pytest.approx(9, abs=0.2)


def test_a_flac_without_a_length(tmp_path):
    found = excerpts(odd_audio.flac_without_length(tmp_path / "a.flac", clock(60)))
    assert found.track_seconds == pytest.approx(60, abs=0.1)
    np.testing.assert_allclose(middles(found.samples), [5, 15, 25, 35, 45, 55], atol=0.6)


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.opus"])
def test_bad_frames_and_trailing_junk_are_passed_over(tmp_path, name):
    path = odd_audio.with_bad_frames(encode(tmp_path / name, clock(60), **FORMATS[name]))
    assert excerpts(path).samples.size > 27 * RATE


def test_the_format_may_change_midway(tmp_path):
    found = excerpts(odd_audio.mp3_that_changes_format(tmp_path / "a.mp3", clock(20)))
    np.testing.assert_allclose(middles(found.samples), np.arange(1, 12, 2) * 10 / 6, atol=0.6)


def test_a_chain_of_ogg_streams_in_other_formats_gives_what_decodes(tmp_path):
    parts = [(clock(50), {**FORMATS["a.ogg"], "rate": rate}) for rate in (44_100, 22_050)]
    assert excerpts(odd_audio.joined(tmp_path / "a.ogg", parts)).samples.size > 15 * RATE


@linux_only
def test_converting_channels_leaves_no_memory_behind(tmp_path):
    def megabytes():
        return (
            int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        )

    path = encode(tmp_path / "a.wav", clock(40), layout="5.1", rate=48_000)
    excerpts(path)
    before = megabytes()
    for _ in range(5):
        excerpts(path)
    assert megabytes() - before < 100


def test_vorbis_that_ffmpeg_refuses(tmp_path):
    path = odd_audio.vorbis_with_repeated_headers(tmp_path / "a.ogg", clock(60))
    with open_decoder(str(path)) as decoder:
        assert isinstance(decoder, SndfileDecoder)
    np.testing.assert_allclose(middles(excerpts(path).samples), [5, 15, 25, 35, 45, 55], atol=0.6)


def test_samples_that_are_not_numbers_never_reach_the_descriptors(tmp_path):
    samples = song("Extra Lives")
    samples[::50_000] = np.resize([np.nan, np.inf, -1e30], len(samples[::50_000]))
    soundfile.write(tmp_path / "a.wav", samples, RATE, "FLOAT")
    assert np.abs(excerpts(tmp_path / "a.wav").samples).max() <= 1


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(60 * RATE), "silent"),
        (np.full(9 * RATE, 0.3), "silent"),
        (clock(2), "shorter than 3"),
    ],
)
def test_nothing_to_hear_is_refused_with_the_reason(tmp_path, samples, reason):
    with pytest.raises(UnusableAudioError, match=reason):
        excerpts(encode(tmp_path / "a.flac", samples))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "words\n" * 999,
        "ffconcat version 1.0\nfile real.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nreal.wav\n#EXT-X-ENDLIST\n",
    ],
)
def test_text_is_not_audio_even_if_it_names_some(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "real.wav", clock(9))
    Path("a.mp3").write_text(text)
    with pytest.raises(UnusableAudioError):
        excerpts("a.mp3")


@linux_only
@pytest.mark.parametrize("name", ["-i.flac", "concat:a|b.flac", os.fsdecode(b"caf\xe9.flac")])
def test_any_name_is_one_local_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.move(encode(tmp_path / "a.flac", clock(9)), name)
    assert excerpts(name).track_seconds == pytest.approx(9)


@pytest.mark.parametrize("name", ["full.ape", "full.mpc", "full.dsf"])
def test_formats_that_ffmpeg_cannot_write(public_files, name):
    with open_decoder(str(next(public_files.rglob(name)))) as decoder:
        samples = read_mono(decoder, 0, 5)
        assert len(samples) / RATE == pytest.approx(decoder.seconds, abs=0.1)
    assert np.isfinite(samples).all()
    assert len(samples) > RATE / 200
