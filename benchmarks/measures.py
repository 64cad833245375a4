"""How right tempo, key and energy are, beside librosa and Essentia, which hear whole files.

A CSV file has the column `file`, a path from its own folder, and `bpm` and `key`, or `energy`.
"""

import argparse
import csv
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import essentia.standard as essentia
import librosa
import mido
import numpy as np
import soxr
from beets.dbcore.types import MusicalKey
from mediafile import MediaFile
from sandbox import files_in, musicnn_weights, print_table
from scipy.stats import spearmanr

from beetsplug.soundalike.arrays import Floats
from beetsplug.soundalike.audio.decode import open_decoder
from beetsplug.soundalike.audio.decode.excerpts import EXCERPT_SECONDS, read_excerpts, read_mono
from beetsplug.soundalike.audio.descriptors import MUSICNN, PULSE
from beetsplug.soundalike.audio.measures import KEYS, NEEDS, Measures, measures_of
from beetsplug.soundalike.audio.spectrum import SAMPLE_RATE, Spectrum

TOLERANCE = 0.04
OCTAVES = (1, 2, 3, 1 / 2, 1 / 3)
ESSENTIA_RATE = 44_100
LONGEST_SECONDS = 600
RENDERED_SECONDS = 120
DRUM_CHANNEL = 9
# Krumhansl and Kessler's ratings of the notes in a major and a minor key.
RATINGS = (
    (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88),
    (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17),
)
LONG_SECONDS = 90
LONG_TRACKS = 60
OURS, WITHOUT_MUSICNN, HEARING_ALL = "This plugin", "With `musicnn: no`", "This plugin, whole track"
CPU_SECONDS: dict[str, list[float]] = defaultdict(list)


