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
    drag(page, (146, 400), (1275, 400))
    eventually(lambda: pixels(page, PINK)["count"] > 0)
    button(page, "Step").click()
    expect(page.locator("figcaption > span", has_text="pink")).to_have_text("pink 300")
    button(page, "Erase").click()
    drag(page, (146, 400), (1275, 400))
    eventually(lambda: pixels(page, PINK)["count"] == 0)
