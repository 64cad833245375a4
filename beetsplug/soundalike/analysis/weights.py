"""Find MusiCNN's weights, or fetch its makers' release into the user's cache."""

import subprocess
import sys
import zipfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from ..disk import write_file
from ..errors import SoundalikeError, writing_to
from ..settings import Settings

RELEASE, WHEEL = "musicnn==0.1.0", "musicnn-0.1.0-py3-none-any.whl"
WHEEL_HASH = "f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa"
WEIGHTS = "musicnn/MSD_musicnn/.data-00000-of-00001"
WEIGHTS_HASH = "8579734ee6388f799ed0def4bbd0d1fdcbeaf213ef2a9dc860917bd76a303de6"
LARGEST_BYTES = 10**8
CREDIT = "MusiCNN, by Jordi Pons and Xavier Serra, under the ISC licence"
DOWNLOAD_SECONDS = 900


def cache_folder() -> Path:
    return platformdirs.user_cache_path("soundalike") / "musicnn"


def load(settings: Settings) -> bytes | None:
    """Return the weights if they are wanted and at hand, as the wheel or unpacked."""
    if settings.musicnn is False:
        return None
    folder = settings.musicnn if isinstance(settings.musicnn, Path) else cache_folder()
    with suppress(OSError), zipfile.ZipFile(_checked(folder / WHEEL, WHEEL_HASH)) as wheel:
        return wheel.read(WEIGHTS)
    with suppress(OSError):
        return _checked(folder / WEIGHTS, WEIGHTS_HASH).read_bytes()
    return None


def fetch() -> None:
    """pip knows the user's package index and proxy. The release is never installed or run."""
    folder = cache_folder()
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
        command += ["--no-input", "--no-cache-dir", "--disable-pip-version-check", "--quiet"]
        command += ["--retries", "1", "--timeout", "15", "--dest", scratch, RELEASE]
        try:
            subprocess.run(
                command,
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=DOWNLOAD_SECONDS,
                check=True,
            )
            path = _checked(Path(scratch, WHEEL), WHEEL_HASH)
        except subprocess.SubprocessError as error:
            raise SoundalikeError(f"pip could not download {RELEASE}") from error
        except OSError as error:
            raise SoundalikeError(f"what pip downloaded is not its makers' {RELEASE}") from error
        with zipfile.ZipFile(path) as wheel, writing_to(folder):
            (folder / WEIGHTS).parent.mkdir(parents=True, exist_ok=True)
            licence = wheel.read("musicnn-0.1.0.dist-info/LICENSE.md")
            write_file(folder / "LICENSE.md", f"{CREDIT}.\n\n".encode() + licence)
            write_file(folder / WEIGHTS, wheel.read(WEIGHTS))


def _checked(path: Path, expected: str) -> Path:
    if path.stat().st_size > LARGEST_BYTES or sha256(path.read_bytes()).hexdigest() != expected:
        raise OSError("it has another hash")
    return path
