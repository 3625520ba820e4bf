"""Using the page with a finger, on a phone."""

from playwright.sync_api import expect

import gridarium as ga
from tests.playground.browsing import button, pause, readout, show

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
_SMALL_TARGETS = """(controls) => controls
  .filter((control) => control.checkVisibility())
  .filter((control) => control.offsetWidth < 40 || control.offsetHeight < 40)
  .map((control) => control.outerHTML)"""


def finger(page):
    """A function that puts a finger down, slides it or lifts it."""
    screen = page.context.new_cdp_session(page)

    def touch(kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    return touch


def test_a_tap_or_a_hold_shows_facts_and_neither_pauses_nor_draws(visit):
    page = visit(ga.Life.parse("2o$2o!", size=20), **PHONE)
    facts = page.locator("#pointed")
    touch = finger(page)
    page.touchscreen.tap(20, 350)
    expect(facts).to_contain_text("x 0,")
    expect(button(page, "Pause")).to_be_visible()

    pause(page)
    button(page, "Draw").tap()
    touch("touchStart", (370, 350))
    expect(facts).to_contain_text("x 19,")
    touch("touchMove", (42, 350))
    touch("touchEnd")
    expect(facts).to_contain_text("x 1,")
    assert readout(page, "population") == 4

    touch("touchStart", (20, 250))
    touch("touchMove", (370, 250))
    touch("touchEnd")
    expect(page.locator("#readout-population")).to_have_text("24")


def test_choices_are_explained_lists_show_that_they_scroll_and_targets_suit_a_finger(visit):
    page = visit(ga.Sand("empty", size=40), **PHONE)
    strip = page.locator("#toolbar .scroller")
    expect(strip).to_have_attribute("data-more", "right")
    button(page, "Fan right").tap()
    expect(page.locator("#tool-hint")).to_contain_text("Fan right Blows smoke")
    expect(strip).to_have_attribute("data-more", "left")

    show(page, "life")
    button(page, "Side panel").tap()
    help_of_density = page.locator("#hint-density")
    expect(help_of_density).to_be_hidden()
    page.get_by_label("density", exact=True).tap()
    expect(help_of_density).to_be_in_viewport()
    controls = page.locator("button, select, summary, [type=text], [type=range]")
    assert controls.evaluate_all(_SMALL_TARGETS) == []
