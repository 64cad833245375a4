"""Playlist files."""

from beetsplug.soundalike.playlists.reading import parse_playlist, playlist_bytes


def read_playlist(path):
    return parse_playlist(playlist_bytes(path), path.suffix)


def write_list(path, *entries):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(entries), "utf-8")
