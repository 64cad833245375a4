"""Fetching MusiCNN, doing without it, and adding it to an analysed library."""

import shutil
import zipfile

import pytest

from beetsplug.soundalike.analysis import weights

from support.audio import song
from support.library import Beets

QUERY = "similar", "id:1", "--method", "sound", "--variety", 0, "-n", 5


def heard(beets):
    return beets.sql("SELECT count(*) FROM soundalike_descriptors WHERE name = 'musicnn'")[0][0]


def scores(beets):
    return [(one["id"], one["similarity"]) for one in beets.json(*QUERY)]


def test_analyze_fetches_it_once_and_nothing_else_does(beets, musicnn_release, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(musicnn_release))
    techno = set(beets.ids("ls", "genres:Techno"))
    without, others = scores(beets), beets.analyses()
    beets.configure(musicnn=True, auto=True)
    assert scores(beets) == without
    beets.add("new.flac", song("Low Passes"), artist="New")
    assert (heard(beets), (beets.home / "cache/soundalike").exists()) == (0, False)

    told = beets.analyze("id:1..8")
    assert "Downloading MusiCNN, by Jordi Pons" in told
    assert (heard(beets), "Added to the analyses of 8 tracks" in told) == (8, True)
    assert set(dict(scores(beets))) < techno
    assert "Universitat Pompeu Fabra" in next(beets.home.rglob("LICENSE.md")).read_text()

    monkeypatch.setenv("PIP_FIND_LINKS", "")
    assert "MusiCNN" not in beets.analyze()
    assert heard(beets) == 49
    assert set(others) < set(beets.analyses())
    assert scores(beets) != without
    assert set(dict(scores(beets))) < techno
    beets.add("newer.flac", song("Low Passes", seed=5), artist="Newer")
    assert heard(beets) == 50


def test_offline_or_with_another_file_it_says_so_and_goes_on(beets, monkeypatch, tmp_path):
    beets.configure(musicnn=True)
    told = beets.analyze()
    assert told.count("Going on without MusiCNN: pip could not download") == 1
    assert "48 of 48 tracks ready" in told

    (index := tmp_path / "index").mkdir()
    with zipfile.ZipFile(index / weights.WHEEL, "w") as wheel:
        info = "musicnn-0.1.0.dist-info"
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: musicnn\nVersion: 0.1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        wheel.writestr(weights.WEIGHTS, "other weights")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    assert "is not its makers'" in beets.analyze()
    assert (heard(beets), (beets.home / "cache/soundalike").exists()) == (0, False)
    assert len(scores(beets)) == 5

    beets.configure(musicnn=str(index))
    assert f"holds no intact {weights.WHEEL}" in beets.error("soundalike", "analyze")


@pytest.fixture(scope="module")
def with_musicnn(analysed, musicnn_release, tmp_path_factory):
    beets = analysed.copy_to(tmp_path_factory.mktemp("musicnn"))
    beets.configure(musicnn=str(musicnn_release))
    assert "Downloading" not in beets.analyze()
    return beets


def test_no_leaves_it_out_though_it_is_stored(with_musicnn, analysed, tmp_path):
    beets = with_musicnn.copy_to(tmp_path)
    assert scores(with_musicnn) != scores(beets) == scores(analysed)
    assert heard(beets) == 48


def test_an_export_carries_it_to_a_machine_without_the_weights(with_musicnn, tmp_path):
    with_musicnn.run("soundalike", "export", export := tmp_path / "all.zip")
    other = Beets(tmp_path)
    shutil.copytree(with_musicnn.music, other.music, dirs_exist_ok=True)
    other.configure(musicnn=True, auto=True)
    other.run("-P", "soundalike", "import", other.music)
    other.run("soundalike", "import", export)
    assert "MusiCNN" not in other.analyze()
    assert [score for _, score in scores(other)] == [score for _, score in scores(with_musicnn)]

    new = other.add("new.flac", song("Low Passes"), artist="New")  # Its embedding is guessed.
    genres = other.run("similar", f"id:{new}", "-n", 3, "--variety", 0, "-f", "$genres").stdout
    assert (heard(other), genres.split()) == (48, ["Techno"] * 3)
