"""The page follows a world whose charts change with what is drawn in it."""

from playwright.sync_api import expect

from tests.plate import Plate
from tests.playground.browsing import button, drag, pause
from tests.playground.driving import Driver


def lines_in(page):
    return list(page.state["charts"][0]["series"])


def test_the_state_follows_a_stroke_its_undoing_and_the_timeline():
    page = Driver(Plate())
    page.go(5)
    page.paint("idle", (0, 0))
    assert lines_in(page) == ["total"]
    page.paint("probe", (1, 1), begins=False)
    assert lines_in(page) == ["total", "corner"]
    page.do("undo")
    assert lines_in(page) == ["total"]
    page.do("redo")
    assert lines_in(page) == ["total", "corner"]
    page.go(2)
    assert lines_in(page) == ["total"]
    page.go(7)
    assert lines_in(page) == ["total", "corner"]


def test_a_new_line_is_drawn_though_the_run_is_paused(visit):
    page = visit(Plate())
    pause(page)
    button(page, "Probe").click()
    drag(page, (450, 350), (500, 350))
    expect(page.locator("figcaption > span", has_text="corner")).to_contain_text(
        "20", timeout=10_000
    )
