"""Which titles name one song, or one work."""

import pytest

from beetsplug.soundalike.names.titles import work_key
from beetsplug.soundalike.recommend.versions import Songs
from beetsplug.soundalike.track import Track


@pytest.mark.parametrize(
    ("work", "title", "key"),
    [
        ("", "Symphony No. 5 in C minor, Op. 67: II. Andante", "symphony no 5 in c minor op 67"),
        ("Symphony No. 5: IV. Allegro", "Allegro", "symphony no 5"),
        ("Messiah", "Hallelujah", "messiah"),
        ("", "Oxygène (Part 4)", "oxygene"),
        ("", "Suite - 2. Air", "suite"),
        ("", "Artist - I Want You", ""),
        ("", "Counterpart 2", ""),
        ("", "Song - 2011 Remaster", ""),
    ],
)
def test_what_makes_a_work(work, title, key):
    assert work_key(work, title) == key


def are_versions(one, other, **other_tags):
    first = Track(
        id=1,
        row=1,
        sound_seconds=200,
        artist="A",
        title=one,
        album="LP",
        number=1,
        composers="Ada Roe",
    )
    second = first._replace(**{"id": 2, "row": 2, "title": other, "album": "EP", **other_tags})
    return second in Songs([first])


@pytest.mark.parametrize(
    "title",
    [
        "DON\u2019T GO",
        "Don't Go (Live)",
        "Dont Go - 2011 Remaster",
        "Don't Go [Radio Edit] (feat. X)",
        "Dön't Go ft. X",
        "Don't Go (En Directo)",
        *("Don't Go (Live, Leeds)", "Don't Go (Leeds, Live)", "Don't Go (12/31/77 Live)"),
        *("Don't Go (Zed, the Elder Remix)", "Don't Go (Re-record)", "Don't Go (Piano Version)"),
        "Don't Go - Versão Acústica",
        "Don't Go\uff08ライブ\uff09",
        "Don't Go【现场版】",
        "Don't Go -off vocal-",
        "Don't Go \uff5eRemix\uff5e",
        "Don't Go (라이브)",
        "Don't Go (концертная версия)",
        "Don't Go {Slowed + Reverb}",
        "Don't Go (Live at the Mill, Leeds)",
        "Don't Go - Live, Leeds, 1981",
        "Don't Go (Live (Leeds))",
        "Don't Go - Zed, Zoe & Zak Club Mix",
        'Don\'t Go - From "Stay, Please"/Soundtrack Version',
        "Don't Go (From the Vault) [Mono]",
    ],
)
def test_versions_are_one_song(title):
    assert are_versions("Don't Go", title)


def test_other_songs_are_not():
    titles = [
        "Go",
        "Go (Part 2)",
        "Go - Stop",
        "Go - Take Me Home",
        "Live and Go",
        "Go - From Afar: I. Largo",
        "Go - From Afar: II. Largo",
        "Go - Slow (1962)",
        "Go (Part 3, Live)",
        "Go - Again - Live",
        "1979",
        "1999",
        "\u96e8",
        "\u96ea",
        "???",
        "!!!",
        *("Fugue in F minor", "Fugue in F# minor", "Rag in B", "Rag in B♭", "Rag in B♯"),
        *('Chase (From "Red")', 'Chase - From "Blue"', "Chase (from Green)"),
        *("Tides (Ebb, Live)", "Tides (Flood, Live)", "Tides (Live, Neap)"),
        *("Study 1.12", "Study 11.2", "9 Ft. Tall", "9 Ft. Under", "Hi-Fi-Go", "Hi-Lo-Go"),
    ]
    for one in titles:
        assert [other for other in titles if are_versions(one, other)] == [one]


def test_other_tags_tell_pieces_of_one_name_apart():
    assert are_versions("Hymn", "Hymn", composers="Roe, A.", album="LP")
    assert are_versions('Finale (From "Red")', 'Finale (From "Red") [Live]')
    assert are_versions("Serenade", "Serenade (Live)")
    assert are_versions("Tides (Ebb)", "Tides (Ebb, Live)")
    assert not are_versions("Tides", "Tides (Part 2, Live)")
    assert not are_versions("Hymn", "Hymn", composers="Bo Senn")
    assert not are_versions("Hymn", "Hymn", album="LP", number=7)


@pytest.mark.parametrize(
    "title",
    [
        *("Allegro", "III. Allegro ma non troppo", "Track 01", "track2", "Intro", "[untitled]", ""),
        *(
            "Sanctus",
            "Étude",
            "Piste 12",
            "Skladba 03",
            "トラック 4",
            "End Credits",
            "Sans titre 2",
            "(Live)",
        ),
    ],
)
def test_common_titles_name_no_song(title):
    assert not are_versions(title, title)
