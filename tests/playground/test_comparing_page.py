import math

import numpy as np
from playwright.sync_api import expect

import gridarium as ga
from tests.helpers import eventually
from tests.playground.browsing import button

_FAINT_RED_PIXELS = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] > 180 && data[i + 1] < 60 && data[i + 3] > 20 && data[i + 3] < 128) count += 1;
  }
  return count;
}"""


class Orbit(ga.World):
    display = ga.Display(charts=(ga.Chart("Height", {"up": "#d00"}),), rate=200)
    cells = np.zeros((100, 100), np.uint8)

    def _setup(self):
        pass

    def _step(self):
        pass

    def stats(self):
        turn = self.steps / 3
        return {"up": math.sin(turn), "<i>across": math.cos(turn), "lost": math.nan}


def test_any_stat_can_be_plotted_against_another(visit):
    page = visit(Orbit())
    button(page, "Plot one stat against another").click()
    page.get_by_label("Stat up the side").select_option("lost")
    page.get_by_label("Stat along the foot").select_option("<i>across")
    page.get_by_label("Stat up the side").select_option("up")
    button(page, "Restart").click()
    expect(page.get_by_role("img", name="Chart: up against <i>across")).to_be_visible()
    reader = page.get_by_label("Read the chart: Phase plot")
    reader.focus()
    eventually(lambda: "<i>across" in (reader.get_attribute("aria-valuetext") or ""))
    button(page, "Close the phase plot").click()
    expect(page.locator(".chart")).to_have_count(1)


def test_the_last_run_stays_as_a_faint_line_until_it_is_hidden(visit):
    page = visit(Orbit())
    page.wait_for_function("() => Number(document.getElementById('readout-step').innerText) > 40")
    expect(button(page, "Last run")).to_be_hidden()
    button(page, "Pause").click()
    button(page, "Restart").click()
    expect(page.locator("#readout-step")).to_have_text("0")
    canvas = page.locator(".chart canvas")
    eventually(lambda: canvas.evaluate(_FAINT_RED_PIXELS) > 200)
    button(page, "Last run").click()
    eventually(lambda: canvas.evaluate(_FAINT_RED_PIXELS) < 30)
