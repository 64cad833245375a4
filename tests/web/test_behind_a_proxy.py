"""The page from another device: behind a password and nginx, in a real Chromium."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support import nginx
from support.browser import Tab, chromium_path
from support.client import Server, basic

# Browsers tell a server less about a request when it goes to a name over plain HTTP.
NAME = "music.test"
PASSWORD = "sésame"
ATTEMPTS = """async (url) => {
  const post = { method: "POST", credentials: "include" };
  const json = { "Content-Type": "application/json" };
  await Promise.allSettled([
    fetch(`${url}api/playlists`, { ...post, headers: json, body: "{}" }),
    fetch(`${url}api/playlists/1`, { method: "DELETE", credentials: "include" }),
    fetch(`${url}api/files?name=a.m3u`, { ...post, mode: "no-cors", body: "a.mp3" }),
    fetch(`${url}api/files?name=b.m3u`, { ...post, body: new Blob(["a.mp3"]) }),
    fetch(`${url}api/files?name=c.m3u`, { ...post, body: new Blob(["a.mp3"], { type: "a/b" }) }),
  ]);
  return fetch(`${url}api/playlists`, { credentials: "include" }).then(() => "read", () => "");
}"""


@pytest.fixture(scope="module")
def site(chromium, analysed, tmp_path_factory):
    beets = analysed.copy_to(tmp_path_factory.mktemp("proxied"))
    beets.configure(password=PASSWORD, hostnames=[NAME])
    browser = chromium.browser_type.launch(
        executable_path=chromium_path(),
        args=["--host-resolver-rules=MAP *.test 127.0.0.1", "--no-proxy-server"],
    )
    with beets.serving() as server, nginx.proxying(beets.home, server.url) as (port, other_port):
        yield SimpleNamespace(
            beets=beets,
            browser=browser,
            url=f"http://{NAME}:{port}/",
            port=port,
            other_port=other_port,
        )
        browser.close()


def answering(site, password):
    """A browser whose user types this into the password prompt."""
    return site.browser.new_context(http_credentials={"username": "me", "password": password})


def test_the_password_prompt_lets_in_the_right_password_alone(site):
    for password, status in ("sesame", 401), (PASSWORD, 200):
        with answering(site, password) as context:
            assert context.new_page().goto(site.url).status == status


def test_the_page_writes_and_plays_and_other_sites_cannot(site):
    errors = []
    with answering(site, PASSWORD) as context:
        tab = Tab(context, Server(site.url), errors)
        tab.add_album()
        tab.button("Play the playlist").click()
        tab.expect_time_past(0)
        before = site.beets.sql("SELECT id, deleted_at FROM soundalike_playlists")
        assert before == [(1, None)]

        other = context.new_page()
        for name in NAME, "elsewhere.test":
            other.goto(f"http://{name}:{site.other_port}/")
            assert other.evaluate(ATTEMPTS, site.url) == ""
        assert site.beets.sql("SELECT id, deleted_at FROM soundalike_playlists") == before

        guesser = Server(f"http://127.0.0.1:{site.port}/")
        guess = basic("guess")
        assert 429 in [guesser.send("GET", "/", headers=guess).status for _ in range(20)]
        tab.button("Remove: Noon by Sine Waves").click()
        tab.page.reload()
        expect(tab.titles()).to_have_text(["Dawn", "Dusk", "Night"])

        file = {"name": "a.m3u", "mimeType": "text/plain", "buffer": b"Low Passes/02 Noon.flac"}
        tab.page.locator("#picker").set_input_files(file)
        expect(tab.titles()).to_have_text(["Noon"])
    assert errors == []
