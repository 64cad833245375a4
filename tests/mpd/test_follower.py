"""The queue of a real MPD, with the follower in this process."""

import os
import shutil

import pytest
import soundfile

from beetsplug.soundalike.mpd import follower
from beetsplug.soundalike.standalone import demo

from support import mpd
from support.audio import tag
from support.demo import CHIPTUNE, FAR_FILE, SEED_FILE
from support.following import room_of

pytestmark = mpd.needed
AMBIENT = {band.name for band in demo.BANDS if band.genre == "Ambient"}


@pytest.fixture
def room(beets, monkeypatch):
    monkeypatch.setattr(follower, "RETRY_SECONDS", 0)
    with room_of(beets) as room:
        yield room


def band_of(uri):
    return uri.partition("/")[0]


def grow(beets):
    """Bring the collection to 210 tracks, of which 66 are chiptunes, and take away the genres."""
    for b, band in enumerate(demo.BANDS):
        for number in range(18 if band.name in CHIPTUNE else 12):
            path = beets.music / band.name / f"more {number}.flac"
            samples = demo.synthesise(band, seed=1000 + 100 * b + number)
            soundfile.write(path, samples, demo.RATE, compression_level=0)
            tag(path, artist=band.name, title=f"Song {b}x{number}")
    beets.run("import", "-s", *beets.music.glob("*/more *"))
    beets.sql("UPDATE items SET genres = ''")
    beets.analyze()


def test_two_hundred_tracks_through_a_restart(beets):
    grow(beets)
    first = [f"{band}/01 Dawn.flac" for band in sorted(CHIPTUNE)]
    heard = []

    def listen(count):
        for _ in range(count):
            assert room.send("status", "state") == ["play"]
            heard.append(room.current())
            assert len(room.queue()) == len(heard) + 3
            room.skip() if len(heard) % 5 == 0 else room.hear()

    with room_of(beets) as room:
        with room.mpd():
            room.play(*first)
            listen(30)
        room.step()
        room.step()
        with room.mpd():
            room.step()
            listen(170)
            assert room.queue()[:200] == heard
    assert len(set(heard)) == 200
    assert heard[:3] == first
    assert band_of(heard[49]) in CHIPTUNE
    assert sum(band_of(uri) in CHIPTUNE for uri in heard[:50]) >= 45
    assert room.recorded() == (160, 40)
    _, lost, back = room.told
    assert "Trying again" in lost
    assert back == "MPD answers again."


def test_it_turns_to_what_the_user_adds_and_moves_nothing(room):
    with room.mpd():
        room.play(SEED_FILE)
        room.hear()
        assert {track.artist for track in room.queued} <= CHIPTUNE
        room.add(FAR_FILE)
        before = room.queue()
        for _ in range(4):
            room.hear()
        assert room.queue()[: len(before)] == before
        assert {band_of(uri) for uri in room.queue()[len(before) :]} <= AMBIENT


@pytest.mark.parametrize(("skipped", "kept"), [(CHIPTUNE, AMBIENT), (AMBIENT, CHIPTUNE)])
def test_skips_steer_between_two_kinds(room, skipped, kept):
    with room.mpd():
        room.play(SEED_FILE, FAR_FILE)
        room.hear()
        room.hear()
        for _ in range(8):
            room.skip() if band_of(room.current()) in skipped else room.hear()
        assert {track.artist for track in room.queued[-3:]} <= kept


def test_a_queue_that_is_stopped_cleared_or_looping_is_left_alone(room):
    with room.mpd():
        room.add(SEED_FILE)
        room.step()
        room.send("repeat 1")
        room.play()
        assert room.queue() == [SEED_FILE]
        room.send("repeat 0")
        room.step()
        assert len(room.queue()) == 4
        room.send("clear")
        room.step()
        assert room.queue() == []
        room.play(FAR_FILE)
        assert {band_of(uri) for uri in room.queue()} <= AMBIENT
        assert room.recorded() == (0, 0)


def test_a_queue_that_is_cleared_during_a_pick_stays_empty(room, monkeypatch):
    complete = room.soundalike.complete

    def slowly(*args, **options):
        room.send("clear")
        return complete(*args, **options)

    monkeypatch.setattr(room.soundalike, "complete", slowly)
    with room.mpd():
        room.play(SEED_FILE)
        assert room.queue() == []


