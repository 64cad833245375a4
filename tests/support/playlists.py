"""Playlist files."""

from beetsplug.soundalike.playlists.reading import parse_exactly, playlist_bytes, readable_entry


def parse_playlist(data, extension):
    return list(map(readable_entry, parse_exactly(data, extension)))


def read_playlist(path):
    return parse_playlist(playlist_bytes(path), path.suffix)


def write_list(path, *entries):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(entries), "utf-8")
