"""`beet soundalike tag -w` changes one tag of a file, and nothing else."""

import itertools
import re
import shutil
import struct

import av
import confuse
import mutagen
import pytest
from mediafile import Image, MediaFile
from mutagen import id3
from mutagen.apev2 import APEv2
from mutagen.asf import ASFTags
from mutagen.mp4 import MP4FreeForm, MP4Tags

from beetsplug.soundalike.audio.decode.ffmpeg import LENIENT_TAGS
from beetsplug.soundalike.engine import filetags
from beetsplug.soundalike.errors import SoundalikeError
from beetsplug.soundalike.standalone.demo import BANDS

from support.audio import encode, song

GENERATED = {
    **dict.fromkeys(["a.flac", "a.opus", "a.m4a", "a.wv"]),
    "a.ogg": "vorbis",
    "alac.m4a": "alac",
    "a.wma": "wmav2",
    **dict.fromkeys(f"v{v}.{kind}" for v in (3, 4) for kind in ("mp3", "wav", "aiff")),
}
GENRE_TAGS = {"TCON", "genre", "©gen", "WM/Genre"}
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 2


ID3V1 = struct.pack("3s30s30s30s4s30sB", b"TAG", b"Old", b"\xc8\xec\xff", b"", b"1987", b"Ta", 255)


DSF_HEADER = 28  # It holds the file's size.


LYRICS3 = b"LYRICSBEGINLYR00002La000021LYRICS200"


# mutagen would convert, merge or drop each of these.
FRAMES = [
    (b"TPE1", b"\0One\0Two"),
    (b"TPE1", b"\0Three"),
    (b"TRCK", b"\0A1"),
    (b"TBPM", b"\x00127.6"),
    (b"TYER", b"\0c. 1987"),
    (b"TDRC", b"\0Spring"),
    (b"TSOP", b"\0One, The"),
    (b"TSIZ", b"\x001234"),
    (b"TIT3", b"\0"),
    (b"TXXX", b"\0Empty\0"),
    (b"TOPE", b"\x03\xff broken"),
    (b"IPLS", b"\0producer\0Four\0"),
    (b"USLT", b"\0eng\0La la"),
    (b"USLT", b"\0fra\0L\xe0 l\xe0"),
    (b"APIC", b"\0PNG\0\x03\0" + PICTURE),
    (b"XYZW", b"unknown"),
]


def seven_bits(size):
    return bytes(size >> shift & 127 for shift in (21, 14, 7, 0))


def id3_frame(version, name, data):
    if version == 2:
        return name + len(data).to_bytes(3, "big") + data
    size = seven_bits(len(data)) if version == 4 else len(data).to_bytes(4, "big")
    return name + size + b"\0\0" + data


def id3_tag(version, frames):
    body = b"".join(id3_frame(version, *frame) for frame in frames)
    return b"ID3" + bytes([version, 0, 0]) + seven_bits(len(body)) + body


def put_id3(path, version, frames):
    """Let mutagen make room for the tag, and then put in bytes that it would not write."""
    tag, file = id3_tag(version, frames), MediaFile(path).mgfile
    file.tags.clear()
    file.save(path, padding=lambda _: len(tag) - 10)
    path.write_bytes(path.read_bytes().replace(b"ID3\4" + tag[4:10] + bytes(len(tag) - 10), tag))
    assert tag in path.read_bytes()


def append(path, data):
    path.write_bytes(path.read_bytes() + data)


def give_awkward_tags(path):
    media = MediaFile(path)
    tags = media.mgfile.tags
    if isinstance(tags, id3.ID3):
        put_id3(path, 3 if path.stem == "v3" else 4, [*FRAMES, (b"TCON", b"\0")])
    else:
        del media.genres
        media.images = [Image(PICTURE)]
        if isinstance(tags, MP4Tags):
            tags.update({"©ART": ["One", "Two"], "©cmt": [""], "trkn": [(0, 9)]})
            tags["----:org.example:Raw"] = [MP4FreeForm(b"\xff\0", dataformat=0)]
        elif isinstance(tags, ASFTags):
            tags.update({"WM/Composer": ["One", "Two"], "WM/TrackNumber": ["A1"], "Mine": [7]})
        else:
            tags.update(ARTIST=["One", "Two"], TRACKNUMBER="A1", BPM="127.6", EMPTY="")
            tags.update(COMMENT="Mine", DESCRIPTION="Theirs", GENRE="")
        media.save()
    if path.suffix == ".mp3" or isinstance(tags, APEv2):
        append(path, LYRICS3 + ID3V1)


