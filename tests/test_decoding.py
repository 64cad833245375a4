"""Files of every kind, whole and damaged."""

import os
import shutil
import struct
from pathlib import Path

import av
import mutagen.apev2
import mutagen.id3
import mutagen.ogg
import numpy as np
import pytest
import soundfile
from helpers import RATE, encode, linux_only, song, tag
from mediafile import Image

from beetsplug.soundalike.audio.analyse import analyse_file
from beetsplug.soundalike.audio.excerpts import read_excerpts
from beetsplug.soundalike.audio.key import audio_key
from beetsplug.soundalike.audio.mono import read_mono
from beetsplug.soundalike.audio.sources import SndfileSource, open_source
from beetsplug.soundalike.errors import UnusableAudioError

COVER = Image(b"\x89PNG\r\n\x1a\n" + np.random.default_rng(0).bytes(300_000))
FORMATS = {
    "a.mp3": {},
    "a.m4a": {},
    "alac.m4a": {"codec": "alac"},
    "a.flac": {},
    "a.ogg": {"codec": "vorbis", "layout": "stereo", "rate": 44_100},
    "a.opus": {"codec": "libopus", "rate": 48_000},
    "a.wav": {},
    "a.aiff": {},
    "a.wv": {},
    "a.wma": {"bit_rate": 64_000},
}


def excerpts(path, **options):
    with open_source(str(path)) as source:
        return read_excerpts(source, **options)


def key(path):
    with open_source(str(path)) as source:
        return audio_key(source)


def clock(seconds):
    """A tone whose frequency is 1,000 Hz plus 10 Hz for each second played."""
    time = np.arange(int(seconds * RATE)) / RATE
    return 0.5 * np.sin(2 * np.pi * (1000 * time + 5 * time**2))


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


@linux_only
@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.m4a", "a.wav", "a.wv"])
def test_most_of_a_long_file_is_never_read(tmp_path, name):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    path = encode(tmp_path / name, np.tile(song("Extra Lives", seconds=30), 30))
    before = bytes_read()
    analyse_file(str(path))
    assert bytes_read() - before < path.stat().st_size / 3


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
    bare = {"options": {"write_xing": "0", "id3v2_version": "0"}}
    seconds = enumerate(clock(60).reshape(120, -1))
    parts = [
        encode(
            tmp_path / "a.mp3", s, bit_rate=16_000 if i < 9 else 64_000 << i % 2, **bare
        ).read_bytes()
        for i, s in seconds
    ]
    (tmp_path / "a.mp3").write_bytes(b"".join(parts))
    assert 60 < excerpts(tmp_path / "a.mp3").track_seconds < 72  # Each part is padded.


