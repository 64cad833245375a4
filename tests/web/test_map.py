"""The page's map."""

from playwright.sync_api import expect

from support.browser import centre


def test_the_map_plays_tracks_and_selects_seeds(tab):
    tab.go("Map")
    expect(tab.rows("Select a region").first).to_be_visible()
    canvas, mouse = tab.page.get_by_role("application"), tab.page.mouse
    box = canvas.bounding_box()
    left, top = box["x"] + 4, box["y"] + 4
    right, bottom = left + box["width"] - 8, top + box["height"] - 8
    tab.button("Select").click()
    mouse.move(left, top)
    mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom)):
        mouse.move(*corner)
    mouse.up()
    expect(tab.page.locator("#selection-size")).to_have_text("48 tracks selected")

    canvas.press("ArrowRight")
    tab.press("s")
    expect(tab.page.locator("#focus")).to_contain_text("More like 20 tracks on the map")
    expect(tab.rows("Suggestions").first).to_be_visible()
    assert tab.server.get("playlists")["playlists"] == []
    tab.button("Add to playlist").click()
    expect(tab.page.locator("#summary")).to_contain_text("20 tracks")

    # The topmost track lies at a known place: the layout is centred, and fills one dimension.
    layout, box = tab.server.finished("map"), canvas.bounding_box()
    spans = [max(layout[axis]) - min(layout[axis]) for axis in "xy"]
    scale = min((box["width"] - 56) / spans[0], (box["height"] - 56) / spans[1])
    index = layout["y"].index(min(layout["y"]))
    x, y = (
        middle + scale * (layout[axis][index] - min(layout[axis]) - span / 2)
        for axis, middle, span in zip("xy", centre(canvas), spans, strict=True)
    )
    mouse.move(x, y)
    expect(tab.page.locator("#map-tip")).to_be_visible()
    mouse.click(x, y)
    expect(tab.playing).to_have_text(tab.page.locator("#map-tip .title").inner_text())
