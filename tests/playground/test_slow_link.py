"""In the page, over a link that is slow or cut: nothing is lost, done twice or done out of turn."""

import pytest
from playwright.sync_api import expect

import gridarium as ga
from tests.helpers import eventually
from tests.playground.browsing import button, drag, pause, show, wait_for_the_server

AN_L = "5o$o!"
HALF_A_SECOND_THERE_AND_BACK = 0.25


def copied_rle(page):
    page.evaluate("navigator.clipboard.writeText('')")
    button(page, "Copy as RLE").click()
    eventually(lambda: page.evaluate("navigator.clipboard.readText()"))
    return page.evaluate("navigator.clipboard.readText()")


def turned(times):
    life = ga.Life.parse(AN_L)
    box = life.bounds
    for _ in range(times):
        box = life.turn(box, "clockwise")
    return life.rle()


def test_quick_rotates_and_an_undo_keep_the_pattern_whole(visit, relay):
    link = relay(ga.Life.parse(AN_L, size=40))
    page = visit(url=link.url)
    button(page, "Restart").click()
    page.get_by_label("Go to generation").fill("0")
    page.keyboard.press("Enter")
    expect(button(page, "Play")).to_be_visible()
    link.delay = HALF_A_SECOND_THERE_AND_BACK
    button(page, "Select").click()
    drag(page, (420, 370), (680, 470))
    for key in ("t", "t", "Control+z", "t", "t"):
        page.keyboard.press(key)
    assert ga.Life.parse(copied_rle(page)).rle() == turned(3)
    expect(page.locator("#readout-population")).to_have_text("6")


def test_a_stamp_that_is_turned_twice_and_placed_at_once_is_the_turned_one(visit, relay):
    link = relay(ga.Life("empty"))
    page = visit(url=link.url)
    link.delay = HALF_A_SECOND_THERE_AND_BACK
    button(page, "Stamp").click()
    page.evaluate(f"navigator.clipboard.writeText({AN_L!r})")
    for key in ("Control+v", "t", "t"):
        page.keyboard.press(key)
    page.mouse.click(500, 400)
    expect(page.locator("#readout-population")).to_have_text("6")
    button(page, "Save").click()
    button(page, "Copy as Python").click()
    assert repr(turned(2)) in page.get_by_label("The text").input_value()


@pytest.mark.parametrize("restarts", [False, True])
def test_what_is_done_while_the_link_is_cut_is_done_once_when_it_is_back(
    visit, relay, serve, restarts
):
    link = relay(ga.Life("empty"))
    page = visit(url=link.url)
    population = page.locator("#readout-population")
    button(page, "Draw").click()
    page.mouse.click(300, 300)
    expect(population).to_have_text("1")

    link.swallow()
    page.mouse.click(400, 400)
    link.cut()
    expect(page.locator("#status")).to_contain_text("will be sent when it is back")
    page.mouse.click(500, 500)
    page.mouse.click(600, 300)
    page.keyboard.press("Control+z")
    if restarts:
        link.target = serve(ga.Life("empty"))
    link.mend()
    expect(population).to_have_text("3")
    expect(button(page, "Redo")).to_be_enabled()


def test_a_step_whose_receipt_was_lost_is_not_taken_again(visit, relay):
    link = relay(ga.Life("blinker"))
    page = visit(url=link.url)
    pause(page)
    page.get_by_label("Go to generation").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator("#readout-generation")).to_have_text("100")
    link.lose_replies()
    button(page, "Step").click()
    eventually(lambda: b'"receipt"' in link.lost)
    link.cut()
    link.mend()
    expect(page.locator("#readout-generation")).to_have_text("101")
    button(page, "Step back").click()
    expect(page.locator("#readout-generation")).to_have_text("100")


def test_a_link_that_goes_silent_is_noticed_and_made_again(visit, relay, profiles):
    link = relay(ga.Life("empty"))
    page = visit(url=link.url)
    profiles.retire(page.context)  # The clock is that of all its pages.
    page.clock.install()
    page.reload()
    expect(page.locator("#readout-population")).to_have_text("0")
    button(page, "Draw").click()
    link.swallow()
    page.mouse.click(400, 400)
    page.clock.run_for(4000)
    expect(page.locator("#status")).to_contain_text("slow to answer")
    eventually(lambda: len(link.lost) > 0)
    link.mend()
    page.clock.run_for(10_000)
    expect(page.locator("#readout-population")).to_have_text("1")


def test_a_tab_that_is_chosen_while_the_page_still_loads_is_the_one_shown(browser, serve):
    with browser.new_context() as context:
        page = context.new_page()
        held = []
        page.route("**/panels/life.js", lambda route: held.append(route))
        page.goto(serve())
        show(page, "rabbits")
        eventually(lambda: page.evaluate("true") and held)  # Routes arrive during a call.
        held[0].continue_()

        expect(page).to_have_title("Rabbits · Gridarium")
        wait_for_the_server(page)
        assert page.title() == "Rabbits · Gridarium"
