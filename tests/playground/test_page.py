"""In the page: pausing, the camera, tools, settings and presets, mostly in Life."""

import runpy

import pytest
from playwright.sync_api import expect

import gridarium as ga
from gridarium.life.rules.colors import ALIVE, NEWBORN
from tests.helpers import ROOT, Rain, eventually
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


def assert_paused(page):
    expect(button(page, "Play")).to_be_visible()
    wait_for_the_server(page)
    generation = readout(page, "generation")
    # Each wait is two frames, and a world that is running steps on at least every other frame.
    for _ in range(3):
        wait_for_the_server(page)
    assert readout(page, "generation") == generation


def assert_running(page):
    generation = readout(page, "generation")
    eventually(lambda: readout(page, "generation") > generation + 2)


def test_it_opens_on_the_classic_game_running_with_red_cells(visit):
    page = visit()
    for setting, value in {"size": "200x150", "density": "0.1", "edges": "wrap"}.items():
        expect(page.get_by_label(setting, exact=True)).to_have_value(value)
    assert_running(page)
    eventually(lambda: pixels(page, NEWBORN)["count"] > 100)
    expect(page.locator("#charts figcaption").first).to_contain_text("population")


def test_space_and_a_click_pause_and_resume(visit):
    page = visit()
    for toggle in (lambda: page.keyboard.press("Space"), lambda: page.click("#stage")):
        toggle()
        assert_paused(page)
        toggle()
        assert_running(page)


def test_space_does_not_also_press_the_button_that_was_clicked_last(visit):
    page = visit()
    seed = page.get_by_label("seed")
    first = seed.input_value()
    button(page, "Random").click()
    expect(seed).not_to_have_value(first)
    before = seed.input_value()
    page.keyboard.press("Space")
    assert_paused(page)
    assert seed.input_value() == before


def test_r_refills_at_random_and_step_takes_one_generation(visit):
    page = visit(ga.Life("pulsar", size=(200, 150), seed=1))
    pause(page)
    page.keyboard.press("r")
    seed = page.get_by_label("seed")
    expect(seed).not_to_have_value("1")
    button(page, "Step").click()
    expect(page.locator("#readout-generation")).to_have_text("1")
    same = ga.Life(seed=seed.input_value())
    same.step()
    assert readout(page, "population") == same.stats()["population"]


def test_dragging_pans_and_the_wheel_zooms_and_neither_pauses(visit):
    page = visit(ga.Life.parse("2o$2o!", size=60))
    eventually(lambda: pixels(page, ALIVE)["count"] > 0)
    block = pixels(page, ALIVE)
    drag(page, (400, 400), (470, 360))
    moved = block | {"x": block["x"] + 70, "y": block["y"] - 40}
    eventually(lambda: pixels(page, ALIVE) == moved)
    page.mouse.wheel(0, -300)
    eventually(lambda: pixels(page, ALIVE)["count"] > 2 * block["count"])
    assert_running(page)
    page.keyboard.press("f")
    eventually(lambda: pixels(page, ALIVE) == block)


def test_the_draw_tool_edits_cells_in_unbroken_lines(visit):
    page = visit(ga.Life(size=60, density=0))
    pause(page)
    button(page, "Draw").click()
    page.mouse.click(500, 400)
    expect(page.locator("#readout-population")).to_have_text("1")
    expect(page.locator("#pointed")).to_contain_text("alive: yes")
    cell = round(pixels(page, ALIVE)["count"] ** 0.5)
    drag(page, (400, 200), (400 + 20 * cell, 200))
    expect(page.locator("#readout-population")).to_have_text("22")
    assert_paused(page)
    button(page, "Clear").click()
    expect(page.locator("#readout-population")).to_have_text("0")


def test_at_full_speed_it_soon_says_when_it_settled(visit):
    page = visit(ga.Life(seed=2))
    page.get_by_label("Speed", exact=True).press("End")
    expect(page.locator("#notice")).to_have_text("settled at generation 4,181, period 2")
    assert_running(page)


@pytest.mark.parametrize("text", ["<img src=x> r", "B9"])
def test_a_bad_setting_shows_its_message_as_text_and_the_run_goes_on(visit, text):
    page = visit(ga.Life(seed=1))
    page.get_by_label("rule").clear()
    page.get_by_label("rule").press_sequentially(text)
    page.keyboard.press("Enter")
    expect(page.locator(".error:visible")).to_contain_text(f"rule '{text}'")
    expect(page.get_by_label("seed")).to_have_value("1")
    assert_running(page)
    enter(page, "rule", "highlife")
    expect(page.get_by_label("rule")).to_have_value("B36/S23")
    expect(page.locator(".error:visible")).to_have_count(0)


