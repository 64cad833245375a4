"""How many of a server's songs are matched, when it makes their paths up and gives no ids."""

import argparse
import random
from pathlib import Path

from beets.library import Item
from sandbox import library_in, library_of, print_table, tracks_of
from stand_in import song_of, standing_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    with library_of(parser.parse_args().folders) as analysed:
        lib, tracks, rows = analysed.lib, tracks_of(analysed), []
        songs = [song_of(t.id, Item.from_path(t.path), Path(t.path)) for t in tracks]
        audio = {f"song{track.id}": track.analysis_id for track in tracks}
        with standing_in(songs) as account:
            soundalike = library_in(lib.path.parent, lib.directory.decode(), subsonic=account)
            third = random.Random(0).sample(tracks, len(tracks) // 3)
            for name, removed in ("The same music", []), ("beets lacks a third", third):
                for track in removed:
                    lib.get_item(track.id).remove()
                soundalike.sync(publish=False)
                links = soundalike.songs.having("id", audio)
                wrong = sum(audio[link.id] != audio[f"song{link.item_id}"] for link in links)
                counts = len(tracks) - len(removed), len(links) - wrong, wrong
                rows.append([name, *map(str, counts)])
    print_table(["", "In both", "Matched", "Wrong"], rows)


if __name__ == "__main__":
    main()
