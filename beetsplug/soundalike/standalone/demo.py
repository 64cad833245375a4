"""A small synthesised collection: four genres of three bands with one album each."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from mediafile import MediaFile
from PIL import Image

from ..arrays import Floats

RATE = 22_050
SECONDS = 32
COVER_SIDE = 400
TITLES = ("Dawn", "Noon", "Dusk", "Night")


class Band(NamedTuple):
    name: str
    genre: str
    tempo: float
    pitch: float
    """The lowest note of the melody, in Hz."""
    dullness: float
    """How steeply the overtones fall."""
    decay: float
    """How fast a note dies away, per second."""
    drums: float


BANDS = (
    Band("Sine Waves", "Ambient", 30, 220, 3.5, 0.5, 0),
    Band("Slow Tides", "Ambient", 36, 165, 2.8, 0.8, 0),
    Band("Fog Machines", "Ambient", 26, 130, 2.3, 0.3, 0),
    Band("Plucked Strings", "Folk", 84, 196, 1.6, 6, 0),
    Band("Music Boxes", "Folk", 92, 392, 2.1, 8, 0),
    Band("Porch Lights", "Folk", 76, 147, 1.3, 5, 0.02),
    Band("Square Roots", "Chiptune", 150, 330, 0.9, 2, 0.1),
    Band("Pixel Pushers", "Chiptune", 164, 440, 1.0, 3, 0.15),
    Band("Extra Lives", "Chiptune", 140, 262, 0.7, 1.5, 0.08),
    Band("Drum Machines", "Techno", 126, 55, 1.1, 9, 1.0),
    Band("Low Passes", "Techno", 120, 49, 1.7, 7, 0.7),
    Band("Strobe Lights", "Techno", 134, 73, 0.9, 12, 1.4),
)


def write_collection(folder: Path) -> None:
    """Write the files that `folder` lacks."""
    for b, band in enumerate(BANDS):
        for number, title in enumerate(TITLES, 1):
            path = folder / band.name / f"{number:02} {title}.flac"
            if path.exists():
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(".tmp")
            with draft.open("wb") as file:
                soundfile.write(file, synthesise(band, seed=10 * b + number), RATE, format="FLAC")
            tags = MediaFile(draft)
            tags.update(
                {
                    "artist": band.name,
                    "albumartist": band.name,
                    "album": f"A Day of {band.name}",
                    "genres": [band.genre],
                    "title": title,
                    "track": number,
                }
            )
            tags.save()
            draft.replace(path)
        if not (cover := folder / band.name / "cover.jpg").exists():
            _paint(band, hue=7 * b / len(BANDS)).save(cover, quality=90)


def _paint(band: Band, *, hue: float) -> Image.Image:
    """Ripples that are closer for a faster band, and bent for a higher one."""
    y, x = np.mgrid[-1 : 1 : COVER_SIDE * 1j, -1 : 1 : COVER_SIDE * 1j]
    bend = 0.1 * np.sin(np.arctan2(y, x) * round(band.pitch / 55))
    radius = np.hypot(x, y) * (1 + bend)
    ripples = np.cos(radius * band.tempo / 5) * np.exp(-radius)
    hsv = np.dstack([(hue + radius / 9) % 1, 0.65 - 0.3 * ripples, 0.8 - radius / 4 + ripples / 5])
    return Image.frombytes("HSV", x.shape, (255 * hsv).astype(np.uint8).tobytes()).convert("RGB")


def synthesise(band: Band, *, seed: int, seconds: float = SECONDS) -> Floats:
    """Return one song, as mono samples at `RATE`."""
    rng = np.random.default_rng(seed)
    step = int(RATE * 30 / (band.tempo * rng.uniform(0.88, 1.12)))  # An eighth note.
    time = np.arange(2 * step, dtype=np.float32) / RATE
    scale = np.cumsum(rng.choice([1, 2, 2, 3], 8)) + rng.integers(-4, 4)
    dullness, decay = rng.uniform(0.85, 1.15, 2) * (band.dullness, band.decay)
    notes = [_note(band.pitch * 2 ** (s / 12), time, dullness, decay) for s in scale]
    kick = np.sin(2 * np.pi * 55 * time) * np.exp(-14 * time)
    hat = 0.3 * rng.standard_normal(len(time)) * np.exp(-45 * time)

    length = int(seconds * RATE)
    song = np.zeros(length + len(time))
    for beat, start in enumerate(range(0, length, step)):
        melody = notes[rng.integers(len(notes))] * rng.uniform(0.6, 1)
        song[start : start + len(time)] += melody + band.drums * (hat if beat % 2 else kick)
    song *= 0.7 / np.abs(song).max()
    return song[:length]


def _note(hertz: float, time: Floats, dullness: float, decay: float) -> Floats:
    overtones = np.arange(1, min(int(0.45 * RATE / hertz), 16) + 1, dtype=np.float32)
    tone = overtones**-dullness @ np.sin(np.outer(overtones, 2 * np.pi * float(hertz) * time))
    edges = np.minimum(time, time[::-1]) * 40 * decay  # Softer notes also start softly.
    note: Floats = tone * np.exp(-decay * time) * edges.clip(max=1)
    return note