def test_dsf(tmp_path):
    rate, seconds = 2_822_400, 40
    # A square wave at 689 Hz for the first half, and an octave higher for the second.
    halves = [
        np.resize(np.repeat(np.uint8([0x11, 0xEE]), n), rate // 16 * seconds) for n in (256, 128)
    ]
    data = np.concatenate(halves).tobytes()
    data = data[: len(data) // 4096 * 4096]
    header = struct.pack("<4sQQQ", b"DSD ", 28, 92 + len(data), 0)
    header += struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 1, 1, rate, 1, 8 * len(data), 4096, 0)
    (tmp_path / "a.dsf").write_bytes(header + struct.pack("<4sQ", b"data", 12 + len(data)) + data)
    hertz = 1000 + 10 * middles(excerpts(tmp_path / "a.dsf").samples)
    np.testing.assert_allclose(hertz, [689] * 3 + [1378] * 3, rtol=0.1)


def test_tags_that_are_not_utf_8(tmp_path):
    path = encode(tmp_path / "a.m4a", clock(9), title="cafe au lait")
    path.write_bytes(path.read_bytes().replace(b"cafe au", b"caf\xe9 au"))
    assert excerpts(path).track_seconds == pytest.approx(9, abs=0.2)


def test_a_flac_without_a_length(tmp_path):
    path = encode(tmp_path / "a.flac", clock(60))
    data = bytearray(path.read_bytes())
    data[22:26] = bytes(4)  # The count of samples in STREAMINFO.
    path.write_bytes(data)
    found = excerpts(path)
    assert found.track_seconds == pytest.approx(60, abs=0.1)
    np.testing.assert_allclose(middles(found.samples), [5, 15, 25, 35, 45, 55], atol=0.6)


@pytest.mark.parametrize("name", ["a.mp3", "a.flac", "a.opus"])
def test_bad_frames_and_trailing_junk_are_passed_over(tmp_path, name):
    path = encode(tmp_path / name, clock(60), **FORMATS[name])
    data, rng = bytearray(path.read_bytes()), np.random.default_rng(0)
    for share in (0.25, 0.58):
        data[int(len(data) * share) : int(len(data) * share) + 600] = rng.bytes(600)
    path.write_bytes(data + rng.bytes(5000))
    assert excerpts(path).samples.size > 27 * RATE


def test_the_format_may_change_midway(tmp_path):
    bare = {"options": {"write_xing": "0", "id3v2_version": "0"}, "bit_rate": 64_000}
    first = encode(tmp_path / "1.mp3", clock(20)[: 10 * RATE], **bare)
    second = encode(
        tmp_path / "2.mp3", clock(20)[10 * RATE :], rate=44_100, layout="stereo", **bare
    )
    first.write_bytes(first.read_bytes() + second.read_bytes())
    np.testing.assert_allclose(
        middles(excerpts(first).samples), np.arange(1, 12, 2) * 10 / 6, atol=0.6
    )


def test_a_chain_of_ogg_streams_in_other_formats_gives_what_decodes(tmp_path):
    first = encode(tmp_path / "1.ogg", clock(50), **FORMATS["a.ogg"])
    second = encode(tmp_path / "2.ogg", clock(50), codec="vorbis", layout="stereo")
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert excerpts(first).samples.size > 27 * RATE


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


def test_a_picture_may_be_the_first_stream(tmp_path):
    with (
        av.open(tmp_path / "a.m4a", "w", "mp4") as out,
        av.open(encode(tmp_path / "b.m4a", clock(12))) as audio,
    ):
        picture = out.add_stream("mjpeg", width=16, height=16, pix_fmt="yuvj420p")
        sound = out.add_stream_from_template(audio.streams.audio[0])
        out.mux(picture.encode(av.VideoFrame(16, 16, "yuvj420p")) + picture.encode(None))
        for packet in filter(lambda p: p.size, audio.demux()):
            packet.stream = sound
            out.mux(packet)
    assert excerpts(tmp_path / "a.m4a").track_seconds == pytest.approx(12, abs=0.2)


def test_vorbis_that_ffmpeg_refuses(tmp_path):
    path = encode(tmp_path / "a.ogg", clock(60), **FORMATS["a.ogg"])
    with path.open("rb") as file:
        first, second = mutagen.ogg.OggPage(file), mutagen.ogg.OggPage(file)
        audio = file.read()
    repeat = mutagen.ogg.OggPage()
    repeat.serial, repeat.sequence = first.serial, 2
    repeat.packets = first.packets + second.packets
    path.write_bytes(first.write() + second.write() + repeat.write() + audio)
    with open_source(str(path)) as source:
        assert isinstance(source, SndfileSource)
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
def test_formats_that_ffmpeg_cannot_write(name):
    folder = os.environ.get("SOUNDALIKE_TEST_FORMATS")
    if not folder:
        pytest.skip("set SOUNDALIKE_TEST_FORMATS to a folder with mediafile's test files")
    with open_source(str(next(Path(folder).rglob(name)))) as source:
        samples = read_mono(source, 0, 5)
        assert len(samples) / RATE == pytest.approx(source.seconds, abs=0.1)
    assert np.isfinite(samples).all()
    assert len(samples) > RATE / 200
