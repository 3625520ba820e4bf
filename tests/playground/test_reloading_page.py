import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.helpers import COMMAND
from tests.playground.browsing import button

MODEL = """
import numpy as np
import gridarium as ga

class DialSettings(ga.Settings):
    pair: tuple[int, int] = ga.setting((1, 2), "Two numbers.", low=0, high=50)
    bonus: int = ga.setting(100, "One more.")

class Dial(ga.World):
    settings: DialSettings
    display = ga.Display(readout=("total", "step"))

    def _setup(self):
        self.field = self.rng.random(self.settings.size[::-1])

    def _step(self):
        pass

    @property
    def cells(self):
        return self.field

    def stats(self):
        return {"total": sum(self.settings.pair) + self.settings.bonus}
"""


@pytest.fixture
def url():
    Path("dial.py").write_text(MODEL)
    command = [*COMMAND, "play", "dial.py", "--pair", "3,4", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
        finally:
            server.terminate()


def test_play_follows_the_file_through_its_mistakes(url, visit):
    page = visit(url=url)
    total, problem = page.locator("#readout-total"), page.locator("#problem")
    expect(page.locator("#setting-pair")).to_have_value("3, 4")
    expect(page.locator(".control:has(#setting-pair) [type=range]")).to_have_count(0)
    page.locator("#setting-pair").fill("10,20")
    page.keyboard.press("Enter")
    expect(total).to_have_text("130")
    button(page, "Pause").click()

    Path("dial.py").write_text(MODEL + "raise ValueError('<b>oops')")
    expect(problem).to_contain_text(
        "dial.py was not reloaded: ValueError: <b>oops (dial.py, line 25)"
    )
    Path("dial.py").write_text(MODEL.replace("pass", "1 / 0"))
    expect(problem).to_contain_text("ZeroDivisionError: division by zero (dial.py, line 17)")
    Path("dial.py").write_text(MODEL.replace("100", "500"))
    expect(total).to_have_text("530")
    expect(problem).to_be_empty()
    expect(button(page, "Pause")).to_be_visible()
    button(page, "Undo").click()
    expect(total).to_have_text("130")
