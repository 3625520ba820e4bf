"""In the page: undo, the timeline, reloading, addresses, files and touch."""

import csv
from pathlib import Path

from numpy.testing import assert_array_equal
from PIL import Image
from playwright.sync_api import expect

import gridarium as ga
from gridarium.life.rules.colors import ALIVE
from tests.helpers import eventually
from tests.playground.browsing import (
    button,
    drag,
    enter,
    pause,
    pixels,
    readout,
    show,
    wait_for_the_server,
)


def go_to(page, text):
    page.get_by_label("Go to generation").fill(text)
    page.keyboard.press("Enter")


def download(page, kind):
    button(page, "Save").click()
    with page.expect_download() as arriving:
        page.locator(".choices button", has_text=kind).click()
    arriving.value.save_as(arriving.value.suggested_filename)
    return arriving.value.suggested_filename


def test_strokes_resets_and_presets_can_be_undone_and_redone(visit):
    page = visit(ga.Life(size=60, density=0))
    population = page.locator("#readout-population")
    pause(page)
    button(page, "Draw").click()
    drag(page, (400, 300), (600, 300))
    wait_for_the_server(page)
    drawn = population.inner_text()
    assert drawn != "0"
    page.keyboard.press("r")
    expect(population).to_have_text("0")
    button(page, "block").click()
    expect(population).to_have_text("4")
    pause(page)
    for keys, expected in (
        ("Control+z", "0"),
        ("Control+z", drawn),
        ("Control+z", "0"),
        ("Control+y", drawn),
    ):
        page.keyboard.press(keys)
        expect(population).to_have_text(expected)


def test_the_timeline_and_a_typed_generation_go_both_ways(visit):
    page = visit(ga.Life("r-pentomino"))
    generation = page.locator("#readout-generation")
    go_to(page, "2^40")
    expect(generation).to_have_text("1,099,511,627,776")
    go_to(page, "1,103")
    expect(generation).to_have_text("1,103")
    assert readout(page, "population") == 116
    button(page, "Step back").click()
    expect(generation).to_have_text("1,102")
    page.get_by_label("Timeline").fill("0.5")
    expect(generation).to_have_text("549,755,813,888")
    page.get_by_label("Timeline").fill("0")
    expect(page.locator("#readout-population")).to_have_text("5")
    go_to(page, "soon")
    expect(page.locator("#problem")).to_contain_text("generation 'soon'")


def test_a_pattern_far_beyond_doubles_is_still_shown(visit):
    page = visit(ga.Life("glider"))
    go_to(page, "2^200")
    expect(page.locator("#readout-generation")).to_have_text("1.6069e60")
    page.mouse.move(500, 400)
    button(page, "Follow").click()
    expect(page.locator("#problem")).to_be_hidden()


_SOCKET_ON_SHOW = """WebSocket = class extends WebSocket {
  hasState = false;
  constructor(url) {
    super(url);
    window.socket = this;
    this.addEventListener("message", ({ data }) => {
      if (typeof data === "string" && JSON.parse(data).type === "state") {
        this.hasState = true;
      }
    });
  }
}"""


def test_a_reload_or_a_dropped_connection_returns_to_the_same_worlds(visit, reload_with):
    page = visit(ga.Life("acorn"))
    go_to(page, "5206")
    expect(page.locator("#readout-population")).to_have_text("633")
    reload_with(page, _SOCKET_ON_SHOW)
    expect(page.locator("#readout-population")).to_have_text("633")
    page.evaluate("socket.close()")
    expect(page.locator("#status")).to_contain_text("connection is lost")
    expect(page.locator("#status")).to_be_hidden()
    eventually(lambda: page.evaluate("socket.hasState"))
    button(page, "Step").click()
    expect(page.locator("#readout-generation")).to_have_text("5,207")


def test_the_address_makes_the_same_run_in_another_page(visit):
    page = visit()
    show(page, "rabbits")
    button(page, "year").click()
    enter(page, "pairs", "7")
    expect(page.locator("#readout-pairs")).to_have_text("7")
    assert page.url.endswith("#world=rabbits&preset=year&pairs=7")
    other = visit(url=page.url)
    expect(other.locator("#readout-pairs")).to_have_text("7")
    button(other, "Step").click()
    expect(other.locator("#readout-turn")).to_have_text("2")
    assert readout(page, "turn") == 1

    faulty = visit(url=page.url.replace("pairs=7", "pairs=lots"))
    expect(faulty.locator("#problem")).to_contain_text("pairs 'lots'")