class Clip(NamedTuple):
    path: Path
    truth: Measures
    held_out: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotated", type=Path, help="a CSV file of tempos and keys")
    parser.add_argument("--energy", type=Path, help="a CSV file of energies")
    parser.add_argument("--midi", type=Path, nargs="+", help="folders of MIDI files to render")
    parser.add_argument("--soundfont", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
    parser.add_argument("--copies", type=Path, help="keep the rendered files in this folder")
    parser.add_argument("--music", type=Path, nargs="+", help="folders of full-length tracks")
    options = parser.parse_args()
    if options.annotated:
        _tempo_and_key("Annotated", annotated(options.annotated))
        _cpu()
    if options.midi:
        with tempfile.TemporaryDirectory() as scratch:
            copies = options.copies or Path(scratch)
            _tempo_and_key("Rendered", list(rendered(options.midi, options.soundfont, copies)))
    if options.energy:
        _energy(with_energy(options.energy))
    if options.music:
        _agreement(options.music)


def _tempo_and_key(heading: str, clips: Sequence[Clip]) -> None:
    found = [{OURS: ours(_excerpts(clip.path))} | peers(_whole(clip.path)) for clip in clips]
    lines = []
    for part, places in _parts(clips):
        truths = [clips[i].truth for i in places]
        tempos, keys = (sum(truth[field] is not None for truth in truths) for field in (0, 1))
        for name in found[0]:
            shares = _shares([found[i][name] for i in places], truths)
            lines.append([f"{part}: {tempos} tempos, {keys} keys", name, *shares])
    print_table([heading, "", "Tempo", "Allowing octaves", "Key"], lines)
    _silences([by_name[OURS] for by_name in found])


def _energy(clips: Sequence[Clip]) -> None:
    found = defaultdict(list)
    for clip in clips:
        excerpts, whole = _excerpts(clip.path), _whole(clip.path)
        found[OURS].append(ours(excerpts, musicnn=True).energy)
        found[WITHOUT_MUSICNN].append(ours(excerpts).energy)
        found["librosa's RMS"].append(librosa.feature.rms(y=whole).mean())
        found["Essentia's `Intensity`"].append(essentia.Intensity()(_for_essentia(whole)))
    truths, parts = np.array([clip.truth.energy for clip in clips]), dict(_parts(clips))
    lines = [
        [name, *(f"{spearmanr(np.take(values, p), truths[p])[0]:.3f}" for p in parts.values())]
        for name, values in found.items()
    ]
    print_table(["Rank correlation", *(f"{name}: {len(p)}" for name, p in parts.items())], lines)
    change = np.subtract(found[OURS], found[WITHOUT_MUSICNN])
    print(f"MusiCNN moves energy by {np.abs(change).mean():.3f}, {change.mean():+.3f} in all.\n")


def _agreement(folders: Sequence[Path]) -> None:
    """Nothing is known of these tracks, so each estimate is held against Essentia's."""
    paths = [path for path in sorted(files_in(folders)) if MediaFile(path).length > LONG_SECONDS]
    found = defaultdict(list)
    for place in np.unique(np.linspace(0, len(paths) - 1, LONG_TRACKS).astype(int)):
        whole, size = _whole(paths[place]), EXCERPT_SECONDS * SAMPLE_RATE
        pieces = whole[: len(whole) // (2 * size) * 2 * size].reshape(-1, size)
        estimates = {OURS: ours(_excerpts(paths[place])), HEARING_ALL: ours(pieces)} | peers(whole)
        for name, measures in estimates.items():
            found[name].append(measures)
    pairs = [(OURS, HEARING_ALL), *((n, "Essentia") for n in (OURS, HEARING_ALL, "librosa"))]
    lines = [[one, other, *_shares(found[one], found[other])] for one, other in pairs]
    print_table([f"{len(found[OURS])} tracks", "Beside", "Tempo", "Allowing octaves", "Key"], lines)
    energies = [[measures.energy for measures in found[name]] for name in (OURS, HEARING_ALL)]
    print(f"Energy from excerpts and from the whole correlates by {spearmanr(*energies)[0]:.3f}.")
    _silences(found[OURS])


def _cpu() -> None:
    lines = [[name, f"{1000 * np.median(times):.1f} ms"] for name, times in CPU_SECONDS.items()]
    print_table(["Median CPU time", "A clip"], lines)


def _silences(found: Sequence[Measures]) -> None:
    tempos, keys = (sum(measures[field] is None for measures in found) for field in (0, 1))
    print(f"Of {len(found)}, {tempos} got no tempo and {keys} no key.\n")


def _parts(clips: Sequence[Clip]) -> Iterator[tuple[str, list[int]]]:
    yield "Held out", [place for place, clip in enumerate(clips) if clip.held_out]
    yield "All", list(range(len(clips)))


def _shares(found: Sequence[Measures], truths: Sequence[Measures]) -> list[str]:
    """How often tempo and key are right where they are known. No answer is a wrong one."""
    pairs = list(zip(found, truths, strict=True))
    ratios = [(one.tempo or 0) / truth.tempo for one, truth in pairs if truth.tempo]
    is_close = np.abs(np.divide.outer(ratios, OCTAVES) - 1) <= TOLERANCE
    is_key = [one.key == truth.key for one, truth in pairs if truth.key]
    return [f"{np.mean(hits):.0%}" for hits in (is_close[:, 0], is_close.any(axis=1), is_key)]


def ours(excerpts: Floats, *, musicnn: bool = False) -> Measures:
    spectrum = Spectrum.of(excerpts)
    with _timed("This plugin's descriptor"):
        values = {PULSE: PULSE.describe(spectrum)}
    values |= {one: one.describe(spectrum) for one in NEEDS if one.needed}
    if musicnn:
        values[MUSICNN] = MUSICNN.describe(spectrum, musicnn_weights())
    stored = {one.name: one.decode(one.encode(array)) for one, array in values.items()}
    return measures_of({MUSICNN.name: np.full((1, *MUSICNN.shape), np.nan)} | stored)[0]


def peers(samples: Floats) -> dict[str, Measures]:
    """librosa tells no key, so its chroma is held against `RATINGS`, as its users do."""
    with _timed("librosa's tempo and chroma"):
        tempo = librosa.feature.tempo(y=samples, sr=SAMPLE_RATE)[0]
        key = _best_key(librosa.feature.chroma_stft(y=samples, sr=SAMPLE_RATE).mean(axis=1))
    resampled = _for_essentia(samples)
    with _timed("Essentia's `RhythmExtractor2013`"):
        bpm = essentia.RhythmExtractor2013(method="degara")(resampled)[0]
    with _timed("Essentia's `KeyExtractor`"):
        note, mode, _ = essentia.KeyExtractor()(resampled)
    return {
        "Essentia": Measures(bpm, MusicalKey().parse(f"{note} {mode}"), None),
        "librosa": Measures(tempo, KEYS[key], None),
    }


def _best_key(notes: Floats) -> int:
    fits = [np.corrcoef(notes, np.roll(mode, i))[0, 1] for mode in RATINGS for i in range(12)]
    return int(np.argmax(fits))


@contextmanager
def _timed(name: str) -> Generator[None]:
    start = time.process_time()
    yield
    CPU_SECONDS[name].append(time.process_time() - start)


def _excerpts(path: Path) -> Floats:
    with open_decoder(str(path)) as decoder:
        return read_excerpts(decoder).samples


def _whole(path: Path) -> Floats:
    with open_decoder(str(path)) as decoder:
        return read_mono(decoder, 0, LONGEST_SECONDS)


def _for_essentia(samples: Floats) -> Floats:
    return soxr.resample(samples, SAMPLE_RATE, ESSENTIA_RATE)


def annotated(table: Path) -> list[Clip]:
    """Every second clip is held out. The file is in order of genre, so both halves have each."""
    return [
        Clip(path, Measures(float(row["bpm"]), row["key"] or None, None), number % 2 == 1)
        for number, (path, row) in enumerate(_rows(table))
    ]


def with_energy(table: Path) -> list[Clip]:
    """Every second artist is held out."""
    rows = [(path, row, MediaFile(path).artist or "") for path, row in _rows(table)]
    held_out = sorted({artist for _, _, artist in rows})[1::2]
    return [
        Clip(path, Measures(None, None, float(row["energy"])), artist in held_out)
        for path, row, artist in rows
    ]


def _rows(table: Path) -> list[tuple[Path, dict[str, str]]]:
    with table.open(newline="", encoding="utf-8") as lines:
        return [(table.parent / row["file"], row) for row in csv.DictReader(lines)]


def rendered(folders: Sequence[Path], soundfont: Path, copies: Path) -> Iterator[Clip]:
    """Play the start of each MIDI file through FluidSynth. Every second file is held out."""
    paths = sorted(
        (path for folder in folders for path in folder.rglob("*.mid")), key=lambda p: p.name
    )
    for number, path in enumerate(paths):
        try:
            messages = list(mido.MidiFile(path, clip=True))
        except mido.KeySignatureError:
            continue
        times = np.cumsum([message.time for message in messages])
        start = messages[: np.searchsorted(times, RENDERED_SECONDS)]
        if not (copy := copies / f"{path.stem}.flac").exists():
            _render(start, soundfont, copy)
        truth = Measures(_written_tempo(start), _written_key(start, messages), None)
        yield Clip(copy, truth, number % 2 == 1)


def _render(messages: Sequence[mido.Message], soundfont: Path, copy: Path) -> None:
    track, seconds, tick = mido.MidiTrack(), 0.0, 0
    for message in messages:
        seconds += message.time
        if not message.is_meta:
            track.append(message.copy(time=round(1000 * seconds) - tick))
            tick += track[-1].time
    # A note that is left on would keep FluidSynth playing.
    track.extend(mido.Message("control_change", channel=c, control=120) for c in range(16))
    score = copy.with_suffix(".mid")
    mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(score)  # A tick is a millisecond.
    command = ["fluidsynth", "-niq", "-r", SAMPLE_RATE, "-F", copy, soundfont, score]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    score.unlink()


def _written_tempo(messages: Sequence[mido.Message]) -> float | None:
    """The tempo that holds for nine tenths of the time."""
    seconds, tempo = Counter(), 120.0
    for message in messages:
        seconds[tempo] += message.time
        if message.type == "set_tempo":
            tempo = mido.tempo2bpm(message.tempo)
    tempo, longest = seconds.most_common(1)[0]
    return tempo if longest > 0.9 * seconds.total() else None


def _written_key(start: Sequence[mido.Message], whole: Sequence[mido.Message]) -> str | None:
    """The key that the notes fit best, if the piece ends on it. Few files state their key."""
    lengths = np.zeros(12)
    for note, begin, end in _notes(start):
        lengths[note % 12] += end - begin
    best, notes = _best_key(lengths), list(_notes(whole))
    last_bass = min(note for note, _, end in notes if end > notes[-1][2] - 1)
    return KEYS[best] if last_bass % 12 == best % 12 else None


def _notes(messages: Sequence[mido.Message]) -> Iterator[tuple[int, float, float]]:
    """Each note but the drums', with the seconds at which it begins and ends."""
    sounding, now = {}, 0.0
    for message in messages:
        now += message.time
        if message.type in ("note_on", "note_off") and message.channel != DRUM_CHANNEL:
            place = message.channel, message.note
            if place in sounding:
                yield message.note, sounding.pop(place), now
            if message.type == "note_on" and message.velocity:
                sounding[place] = now


if __name__ == "__main__":
    main()