def raw_tags(path):
    file = mutagen.File(path)
    if isinstance(file.tags, id3.ID3):
        file = type(file)(path, translate=False, load_v1=False)
    tags = {name: repr(value) for name, value in file.tags.items()}
    return {
        **{name: tags[name] for name in tags if GENRE_TAGS.isdisjoint({name, name.lower()})},
        "its version": getattr(file.tags, "version", None),
        "its vendor": getattr(file.tags, "vendor", None),
        "its pictures": [picture.write() for picture in getattr(file, "pictures", [])],
        "its trailer": path.read_bytes().endswith(LYRICS3 + ID3V1),
    }


def audio(path):
    if path.suffix in {".wv", ".ape", ".mpc", ".dsf"}:  # FFmpeg reads on into their tags.
        return re.split(b"APETAGEX|ID3\4", path.read_bytes())[0][DSF_HEADER:]
    with av.open(str(path), **LENIENT_TAGS) as container:
        return [bytes(packet) for packet in container.demux(audio=0)]


def state(path):
    """With the inode, on which hard links, the owner and extended attributes hang."""
    return raw_tags(path), audio(path), path.stat().st_ino


@pytest.fixture
def add_genre():
    return lambda path: filetags.add(path, "genres", ["Żart"])


@pytest.fixture
def bare_mp3(tmp_path):
    return encode(tmp_path / "a.mp3", song("Sine Waves", seconds=1), options={"id3v2_version": "0"})


def test_one_tag_changes_in_every_format(beets):
    (folder := beets.music / "new").mkdir()
    bands = itertools.cycle(BANDS)
    for seed, (name, codec) in enumerate(GENERATED.items(), 500):
        samples = song(next(bands).name, seed)
        # At a higher bit rate, the end of a stereo MP3 overflows a buffer in PyAV 19.2's FFmpeg.
        path = encode(folder / name, [samples] * 2, codec=codec, rate=48000, bit_rate=128_000)
        give_awkward_tags(path)
    beets.run("import", "-s", folder)
    beets.analyze()
    before = {path: state(path) for path in folder.iterdir()}

    beets.configure({"zero": {"fields": ["lyrics", "comments", "images"]}})
    beets.run("soundalike", "tag", "genre", "-wy", "--confidence", 0.5)
    for path in before:
        assert state(path) == before[path], path.name
        assert MediaFile(path).genre in {band.genre for band in BANDS}, path.name
    for path in folder.glob("v[34].*"):
        assert b"".join(id3_frame(int(path.stem[1]), *f) for f in FRAMES) in path.read_bytes()
    assert beets.run("update", "-p").stdout == ""


@pytest.mark.parametrize("name", ["full.ape", "oldape.ape", "full.mpc", "full.dsf", "empty.dsf"])
def test_formats_that_cannot_be_generated(public_files, tmp_path, add_genre, name):
    path = shutil.copyfile(next(public_files.rglob(name)), tmp_path / name)
    give_awkward_tags(path)
    before = state(path)
    add_genre(path)
    assert state(path) == before
    assert MediaFile(path).genres == ["Żart"]


@pytest.mark.parametrize("version", [3, 4])
def test_a_first_id3v2_tag_hides_nothing_of_id3v1(bare_mp3, add_genre, monkeypatch, version):
    monkeypatch.setattr(
        "beets.config", confuse.RootView([confuse.ConfigSource({"id3v23": version == 3})])
    )
    append(bare_mp3, ID3V1)
    before = bare_mp3.read_bytes()
    add_genre(bare_mp3)
    assert bare_mp3.read_bytes().endswith(before)
    tags = id3.ID3(bare_mp3, load_v1=False)
    assert (tags.version[1], tags["TIT2"], tags["TCON"]) == (version, "Old", "Żart")


def test_id3v22_keeps_its_frames_as_v23(bare_mp3, add_genre):
    frames = [(b"TP1", b"\0One/Two"), (b"TYE", b"\0c. 1987"), (b"PIC", b"\0PNG\3\0" + PICTURE)]
    bare_mp3.write_bytes(id3_tag(2, frames) + bare_mp3.read_bytes())
    before = raw_tags(bare_mp3)
    add_genre(bare_mp3)
    assert raw_tags(bare_mp3) == before | {"its version": (2, 3, 0)}
    assert MediaFile(bare_mp3).genres == ["Żart"]


def test_a_file_that_cannot_be_saved_whole_is_left_alone(bare_mp3, tmp_path, add_genre):
    bare_mp3.write_bytes(id3_tag(2, [(b"XYZ", b"unknown")]) + bare_mp3.read_bytes())
    flac = encode(tmp_path / "a.flac", song("Sine Waves", seconds=1), title="Cafe noir")
    flac.write_bytes(flac.read_bytes().replace(b"Cafe noir", b"Caf\xe9 noir"))
    for path in bare_mp3, flac:
        before = path.read_bytes()
        with pytest.raises(SoundalikeError, match="saving would alter"):
            add_genre(path)
        assert path.read_bytes() == before
