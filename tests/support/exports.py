"""Write what Spotify, Exportify, iTunes and Last.fm export."""

import csv
import io
import json
import plistlib
import zipfile
from datetime import datetime, timezone

START = 1_706_724_000  # 2024-01-31 18:00 UTC.


def extended(start, artist, title, seconds=200, **more):
    return {
        "ts": f"{datetime.fromtimestamp(start + seconds, timezone.utc):%Y-%m-%dT%H:%M:%SZ}",
        "ms_played": 1000 * seconds,
        "master_metadata_track_name": title,
        "master_metadata_album_artist_name": artist,
        "master_metadata_album_album_name": title and "LP",
        "skipped": None,
        **more,
    }


def short(start, artist, title, seconds=200):
    end = f"{datetime.fromtimestamp(start + seconds, timezone.utc):%Y-%m-%d %H:%M}"
    return {"endTime": end, "artistName": artist, "trackName": title, "msPlayed": 1000 * seconds}


def spotify_playlists(*playlists):
    def item(artist, title):
        return {"track": {"trackName": title, "artistName": artist, "albumName": "LP"}}

    return {"playlists": [{"name": "A", "items": [item(*s) for s in one]} for one in playlists]}


def scrobble(start, artist, title):
    return {
        "artist": {"mbid": "", "#text": artist},
        "image": [{"size": "small", "#text": ""}],
        "mbid": "",
        "album": {"mbid": "", "#text": "LP"},
        "name": title,
        "date": {"uts": str(start), "#text": "31 Jan 2024, 18:00"},
    }


def exportify(*songs, delimiter=","):
    rows = [["Track URI", "Track Name", "Artist URI(s)", "Artist Name(s)", "Album URI"]]
    rows += [["spotify:track:1", title, "spotify:artist:2", artist, ""] for artist, title in songs]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def itunes(tracks, playlists=()):
    """A playlist is its tracks' numbers, which count from 1, and its other keys."""
    library = {
        "Major Version": 1,
        "Tracks": {str(i): {"Track ID": i, **track} for i, track in enumerate(tracks, 1)},
        "Playlists": [
            {"Name": "A", **keys, "Playlist Items": [{"Track ID": i} for i in ids]}
            for ids, keys in playlists
        ],
    }
    return plistlib.dumps(library, sort_keys=False).decode()


def as_text(content):
    return (
        content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=False)
    )


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_text(content).encode(encoding))
    return path


def write_zip(path, contents, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, as_text(content))
    return path
