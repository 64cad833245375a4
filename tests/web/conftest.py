"""Chromium, and tabs that show the page."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from support.browser import PATIENCE_MS, Tab, chromium_path, new_context


@pytest.fixture(scope="module")
def chromium():
    path = chromium_path()
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(chromium):
    """A function that serves a library and opens its page. An error there fails the test."""
    errors = []
    with ExitStack() as stack:

        def visit(beets, login="", **device):
            """`login` goes into the address, as "user:password@"."""
            server = stack.enter_context(beets.serving())
            context = stack.enter_context(new_context(chromium, **device))
            return Tab(context, server, errors, login)

        yield visit
        assert errors == []


@pytest.fixture
def tab(visit, beets):
    return visit(beets)


@pytest.fixture(scope="module")
def shared_beets(analysed, tmp_path_factory):
    """The library of `shared_server`. A module that needs another overrides this."""
    return analysed.copy_to(tmp_path_factory.mktemp("shared"))


@pytest.fixture(scope="module")
def shared_server(shared_beets):
    """One server for all of a module's tests that change only playlists."""
    with shared_beets.serving() as server:
        yield server


@pytest.fixture
def open_tab(chromium, shared_server):
    """A function that opens the page, on a new playlist if it is given tracks."""
    errors = []
    with ExitStack() as stack:

        def open_tab(ids=(), **device):
            if ids:
                shared_server.post("playlists", ids=list(ids))
            context = stack.enter_context(new_context(chromium, **device))
            return Tab(context, shared_server, errors)

        yield open_tab
    for playlist in shared_server.get("playlists")["playlists"]:
        shared_server.call("DELETE", f"playlists/{playlist['id']}", status=204)
    assert errors == []
