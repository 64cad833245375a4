"""`beet soundalike analyze`, and analysis on import."""

from support.audio import song


def test_analysis_changes_no_file_and_no_row_of_beets(empty):
    empty.add("a.flac", song("Extra Lives"), title="A")

    def state():
        path = empty.music / "a.flac"
        return (
            path.read_bytes(),
            path.stat().st_mtime_ns,
            empty.sql("SELECT * FROM items"),
            empty.sql("SELECT * FROM item_attributes"),
        )

    before = state()
    assert "Analysed 1 track." in empty.analyze()
    assert state() == before
    assert empty.analyze() == "1 of 1 track ready.\n"


def test_a_query_limits_the_analysis(empty, analysed):
    empty.run("import", analysed.music)
    assert "12 of 48 tracks ready" in empty.analyze("genres:Folk", "--jobs", 1)


def test_results_do_not_depend_on_the_order_of_analysis(empty, analysed):
    empty.run("import", analysed.music)
    empty.analyze("genres:Techno")
    empty.analyze()
    assert empty.json("similar", "id:1") == analysed.json("similar", "id:1")


def test_imports_are_analysed(empty, analysed):
    empty.configure(auto=True)
    empty.run("import", analysed.music / "Fog Machines")
    empty.add("single.flac", song("Low Passes"))
    assert empty.status().startswith("Analysed: 5 of 5 tracks\n")


def test_a_failing_analysis_does_not_fail_the_import(empty, analysed):
    empty.configure(auto=True, excerpts="nonsense")
    assert "were not analysed" in empty.run("import", analysed.music / "Fog Machines").stderr
    assert len(empty.ids("ls")) == 4
