"""What `beet similar` lists with default settings and no playlists, for each track of a folder."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from sandbox import library_of, print_table, tracks_of

from beetsplug.soundalike import Soundalike
from beetsplug.soundalike.names.genres import genre_keys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with library_of([parser.parse_args().folder]) as soundalike:
        measure(soundalike)


def measure(soundalike: Soundalike) -> None:
    tracks = [track for track in tracks_of(soundalike) if track.analysis_id]
    genres = {track.id: set(genre_keys(track.genres)) for track in tracks}
    answers = [soundalike.similar(track.id, explain=True) for track in tracks]

    strays = []
    for seed, found in zip(tracks, answers, strict=True):
        # The default filters leave out the seed's own album and its versions.
        alike = [track.id for track in tracks if genres[track.id] & genres[seed.id]]
        if alike and (on_offer := soundalike.similar(seed.id, within=alike)):
            others = [one.id for one in found[: len(on_offer)] if one.id not in alike]
            strays.append([any(genres[i] for i in others), bool(others)])
    to_other, to_any = 100 * np.mean(strays, axis=0)

    reasons = [one.reasons for found in answers for one in found]
    commonest = Counter(reason for some in reasons for reason in some).most_common(3)
    rows = {
        f"Lists that turn to another genre early, of {len(strays)}, %": to_other,
        "The same, or to a track with no genre, %": to_any,
        "Lists that run out before ten, %": 100 * np.mean([len(found) < 10 for found in answers]),
        "Artists in a list": np.mean([len({one.track.artist for one in f}) for f in answers]),
        "Different explanations in a list": np.mean(
            [len({frozenset(one.reasons) for one in found}) for found in answers]
        ),
        **{f'Reasons that say "{text}", %': 100 * n / len(reasons) for text, n in commonest},
    }
    print_table([f"{len(tracks)} seeds", ""], [[name, f"{x:.1f}"] for name, x in rows.items()])


if __name__ == "__main__":
    main()