@pytest.mark.parametrize("modes", ["consume", "random", "single", "consume random repeat"])
def test_modes(room, modes):
    with room.mpd():
        for mode in modes.split():
            room.send(f"{mode} 1")
        room.play(SEED_FILE)
        heard = []
        for _ in range(8):
            heard.append(room.current())
            room.skip()
        assert len(set(heard)) == 8
        assert len(room.queued) == 8 + 3


def test_it_ends_rather_than_repeat_and_keeps_to_a_root_below(room):
    with room.mpd(room.beets.music / "Fog Machines"):
        room.play("01 Dawn.flac")
        room.hear()
        room.hear()
        assert [track.artist for track in room.queued] == ["Fog Machines"] * 3
    assert sum("no track is left" in line for line in room.told) == 1


def test_a_full_queue_is_one_line_and_uses_up_no_tracks(room):
    with room.mpd(room.beets.music / "Fog Machines", settings='max_playlist_length "2"'):
        room.play("01 Dawn.flac")
        for _ in range(4):
            room.step()
        room.send("consume 1")
        room.hear()
        assert len(room.queued) == 2
    assert sum("has a full queue" in line for line in room.told) == 1


def test_a_root_above_with_files_that_beets_lacks(room):
    (other := room.beets.home / "other" / "Extra Lives").mkdir(parents=True)
    shutil.copy(room.beets.music / SEED_FILE, other)
    shutil.copy(room.beets.music / SEED_FILE, os.fsencode(other) + b"/caf\xe9.flac")
    with room.mpd(room.beets.home):
        room.play(f"other/{SEED_FILE}")
        room.hear_most()
        assert (room.queued, room.recorded()) == ([], (0, 0))
        assert "no track of the library" in room.told[-1]
        room.play(f"music/{SEED_FILE}")
        assert [uri.partition("/")[0] for uri in room.queue()] == ["other"] + ["music"] * 3


def test_names_that_need_quoting(room):
    name = 'Pixel "Pushers" \\ é'
    (room.beets.music / "Pixel Pushers").rename(room.beets.music / name)
    renamed = "CAST(replace(CAST(path AS TEXT), 'Pixel Pushers', ?) AS BLOB)"
    room.beets.sql(f"UPDATE items SET path = {renamed}", name)
    with room.mpd():
        room.play(SEED_FILE)
        assert name in map(band_of, room.queue())


def test_stickers_bar_tracks_and_a_play_counts_once(room):
    with room.mpd():
        for uri in room.send("listall", "file"):
            if band_of(uri) in CHIPTUNE - {"Extra Lives"}:
                sticker = "rating 2" if band_of(uri) == "Square Roots" else "like 0"
                room.send(f'sticker set song "{uri}" {sticker}')
        room.send(f'sticker set song "{SEED_FILE}" playCount 1')
        room.send(f'sticker set song "{FAR_FILE}" rating nan')
        room.play(SEED_FILE)
        room.hear_most()
    assert len(room.queued) == 3
    assert {track.artist for track in room.queued} & CHIPTUNE == {"Extra Lives"}
    room.beets.run("modify", "-yWM", "artist:Extra Lives", "title:Dawn", "play_count=1")
    assert room.recorded() == (1, 0)
    assert room.soundalike.snapshots.get().listening.plays.sum() == 1
    assert room.soundalike.forget() == 9


def test_no_sticker_file_and_no_record(beets):
    with room_of(beets, record_listens=False) as room, room.mpd(stickers=False):
        room.play(SEED_FILE)
        room.hear()
        room.skip()
    assert (len(room.queued), room.recorded()) == (5, (0, 0))
    assert sum("no stickers" in line for line in room.told) == 1


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_library_loses_no_listen(room, lock):
    with room.mpd():
        room.play(SEED_FILE)
        with room.beets.locked(lock):
            room.hear()
            room.skip()
        room.step()
    assert (len(room.queued), room.recorded()) == (5, (1, 1))
    assert sum("has locked" in line for line in room.told) == 1


def test_a_track_that_leaves_the_library_is_not_credited(room):
    with room.mpd():
        room.play(SEED_FILE, FAR_FILE)
        room.beets.run("remove", "-f", "genres:Chiptune")
        room.hear()
        assert room.recorded() == (0, 0)
        assert room.queued[-1].artist in AMBIENT
