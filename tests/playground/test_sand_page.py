import re
from pathlib import Path

from playwright.sync_api import expect

import gridarium as ga
from tests.helpers import eventually
from tests.playground.browsing import button, drag, pause, pixels, readout, show

PINK = (250, 10, 200)


def with_pink(phase):
    text = f'[materials.pink]\ncolor = {list(PINK)}\nphase = "{phase}"\ndensity = 9\ngrain = 0'
    Path("pink.toml").write_text(text)
    return ga.Sand("empty", size=(100, 100), materials="pink.toml")


def test_it_opens_in_motion_with_sand_in_hand(visit):
    page = visit()
    show(page, "sand")
    expect(button(page, "Sand")).to_have_attribute("aria-pressed", "true")
    eventually(lambda: readout(page, "moving") > 100)
    show(page, "life")
    expect(button(page, "Pan")).to_have_attribute("aria-pressed", "true")


def test_a_held_brush_pours(visit):
    page = visit(with_pink("powder"))
    button(page, "Pink").click()
    page.mouse.move(500, 200)
    page.mouse.down()
    legend = page.locator("figcaption > span", has_text="pink")
    expect(legend).to_be_visible()
    eventually(lambda: int(legend.inner_text().split()[1].replace(",", "")) > 500)
    page.mouse.up()
    expect(page.locator("#notice")).to_contain_text("at rest")


def test_a_quick_stroke_is_unbroken_and_can_be_erased(visit):
    page = visit(with_pink("solid"))
    button(page, "empty").click()  # The user's materials outlast a change of scene.
    pause(page)
    button(page, "Pink").click()
    page.get_by_role("slider", name="Brush").press("Home")
    drag(page, (355, 400), (1275, 400))
    eventually(lambda: pixels(page, PINK)["count"] > 0)
    button(page, "Step").click()
    expect(page.locator("figcaption > span", has_text="pink")).to_have_text("pink 300")
    button(page, "Erase").click()
    drag(page, (355, 400), (1275, 400))
    eventually(lambda: pixels(page, PINK)["count"] == 0)


def test_the_whole_palette_is_in_sight_on_a_small_laptop_with_erase_first(visit):
    world = ga.Sand("empty", size=40)
    page = visit(world, viewport={"width": 1366, "height": 625})  # 768, less the browser's bars.
    tools = page.locator("#tools button")
    expect(tools).to_have_count(len(world.tools) + 1)
    assert tools.all_inner_texts()[:3] == ["Pan", "Erase", "Warm"]
    expect(tools.last).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="Liquids")).to_contain_text("Lava")
    expect(page.locator("#charts canvas").first).to_be_in_viewport(ratio=1)

    button(page, "Sand").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#tool-hint")).to_contain_text("Seeds Sprout in water")


def test_a_class_warms_water_reads_a_thermometer_and_turns_on_the_thermal_view(visit):
    page = visit(ga.Sand([[2] * 40] * 30))
    key = page.locator("#thermal-key")
    box = page.locator("#stage").bounding_box()
    middle = (box["x"] + (box["width"] / 2), box["y"] + (box["height"] / 2))
    button(page, "Thermometer").click()
    page.mouse.click(*middle)
    expect(page.locator("#readout-thermometer_1")).to_have_text("20")
    expect(page.get_by_role("img", name="Chart: Temperature")).to_be_visible()

    button(page, "Warm").click()
    page.mouse.move(*middle)
    page.mouse.down()
    eventually(lambda: float(page.locator("#readout-thermometer_1").inner_text()) > 40)
    page.mouse.up()

    expect(key).to_be_hidden()
    page.get_by_role("checkbox", name="Thermal").check()
    expect(key).to_contain_text("100°")
    expect(key.locator("i")).to_have_css("background-image", re.compile("gradient"))
    assert key.locator("i").bounding_box()["width"] > 200
