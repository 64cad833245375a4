"""Whether `duplicates` finds re-encoded copies, and nothing else. It needs the `ffmpeg` program."""

import argparse
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, pairwise
from pathlib import Path
from typing import NamedTuple

import mediafile
import numpy as np
import soundfile
from sandbox import files_in, library_in, print_table

from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.audio.decode import open_decoder
from beetsplug.soundalike.audio.decode.excerpts import read_mono
from beetsplug.soundalike.audio.spectrum import SAMPLE_RATE
from beetsplug.soundalike.standalone.folders import mirror

VBR = "-q:a 5 -compression_level 7"
# Each one's extension and options.
ENCODINGS = {
    "MP3, 128 kbit/s": ("mp3", "-b:a 128k -compression_level 7"),
    "MP3, 192 kbit/s, no header": ("mp3", "-b:a 192k -compression_level 7 -write_xing 0"),
    "MP3, variable": ("mp3", VBR),
    "MP3, variable, no header": ("mp3", f"{VBR} -write_xing 0"),
    "MP3, mono, 22 kHz, 48 kbit/s": ("mp3", "-ac 1 -ar 22050 -b:a 48k"),
    "AAC, 128 kbit/s": ("m4a", "-aac_coder fast -b:a 128k"),
    "Vorbis, quality 2, 32 kHz": ("ogg", "-c:a libvorbis -q:a 2 -ar 32000"),
    "Opus, 64 kbit/s": ("opus", "-b:a 64k -compression_level 3"),
    "FLAC, 48 kHz": ("flac", "-ar 48000 -sample_fmt s16 -compression_level 0"),
}
LONGEST_ENCODED = 420
JOINED_MINUTES = 75
CUT_MINUTES = (70, 60, 50, 40, 35, 30, 25, 22, 20, 15, 12, 10, 8, 6)
ALTERED_SECONDS = (40, 130)
ALTERED = 12


class Case(NamedTuple):
    kind: str
    original: Path
    made: Path
    is_copy: bool = True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the music to copy")
    parser.add_argument("--others", type=Path, nargs="+", default=[], help="more music, not copied")
    parser.add_argument("--tracks", type=int, default=126, help="how many to encode")
    parser.add_argument("--keep", type=Path, help="keep the copies and the library in this folder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    tracks = sorted(files_in([options.folder.resolve()]))
    random.Random(options.seed).shuffle(tracks)
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.keep or Path(scratch)).resolve()
        (made := home / f"seed-{options.seed}").mkdir(parents=True, exist_ok=True)
        cases = [
            *encoded(tracks, options.tracks, made),
            *long_ones(tracks, made),
            *altered(tracks, made),
        ]
        soundalike = library_in(home, str(home), musicnn=False, jobs=1)
        list(
            mirror(soundalike.lib, made, *(f.resolve() for f in [options.folder, *options.others]))
        )
        soundalike.analyse()
        start = time.perf_counter()
        groups = [[item.filepath for item in group] for group in soundalike.duplicates().groups]
        print(f"{len(soundalike.ids('')):,} files in {time.perf_counter() - start:.1f} s\n")
    report(cases, groups)


def report(cases: Sequence[Case], groups: Sequence[Sequence[Path]]) -> None:
    pairs = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
    listed = defaultdict(list)
    for case in cases:
        listed[case.kind].append(is_listed := {case.original, case.made} in pairs)
        if is_listed != case.is_copy:
            print(f"Wrong: {case.kind}: {case.original} and {case.made.name}")
    rows = [[kind, str(len(each)), str(sum(each))] for kind, each in listed.items()]
    print_table(["Made from a track", "Files", "Listed with it"], rows)

    source = {case.made: case.original for case in cases}
    for first, second in sorted(map(sorted, pairs)):
        if source.get(first, first) != source.get(second, second):
            print(f"Also listed, to be checked: {first} and {second}")


def encoded(tracks: Sequence[Path], count: int, folder: Path) -> Iterator[Case]:
    """One copy of each whole track, with the encodings in turn."""
    short = [track for track in tracks if _seconds(track) <= LONGEST_ENCODED][:count]
    for number, (track, kind) in enumerate(zip(short, cycle(ENCODINGS))):
        extension, settings = ENCODINGS[kind]
        yield Case(kind, track, _ffmpeg(["-i", track], settings, folder / f"{number}.{extension}"))


def long_ones(tracks: Sequence[Path], folder: Path) -> Iterator[Case]:
    """Join tracks as in a radio show, encode that once, and cut stretches out of both."""
    count = np.searchsorted(np.cumsum(list(map(_seconds, tracks))), 60 * JOINED_MINUTES) + 1
    inputs = [word for track in tracks[:count] for word in ("-i", track)]
    # These two have no extension of audio, which keeps them out of the library.
    joining = f"-filter_complex concat=n={count}:v=0:a=1 -ac 2 -ar 44100 -f wav"
    whole = _ffmpeg(inputs, joining, folder / "joined")
    lossy = _ffmpeg(["-i", whole], f"{VBR} -f mp3", folder / "joined-lossy")
    for number, minutes in enumerate(CUT_MINUTES):
        start = random.Random(number).randrange(60 * (JOINED_MINUTES - minutes))
        cut = f"-ss {start} -t {60 * minutes} -c copy"
        original = _ffmpeg(["-i", whole], cut, folder / f"long-{minutes}.wav")
        kind = f"MP3, variable, {'20 to 70' if minutes >= 20 else '6 to 15'} minutes"
        copy = _ffmpeg(["-i", lossy], cut, folder / f"long-{minutes}.mp3")
        yield Case(kind, original, copy)
        if minutes in (60, 40, 25, 20):
            bare = _ffmpeg(["-i", lossy], f"{cut} -write_xing 0", folder / f"bare-{minutes}.mp3")
            yield Case(f"{kind}, no header", original, bare)


def altered(tracks: Sequence[Path], folder: Path) -> Iterator[Case]:
    """Other versions that are exactly as long, which is the hardest case."""
    shortest, longest = ALTERED_SECONDS
    chosen = [track for track in tracks if shortest < _seconds(track) < longest][: ALTERED + 1]
    for number, (track, other) in enumerate(pairwise(chosen)):
        for place, (kind, samples) in enumerate(_versions(_samples(track), _samples(other))):
            if not (path := folder / f"altered-{number}-{place}.wav").exists():
                soundfile.write(path, samples / np.abs(samples).max(), SAMPLE_RATE)
            yield Case(kind, track, path, is_copy=False)


def _versions(music: Floats, other: Floats) -> Iterator[tuple[str, Floats]]:
    other = np.resize(other, len(music)) * music.std() / other.std()
    place = np.linspace(0, 1, len(music))
    for decibels in (6, 15):
        part = other * 10 ** (-decibels / 20) * (np.abs(place - 0.5) < 0.25)
        yield f"No copy: a part added to half of it, {decibels} dB down", music + part
    yield "No copy: its last tenth replaced", np.where(place < 0.9, music, other)


def _seconds(track: Path) -> float:
    return mediafile.MediaFile(track).length


def _samples(track: Path) -> Floats:
    with open_decoder(str(track)) as decoder:
        return read_mono(decoder, 0, decoder.seconds)


def _ffmpeg(inputs: Sequence[object], settings: str, path: Path) -> Path:
    """Make `path`, without tags, unless it is kept from an earlier run."""
    if not path.exists():
        options = ["-vn", "-map_metadata", "-1", *settings.split()]
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *inputs, *options, path], check=True)
    return path


if __name__ == "__main__":
    main()
