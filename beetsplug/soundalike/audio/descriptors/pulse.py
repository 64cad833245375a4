"""The beat and the notes of a track, from which its tempo and key are told."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats, Ints
from .. import Descriptor
from ..spectrum import FRAME_RATE, MEL_FILTERS, SAMPLE_RATE, Spectrum

SLOWEST, FASTEST = 48, 220
BEATS = (1, 2, 4)
# Slower than most music, as the autocorrelation of a short excerpt favours short lags.
CENTRAL_TEMPO = 89
CENTRE_WEIGHT = 0.26
SWING_WEIGHT = 0.14
# The first mel band of the kick drum, the bass, the middle and the treble.
ONSET_BANDS = np.add.reduceat(MEL_FILTERS, (0, 2, 10, 24), axis=1)
FAINT_MAGNITUDE = 0.03  # 30 dB below the track's mean.
FAINT_ONSETS = 0.1
LEAST_ONSETS = 0.7  # The partials of a held chord throb regularly, but by less than this.
PIECE = 4 * SAMPLE_RATE  # Four beats must fit in an excerpt.
FULL_SECONDS = 30
LONE_NOTES_SKEW = 3
PADDED_FRAMES = 1024
STEPS = 16  # To a frame of the autocorrelation.


def _beat(spectrum: Spectrum) -> tuple[float, float]:
    """The tempo, and how clear its beat is."""
    if spectrum.samples.shape[1] < PIECE:
        spectrum = _rejoined(spectrum.samples.ravel())
    onsets = _onsets(spectrum)
    tempo = _tempo(_autocorrelation(onsets))
    return tempo, _clarity(onsets, tempo)


def _tempo(correlation: Floats) -> float:
    """Onsets repeat at half the tempo too, and swing at twice it. Only at it do they do both."""
    taper = np.cos(np.linspace(0, np.pi / 2, len(correlation))) ** 2
    size = 2 * PADDED_FRAMES * STEPS
    amplitudes = np.sqrt(np.fft.rfft(correlation * taper, size).real.clip(0) * 2 / STEPS)
    hertz = np.fft.rfftfreq(size, 1 / STEPS / FRAME_RATE)

    tempos = np.geomspace(SLOWEST, FASTEST, 2000)
    repeats = _at(correlation, np.outer(60 / tempos, BEATS)).sum(axis=1)
    swings = np.interp(np.outer(tempos / 60, BEATS), hertz, amplitudes).sum(axis=1)
    scores = repeats + SWING_WEIGHT * swings - CENTRE_WEIGHT * np.log2(tempos / CENTRAL_TEMPO) ** 2
    return float(tempos[scores.argmax()])


def _clarity(onsets: Floats, tempo: float) -> float:
    """How much better all the onsets together repeat on the beats than around them."""
    together = onsets.sum(axis=1, keepdims=True)
    centred, spread = together - together.mean(axis=-1, keepdims=True), together.std(axis=-1)
    if spread.mean() < LEAST_ONSETS:
        return 0
    correlation = _autocorrelation(together)
    around = np.add.outer(BEATS, np.linspace(-0.5, 0.5, 32))
    on, off = (_at(correlation, np.multiply(beats, 60 / tempo)).mean() for beats in (BEATS, around))
    # Chance alone repeats more in a short track, and among a few lone notes.
    shortness = np.sqrt(FULL_SECONDS * FRAME_RATE / together.size)
    skew = np.mean((centred**3).mean(axis=-1) / (spread + FAINT_ONSETS) ** 3)
    return float((on - off) / shortness / max(skew / LONE_NOTES_SKEW, 1))


def _at(correlation: Floats, seconds: Floats) -> Floats:
    steps = np.arange(len(correlation))
    return np.asarray(np.interp(seconds * FRAME_RATE * STEPS, steps, correlation, right=0))


def _rejoined(samples: Floats) -> Spectrum:
    """The excerpts of a short track follow each other, so they can be cut into longer ones."""
    count = max(len(samples) // PIECE, 1)
    return Spectrum.of(samples[: len(samples) // count * count].reshape(count, -1))


def _onsets(spectrum: Spectrum) -> Floats:
    """How much louder each band has just become, shape (excerpt, band, frame)."""
    # The floor keeps what is faint from counting as much as the notes.
    floor = 0.3 * spectrum.magnitude.mean(axis=(0, 1)) + FAINT_MAGNITUDE
    levels = np.log(spectrum.magnitude + floor)
    # Bin by bin, so that a new note counts even where it is no louder than the last.
    rises: Floats = (levels[:, 2:] - levels[:, :-2]).clip(0) @ ONSET_BANDS
    return rises.mT


def _autocorrelation(onsets: Floats) -> Floats:
    """The mean over excerpts and bands, each of which counts the same unless it hardly moves."""
    frames = onsets.shape[-1]
    centred = onsets - onsets.mean(axis=-1, keepdims=True)
    scaled = centred / np.sqrt(frames * (centred.var(axis=-1, keepdims=True) + FAINT_ONSETS**2))
    power = np.square(np.abs(np.fft.rfft(scaled, PADDED_FRAMES))).mean(axis=(0, 1))
    return STEPS * np.fft.irfft(power, PADDED_FRAMES * STEPS)[: frames * STEPS]


NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
REGISTERS = {"bass": (28, 52), "middle": (52, 72), "treble": (72, 100)}  # As MIDI numbers.
NOTE_FRAME = 8192  # Long enough to tell the notes of a bass apart.
NOTE_BINS = 1024  # Up to 2.8 kHz.
NEARBY_BINS = 23  # About 60 Hz.
ABOVE_DRUMS = 40  # From 108 Hz. A kick drum has a peak too.


def _notes(spectrum: Spectrum) -> list[float]:
    """How peaked and how well in tune the partials are, and each note's share by register."""
    window = np.hanning(NOTE_FRAME).astype(np.float32)
    frames = sliding_window_view(spectrum.samples.ravel(), NOTE_FRAME)[:: NOTE_FRAME // 2]
    magnitude = np.abs(np.fft.rfft(frames * window, norm="ortho")[:, :NOTE_BINS])
    floor = _mean_nearby(magnitude)
    ripple = ((magnitude - floor) / (floor + FAINT_MAGNITUDE))[:, ABOVE_DRUMS:]
    pitches, weights = _partials(magnitude, floor)
    # A semitone is one turn, so the angle of the mean is how far the tuning is from 440 Hz.
    tuning = weights @ np.exp(2j * np.pi * pitches)
    pitches = pitches - np.angle(tuning) / (2 * np.pi)
    nearest = np.rint(pitches).astype(int)
    weights = weights * np.cos(np.pi * (pitches - nearest)) ** 2
    shares = [
        np.bincount(nearest % 12, weights * ((low <= nearest) & (nearest < high)), 12)
        for low, high in REGISTERS.values()
    ]
    return [np.mean(ripple * np.square(ripple)), abs(tuning), *np.concatenate(shares)]


def _partials(magnitude: Floats, floor: Floats) -> tuple[Floats, Floats]:
    """The pitch of each peak of each frame's spectrum, and weights that sum to 1 at most."""
    frame, bins = _peaks(magnitude, floor)
    below, peak, above = (np.log(magnitude[frame, bins + i] + 1e-9) for i in (-1, 0, 1))
    # The top of a parabola through the three bins.
    tops = bins + 0.5 * (below - above) / (below - 2 * peak + above - 1e-9)
    pitches = 69 + 12 * np.log2(tops * SAMPLE_RATE / NOTE_FRAME / 440)
    weights = (magnitude - floor)[frame, bins] / np.sqrt(floor[frame, bins] + FAINT_MAGNITUDE)
    return pitches, weights / (np.bincount(frame, weights)[frame] + 1e-6) / len(magnitude)


def _mean_nearby(magnitude: Floats) -> Floats:
    half = NEARBY_BINS // 2
    sums = np.pad(magnitude, [(0, 0), (half + 1, half)], "reflect").cumsum(axis=1)
    means: Floats = (sums[:, NEARBY_BINS:] - sums[:, :-NEARBY_BINS]) / NEARBY_BINS
    return means


def _peaks(magnitude: Floats, floor: Floats) -> tuple[Ints, Ints]:
    """The frame and the bin of each peak that stands above the floor."""
    inner = magnitude[:, 1:-1]
    is_peak = (inner > magnitude[:, :-2]) & (inner >= magnitude[:, 2:]) & (inner > floor[:, 1:-1])
    frame, bins = np.nonzero(is_peak)
    return frame, bins + 1


def describe(spectrum: Spectrum) -> Floats:
    return np.array([*_beat(spectrum), *_notes(spectrum)])


DESCRIPTOR = Descriptor(
    name="pulse",
    version=2,
    describe=describe,
    columns={"tempo": "beat", "clarity": "beat", "peakedness": "pitch", "in_tune": "pitch"}
    | {f"{register}_{note}": "notes" for register in REGISTERS for note in NOTES},
)