def test_files_are_opened_and_pasted_and_their_comments_stay_text(visit):
    page = visit(ga.Sand())
    Path("row.rle").write_text("#C <img src=x onerror=alert(1)>\nx = 3, y = 1\n3o!")
    with page.expect_file_chooser() as chooser:
        button(page, "Open").click()
    chooser.value.set_files("row.rle")
    expect(page.locator("#readout-population")).to_have_text("3")
    expect(page.locator("#description")).to_contain_text("<img src=x")

    page.evaluate("navigator.clipboard.writeText('2o$2o!')")
    page.keyboard.press("Control+v")
    expect(page.locator("#readout-population")).to_have_text("4")
    dropped = page.evaluate_handle("""() => {
        const data = new DataTransfer();
        data.items.add(new File(["2o$2q!"], "bad.rle"));
        return data;
    }""")
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator("#problem")).to_contain_text("'bad.rle': line 1")
    assert readout(page, "population") == 4


def test_downloads_and_code(visit):
    life = ga.Life(size=(64, 48), density=0.3, seed=1)
    page = visit(life)
    go_to(page, "40")
    expect(page.locator("#readout-generation")).to_have_text("40")
    life.step(40)
    assert_array_equal(ga.load(download(page, ".npz")).cells, life.cells)
    assert_array_equal(ga.Life(download(page, ".rle")).cells, life.cells)
    assert Image.open(download(page, ".png")).size == (768, 576)
    assert Image.open(download(page, ".gif")).n_frames > 100
    rows = list(csv.DictReader(Path(download(page, ".csv")).read_text().splitlines()))
    assert (rows[0]["step"], int(rows[-1]["population"])) == ("0", life.stats()["population"])

    button(page, "Clear").click()
    button(page, "Save").click()
    button(page, "Copy as command").click()
    expect(page.locator("#sheet .hint")).to_contain_text("Hand edits")
    assert page.evaluate("navigator.clipboard.readText()").startswith("gridarium life --size 64x48")


def test_life_selects_copies_turns_stamps_and_identifies(visit):
    page = visit(ga.Life("lwss", size=40))
    go_to(page, "0")
    expect(button(page, "Play")).to_be_visible()
    button(page, "Select").click()
    drag(page, (440, 320), (640, 520))
    button(page, "Rotate").click()
    button(page, "Identify selection").click()
    expect(page.locator("#sheet")).to_contain_text("the lightweight spaceship")
    expect(page.locator("#sheet tr", has_text="dy")).to_have_text("dy2")
    page.keyboard.press("Escape")
    button(page, "Copy as RLE").click()
    eventually(lambda: "x = 4, y = 5" in page.evaluate("navigator.clipboard.readText()"))
    button(page, "Stamp").click()
    page.mouse.click(350, 250)
    expect(page.locator("#readout-population")).to_have_text("18")
    page.get_by_label("Pattern to stamp").select_option("pulsar")
    wait_for_the_server(page)
    page.mouse.click(700, 270)
    expect(page.locator("#readout-population")).to_have_text("66")


def test_the_gallery_the_themes_and_the_sheet_of_shortcuts(visit):
    page = visit(ga.Rabbits(), color_scheme="dark")
    loaded = "(all) => all.filter((one) => one.src.endsWith('png') && one.naturalWidth).length"
    eventually(lambda: page.locator("#presets img").evaluate_all(loaded) == len(ga.Rabbits.presets))
    ink = page.locator("body").evaluate("(body) => getComputedStyle(body).color")
    button(page, "Light or dark theme").click()
    expect(page.locator("body")).not_to_have_css("color", ink)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Shortcuts")).to_contain_text("Start again at random")


def test_on_a_phone_in_a_class_two_fingers_zoom_and_one_draws(visit, serve):
    url = serve(ga.Life.parse("2o$2o!", size=60), host="127.0.0.1")
    page = visit(
        url=url, viewport={"width": 390, "height": 844}, has_touch=True, device_scale_factor=2
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    eventually(lambda: pixels(page, ALIVE)["count"] > 0)
    before = pixels(page, ALIVE)["count"]
    button(page, "Draw").tap()
    screen = page.context.new_cdp_session(page)
    for kind, spread in (("touchStart", 40), ("touchMove", 70), ("touchMove", 120)):
        fingers = [{"x": 195 - spread, "y": 380}, {"x": 195 + spread, "y": 380}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    eventually(lambda: pixels(page, ALIVE)["count"] > 4 * before)
    assert readout(page, "population") == 4
    pause(page)
    page.touchscreen.tap(100, 200)
    expect(page.locator("#readout-population")).to_have_text("5")
