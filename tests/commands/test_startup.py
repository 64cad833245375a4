"""What commands load when they start."""


def test_queries_and_other_commands_load_nothing_heavy(analysed, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")

    def loaded(*arguments):
        _, imports = analysed.start(*arguments).communicate()
        return {line.split("|")[-1].strip() for line in imports.splitlines()}

    query = loaded("similar", "id:1")
    assert "beetsplug.soundalike.engine.suggestions" in query
    assert not query & {"av", "scipy", "pywt", "pebble", "soundfile", "tqdm", "msgspec", "pylmcf"}
    assert not loaded("ls", "tempo:1..", "sounds:calm") & {
        f"beetsplug.soundalike.{name}" for name in ("api", "engine", "store.database", "arrays")
    }


def test_a_query_loads_no_reader_for_a_history_that_is_unchanged(beets, monkeypatch):
    (beets.home / "exports").mkdir()
    (beets.home / "exports" / "a.csv").write_text("Sine Waves,Dawn,1700000000\n")
    beets.configure(history="exports")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    first, second = (beets.start("similar", "id:1").communicate()[1] for _ in range(2))
    for reader in "sources.exports", "playlists.exportify", "ijson":
        assert reader in first
        assert reader not in second
