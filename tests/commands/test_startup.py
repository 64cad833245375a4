"""What commands load when they start."""


def test_queries_and_other_commands_load_nothing_heavy(analysed, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")

    def loaded(*arguments):
        _, imports = analysed.start(*arguments).communicate()
        return {line.split("|")[-1].strip() for line in imports.splitlines()}

    query = loaded("similar", "id:1")
    assert "beetsplug.soundalike.library.suggestions" in query
    assert not query & {"av", "scipy", "pywt", "pebble", "soundfile", "tqdm", "ot", "faiss"}
    assert "beetsplug.soundalike.library" not in loaded("ls", "id:1")