def test_a_preset_loads_and_the_camera_follows_it_over_the_open_plane(visit):
    page = visit()
    button(page, "glider").click()
    expect(page.locator("#readout-population")).to_have_text("5")
    page.get_by_label("Speed", exact=True).fill("9")
    eventually(lambda: readout(page, "generation") > 600)
    pause(page)
    eventually(lambda: pixels(page, ALIVE)["count"] > 0)


def test_a_users_world_gets_a_tab_with_controls_and_each_tab_keeps_its_state(visit):
    page = visit(Rain(size=(30, 20), chance=0))
    enter(page, "chance", "1")
    expect(page.locator("#charts figcaption")).to_have_text("filled 600")
    pause(page)
    show(page, "life")
    expect(page.get_by_label("density", exact=True)).to_be_visible()
    show(page, "rain")
    expect(button(page, "Play")).to_be_visible()
    eventually(lambda: pixels(page, Rain.colors[1])["count"] > 100_000)


def test_the_forest_of_the_examples_can_be_set_alight(visit):
    example = runpy.run_path(str(ROOT / "examples" / "forest_fire.py"))
    page = visit(example["Forest"](density=0, growth=0))
    pause(page)
    button(page, "Ignite").click()
    page.mouse.click(500, 400)
    eventually(lambda: pixels(page, example["COLORS"][2])["count"] > 0)
    button(page, "Undo").click()
    eventually(lambda: pixels(page, example["COLORS"][2])["count"] == 0)


def test_the_lessons_first_exercise_begins_on_an_empty_plane_that_waits(visit):
    page = visit()
    button(page, "empty").click()
    expect(button(page, "Play")).to_be_visible()
    button(page, "Draw").click()
    for count, x in enumerate((520, 535, 550), 1):
        page.mouse.click(x, 400)
        expect(page.locator("#readout-population")).to_have_text(str(count))
    expect(page.locator("#readout-generation")).to_have_text("0")
    button(page, "Identify").click()
    expect(page.locator("#sheet .lead")).to_have_text("An oscillator of period 2: the blinker.")


_HOLDING_SOCKET = """
window.held = null;
WebSocket = class extends WebSocket {
  set onmessage(receive) {
    super.onmessage = (event) => (held ? held.push({ event, receive }) : receive(event));
  }
};
window.heldStates = () => held.filter(({ event }) => /"type": ?"state"/.test(event.data)).length;
window.letThrough = () => {
  for (const { event, receive } of held) receive(event);
  held = null;
};
"""


def test_a_late_state_overwrites_no_typing_and_a_refused_value_keeps_its_message(
    visit, reload_with
):
    page = visit(ga.Life(size=60, seed=1))
    reload_with(page, _HOLDING_SOCKET)
    pause(page)
    page.get_by_text("Settings", exact=True).click()
    rule = page.get_by_label("rule", exact=True)

    page.evaluate("held = []")
    enter(page, "rule", "highlife")
    rule.fill("B9")
    eventually(lambda: page.evaluate("heldStates()") > 0)
    page.evaluate("letThrough()")
    expect(button(page, "Undo")).to_be_enabled()
    expect(rule).to_have_value("B9")

    page.keyboard.press("Enter")
    expect(page.locator("#error-rule")).to_contain_text("rule 'B9'")
    button(page, "Faster").click()
    expect(page.locator("#speed-text")).to_have_text("60 / s")
    expect(page.locator("#error-rule")).to_be_visible()
    expect(rule).to_have_attribute("aria-invalid", "true")
    rule.press("Escape")
    expect(rule).to_have_value("B36/S23")
    expect(page.locator("#error-rule")).to_be_hidden()


def test_a_stroke_that_starts_outside_the_world_is_one_undo_of_its_own(visit):
    page = visit(ga.Life(size=60, density=0, edges="dead"))
    population = page.locator("#readout-population")
    pause(page)
    button(page, "Draw").click()
    page.mouse.click(500, 300)
    expect(population).to_have_text("1")
    page.mouse.move(160, 400)
    page.mouse.down()
    page.mouse.move(600, 400, steps=12)
    page.mouse.up()
    expect(population).not_to_have_text("1")
    button(page, "Undo").click()
    expect(population).to_have_text("1")
