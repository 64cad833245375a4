"""`beet soundalike tag`."""

from mediafile import MediaFile

from support.audio import tag

TAG = "soundalike", "tag", "--confidence", 0.8


def genres(beets):
    return dict(beets.sql("SELECT id, genres FROM items"))


def test_it_shows_asks_and_writes_and_replaces_nothing(beets):
    truth, lacking = genres(beets), beets.ids("ls", "title:Noon")
    beets.run("modify", "-ywM", "title:Noon", "genres!")
    theirs = tag(beets.music / "Drum Machines/02 Noon.flac", genres=["Theirs"])
    for path in beets.music.glob("*/02 Noon.flac"):
        tag(path, comments="From another program")
    before = genres(beets)
    shown = beets.run(*TAG, "genre", "--pretend").stdout
    assert "% sure)" in shown
    beets.run(*TAG, "genre", answer="n\n")
    assert genres(beets) == before

    beets.run(*TAG, "genre", "-w", answer="y\n")
    changed = {i: genre for i, genre in genres(beets).items() if genre != before[i]}
    assert len(changed) == shown.count("% sure") > 3
    assert changed.items() <= {i: truth[i] for i in lacking}.items()
    (path,) = beets.run("ls", "-p", f"id:{min(changed)}").stdout.splitlines()
    assert MediaFile(path).genres == [changed[min(changed)]]
    assert MediaFile(path).comments == "From another program"
    assert MediaFile(theirs).genres == ["Theirs"]


def test_it_never_learns_from_its_own_proposals(beets):
    for genre in "Ambient", "Techno", "Folk":
        beets.run("modify", "-yWM", f"genres:{genre}", "^title:Noon", f"mood={genre}")
    files = {path: path.read_bytes() for path in beets.music.rglob("*.flac")}
    beets.run(*TAG, "mood", "-y")
    assert len(beets.ids("ls", "title:Noon", "mood::.")) > 3
    assert {path: path.read_bytes() for path in files} == files  # `import.write` is off.
    assert beets.run(*TAG, "mood", "-y").stdout == ""

    beets.run("import", "-L")
    beets.analyze()
    beets.run("modify", "-yWM", "^title:Noon", "mood!")
    beets.run("modify", "-yWM", "id::.", "title:Dawn", "^genres:Folk", "mood=$genres")
    assert "too little to learn from" in beets.error(*TAG, "mood")


def test_a_file_that_is_out_of_reach_may_have_a_value(beets):
    beets.run("modify", "-yWM", "title:Noon", "genres!")
    beets.music.rename(beets.home / "unmounted")
    assert "0 of 12" in beets.run(*TAG, "genre", "-y").stderr


def test_fields_that_are_no_labels(analysed):
    for field in "year", "path", "similarity", "artpath", "a b", "mb_albumid":
        assert "not a field that holds" in analysed.error(*TAG, field)
