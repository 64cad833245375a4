"""Mistakes and closed pipes end a command without a traceback."""

import os

import pytest

from support.linux import linux_only


@linux_only
def test_a_closed_pipe_leaves_no_traceback(analysed):
    for command in ("similar", "id:1"), ("similar", "id:1", "--json"), ("soundalike", "status"):
        reader, writer = os.pipe()
        os.close(reader)
        process = analysed.start(*command, stdout=writer)
        os.close(writer)
        errors = process.communicate(timeout=60)[1]
        assert "Traceback" not in errors
        assert "Broken pipe" not in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar"], "give a query"),
        (["similar", ""], "give a query"),
        (["completeset"], "either a query or --playlist"),
        (["similar", "nonesuch"], "no track matches nonesuch"),
        (["similar", "titel:Dawn"], "no track has a field named titel"),
        (["similar", "Fog Machines - Dåwn"], "(Fog Machines - Dawn)?"),
        (["completeset", "run.m3u"], "use `beet completeset --playlist`"),
        (["soundalike", "similar"], "`beet similar`"),
        (["completeset", "--playlist", "a\nb\x1b[2J"], "named a b [2J"),
        (["similar", "id:x"], "invalid query"),
        (["similar", "id:1", "--from", "title:Don't"], "no track matches"),
        (["similar", "id:1", "--from", "id:2", "-o", "a.m3u"], "try a variety of 0"),
        (["completeset", "--playlist", "~nobody-here/a.m3u"], "no file and no saved"),
        (["similar", "id:1", "--unlike", "id:1"], "include every seed"),
        (["similar", "id:1", "-n", 0], "-n must be 1 or more"),
        (["similar", "id:1", "--variety", "nan"], "from 0 to 1"),
        (["similar", "id:1", "--method", "x"], "one of blend, sound, dwa"),
        (["similar", "id:1", "--combine", "x"], "one of min, median, mean"),
        (["soundalike"], "analyze, learn, status"),
        (["soundalike", "analyze", "-j", 0], "--jobs must be"),
    ],
)
def test_mistakes_get_one_line_with_the_cure(analysed, arguments, message):
    assert message in analysed.error(*arguments)
