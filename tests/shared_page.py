"""One server for all of a module's tests that change only playlists."""

from contextlib import ExitStack

import pytest
from browser import PATIENCE_MS, Tab


@pytest.fixture(scope="module")
def shared_server(shared_beets):
    """The module says what the library holds, in its fixture `shared_beets`."""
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
            context = chromium.new_context(**{"viewport": {"width": 1440, "height": 900}, **device})
            stack.enter_context(context).set_default_timeout(PATIENCE_MS)
            return Tab(context, shared_server, errors)

        yield open_tab
    for playlist in shared_server.get("playlists")["playlists"]:
        shared_server.call("DELETE", f"playlists/{playlist['id']}", status=204)
    assert errors == []


def found(server, query):
    return [track["id"] for track in server.get("tracks", q=query)["tracks"]]
