"""Tags for the demo's tracks, with artists, songs and kinds of track that are easy to confuse."""

import os

from beets.library import Library

RECORDING = "7c0d5e1a-0000-4000-8000-00000000000a"
VA = {"album": "Warehouse", "albumartist": "Various Artists"}
HOSTS = ["Ada Pike", "Bo Lark", "Cal Wren", "Di Swift"]
# New tags for the demo's tracks, by id. 1-4, 21-24 and 45-48 sound alike.
TAGS = {
    1: {"artist": "Opal", "title": "Tin Bell", "album": "Bells", "albumartist": "Opal"},
    2: {
        "artist": "Mo Finch & Opal",
        "artists": ["Mo Finch", "Opal"],
        "title": "Two Up",
        "album": "Bells",
        "albumartist": "Opal",
    },
    3: {"artist": "Mo Finch", "title": "Guest Spot", "album": "Bells", "albumartist": "Opal"},
    4: {"artist": "Opal, Jet & Amber", "title": "Gems"},
    5: {"artist": "Rue Hale", "title": "Salt Air"},
    6: {"artist": "Rue Hale", "title": "Salt Air (En Directo)"},
    7: {"artist": "Rue Hale", "title": "Salt Air\uff08カラオケ\uff09"},
    8: {"artist": "Rue Hale", "title": "Salt Air -Sped Up-"},
    **{
        9 + i: {"artist": f"{host} {join} Uma Frost", "artists": [host, "Uma Frost"]}
        for i, (host, join) in enumerate(zip(HOSTS, ["&", "x", "meets", "+"], strict=True))
    },
    **{13 + i: {"artist": f"Lee Marsh, {guest}"} for i, guest in enumerate(["V", "W", "Y", "Z"])},
    17: {"artist": "Reader One", "genres": ["Fantasy", "Hörbuch"]},
    18: {"artist": "Reader Two", "albumtypes": ["album", "spokenword"]},
    19: {"artist": "Long Player", "length": 3600},
    20: {"artist": "Long Player", "title": "Set Two", "length": 1500},
    **{21 + i: {"artist": f"DJ {i}", **VA} for i in range(4)},
    **{45 + i: {"artist": f"MC {i}", **VA} for i in range(4)},
    25: {"artist": "星川ゆめ", "artist_sort": "Hoshikawa, Yume", "title": "月"},
    26: {"artist": "Kit Moss", "title": "Mill Race", "mb_trackid": RECORDING, "album": "First"},
    27: {"artist": "Kit Moss", "title": "Mill Race", "mb_trackid": RECORDING, "album": "Best"},
    28: {"artist": "Stone Crop", "artist_credit": "S. C. Unit", "title": "B.Q.E. 9"},
    29: {"artist": "Drummer", "title": "Maqsum 2:4", "album": "3:33"},
    30: {"artist": "Drummer", "title": "Year:One"},
    **{
        33 + i: {"artist": "Choir", "title": title, "album": f"Mass {i}"}
        for i, title in enumerate(["Sanctus", "Sanctus", "Rag in F", "Rag in F#"])
    },
}


def retag(beets):
    library = Library(beets.home / "library.db", os.fspath(beets.music))
    for item_id, tags in TAGS.items():
        item = library.get_item(item_id)
        item.update({"album": f"Single {item_id}", "albumartist": "", **tags})
        item.store()
    library._close()
