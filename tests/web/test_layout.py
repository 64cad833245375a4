"""What can be read and reached on the page, measured on screens of several sizes."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, centre

FINGER = 44
# How many of an element's characters no box around it cuts off.
LETTERS_IN_SIGHT = """element => {
  const [text, range] = [element.firstChild, new Range()];
  const boxes = [];
  for (let box = element; box; box = box.parentElement) {
    if (getComputedStyle(box).overflowX !== "visible") boxes.push(box.getBoundingClientRect());
  }
  return [...text.data].filter((_, i) => {
    range.setStart(text, i);
    range.setEnd(text, i + 1);
    const { right, top, bottom } = range.getBoundingClientRect();
    return boxes.every((box) => right <= box.right + 1 && (top + bottom) / 2 < box.bottom);
  }).length;
}"""


def screen(width, height):
    return {"viewport": {"width": width, "height": height}}


@pytest.fixture(scope="module")
def shared_beets(analysed, tmp_path_factory):
    beets = analysed.copy_to(tmp_path_factory.mktemp("long titles"))
    beets.sql("UPDATE items SET title = title || ' over the harbour, as seen from the last ferry'")
    return beets


@pytest.fixture
def filled_in(shared_server):
    """A playlist of one track, then eleven that were filled in and one that is not found."""
    playlist = shared_server.call("POST", "files?name=crossing.m3u", b"gone.mp3")
    shared_server.edit(playlist, "add", ids=[1], before=playlist["entries"][0]["key"])
    shared_server.post(f"playlists/{playlist['id']}/complete", tracks=13)


def overlap(a, b):
    return all(
        min(a[start] + a[size], b[start] + b[size]) - max(a[start], b[start]) > 0.5
        for start, size in (("x", "width"), ("y", "height"))
    )


def lies_in(inner, outer):
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def boxes(locator):
    expect(locator.first).to_be_visible()
    return [each.bounding_box() for each in locator.filter(visible=True).all()]


@pytest.mark.parametrize(
    ("width", "height", "letters"), [(1280, 720, 28), (1024, 768, 22), (900, 600, 22)]
)
def test_a_small_laptop_shows_titles_counts_and_rows(open_tab, filled_in, width, height, letters):
    tab = open_tab(**screen(width, height))
    page = tab.page
    for name, scroller, least in ("Entries", "#entries", 5), ("Suggestions", "#suggested", 3):
        frame = page.locator(scroller).bounding_box()
        assert sum(lies_in(row, frame) for row in boxes(tab.rows(name))) >= least

    goal = page.get_by_label("Length to complete to")
    goal.fill("1200")
    assert goal.evaluate("field => field.scrollWidth <= field.clientWidth")
    summary = page.locator("#summary")
    assert summary.inner_text().endswith("1 not found")
    assert summary.evaluate(LETTERS_IN_SIGHT) == len(summary.inner_text())
    row = tab.rows("Entries").filter(has_text="Filled in").first
    for title in row.locator(".title"), tab.titles("Suggestions").first:
        assert title.evaluate(LETTERS_IN_SIGHT) >= letters

    tab.go("Map")
    tab.rows("Select a region").first.click()
    for pane in page.locator(".pane:visible").all():
        controls = boxes(pane.locator(":is(button, input, select):not(li *)"))
        assert all(lies_in(control, pane.bounding_box()) for control in controls)
        assert not any(overlap(*pair) for pair in combinations(controls, 2))


def test_a_phone_has_room_for_fingers(open_tab, filled_in):
    tab = open_tab(**PHONE)
    for view, name in ("Tracks", "Tracks"), ("Playlist", "Entries"), ("Suggestions",) * 2:
        tab.go(view)
        row = tab.rows(name).nth(2)
        buttons = boxes(row.get_by_role("button"))
        assert min(min(button["width"], button["height"]) for button in buttons) >= FINGER
        assert not any(overlap(*pair) for pair in combinations(buttons, 2))
        assert row.locator(".title").evaluate(LETTERS_IN_SIGHT) >= 22
    add, refuse = (centre(tab.button(name).first)[0] for name in ("Add", "Not this"))
    assert abs(add - refuse) >= 2 * FINGER


@pytest.mark.parametrize(
    "device", [screen(900, 600), PHONE, PHONE | screen(740, 360)], ids=["laptop", "phone", "side"]
)
def test_nothing_covers_the_map_or_leaves_its_card(open_tab, device):
    tab = open_tab(**device)
    tab.go("Map")
    tab.rows("Select a region").first.click()
    canvas = tab.page.get_by_role("application")
    canvas.press("ArrowRight")
    expect(tab.page.locator("#map-pick [data-track]")).to_be_visible()
    card, pick = boxes(tab.page.locator("#map-selection, #map-pick"))
    assert lies_in(tab.button("Clear the selection").bounding_box(), card)
    assert not overlap(card, canvas.bounding_box())
    assert not overlap(pick, canvas.bounding_box())
    assert canvas.bounding_box()["height"] >= 240


def test_a_pressed_region_is_brought_into_view(open_tab):
    tab = open_tab()
    tab.go("Map")
    layout = tab.server.finished("map")
    canvas = tab.page.get_by_role("application")
    for number in 0, len(layout["regions"]) - 1:
        region = tab.rows("Select a region").nth(number)
        expect(region).to_be_visible()
        for key in "+" * 8:
            canvas.press(key)
        region.click()
        places = zip(layout["x"], layout["y"], layout["region"], strict=True)
        dots = tab.page.evaluate(
            """async (places) => {
              const { camera } = await import("./static/js/map/camera.js");
              return places.map(camera.toScreen);
            }""",
            [{"x": x, "y": y} for x, y, within in places if within == number],
        )
        box = canvas.bounding_box()
        assert all(0 < dot["x"] < box["width"] and 0 < dot["y"] < box["height"] for dot in dots)
