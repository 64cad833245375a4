"""What the page records of plays, skips and likes."""

from playwright.sync_api import expect

from support.client import found


def note_listens(tab):
    """A list that grows with each listen that the page sends."""
    sent = []

    def note(request):
        if request.method == "POST" and request.url.endswith("/listens"):
            sent.append((request.post_data_json["id"], request.post_data_json["event"]))

    tab.page.on("request", note)
    return sent


def set_speed(tab, speed):
    """For the track that is playing alone."""
    tab.page.locator("audio").evaluate("(audio, speed) => { audio.playbackRate = speed }", speed)


def test_only_playing_through_and_skipping_are_recorded(open_tab, shared_server):
    dawn, noon, dusk, night = album = found(shared_server, "artist:'Sine Waves'")
    tab = open_tab(album)
    sent, audio = note_listens(tab), tab.page.locator("audio")
    tab.rows("Entries").get_by_role("button").first.press("p")
    tab.expect_playing(dawn)
    set_speed(tab, 16)
    expect(audio).to_have_js_property("ended", True)

    tab.button("Play the playlist").click()
    set_speed(tab, 16)
    tab.expect_playing(noon)
    tab.expect_time_past(0)
    tab.page.get_by_label("Position").fill("31")
    tab.expect_playing(dusk)
    tab.expect_time_past(1)
    with tab.page.expect_response("**/api/listens") as answer:
        tab.press("n")
    assert answer.value.ok
    tab.expect_playing(night)
    assert sent == [(dawn, "played"), (dusk, "skipped")]

    tab.go("Taste")
    tab.page.get_by_label("Record plays and skips").uncheck()
    tab.page.reload()
    tab.button("Play the playlist").click()
    set_speed(tab, 16)
    tab.expect_playing(noon)
    assert len(sent) == 2
    with tab.page.expect_request(lambda request: '"listening":true' in (request.post_data or "")):
        tab.button("Radio").click()


def test_likes_count_with_recording_off_and_can_be_cleared(visit, beets):
    beets.configure(record_listens=False)
    tab = visit(beets)
    like, hearts = (
        tab.button("Like this track"),
        tab.rows("Tracks").get_by_role("img", name="Liked"),
    )
    tab.search.fill("artist:'Sine Waves'")
    tab.page.get_by_role("button", name="Preview Dawn").click()
    tab.press("f")
    expect(like).to_have_attribute("aria-pressed", "true")
    for action, liked in ("Like", 2), ("Unlike", 1):
        tab.button("Actions: Noon by Sine Waves").click()
        tab.page.get_by_role("menuitem", name=action, exact=True).click()
        expect(hearts).to_have_count(liked)
    tab.page.reload()
    expect(hearts).to_have_count(1)

    tab.page.get_by_role("button", name="Preview Dawn").click()
    tab.go("Taste")
    expect(tab.page.get_by_label("Record plays and skips")).to_be_disabled()
    tab.button("Clear the record").click()
    tab.button("Clear").click()
    expect(tab.notices).to_contain_text("Cleared the record")
    expect(like).to_have_attribute("aria-pressed", "false")
    assert not any(track["liked"] for track in tab.server.get("tracks")["tracks"])
