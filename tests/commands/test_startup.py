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
