"""In the playground: a setting that takes a number, a file or an array."""

import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridarium.cli.main import exit_code
from tests.plate import RAMP, Plate, add_to_the_catalog
from tests.playground.driving import Driver


@pytest.fixture(autouse=True)
def _plate_and_file(monkeypatch, _work_in_a_scratch_folder):
    np.save("ramp.npy", RAMP)
    add_to_the_catalog(monkeypatch)


def shown_warmth(page):
    return next(each["value"] for each in page.state["controls"] if each["name"] == "warmth")


def test_the_control_takes_a_number_or_nothing_in_place_of_a_file():
    page = Driver(Plate(warmth="ramp.npy"))
    assert shown_warmth(page) == "ramp.npy"
    page.change("warmth", "-10")
    assert shown_warmth(page) == page.link()["warmth"] == -10
    page.change("warmth", None)
    assert shown_warmth(page) is None


@pytest.mark.parametrize("text", ["ramp.npy", "warm"])
def test_neither_the_control_nor_a_link_can_name_a_file(text):
    page = Driver("plate")
    page.change("warmth", text)
    (problem,) = page.problems
    assert "must be a number from -273.15 to 3000; a file can be given only in Python" in problem
    page.follow({"world": "plate", "warmth": text})
    assert page.problems == [problem]
    assert page.world.settings.warmth is None


@pytest.mark.parametrize("command", ["pause", "restart", "randomize"])
@pytest.mark.parametrize("warmth", ["ramp.npy", RAMP], ids=["file", "array"])
def test_links_kept_work_and_recipes_keep_a_file_or_an_array(warmth, command, capsys):
    page = Driver(Plate(warmth=warmth))
    Path("ramp.npy").unlink()
    page.do(command)
    assert_array_equal(page.world.degrees, RAMP)

    linked = Driver("plate")
    linked.follow(page.link())
    assert_array_equal(linked.world.degrees, RAMP)
    restored = Driver("plate")
    restored.restore(page.kept)
    assert_array_equal(restored.world.degrees, RAMP)

    page.download("start")
    Path("recipe.py").write_text(page.recipe("python")["text"])
    assert_array_equal(runpy.run_path("recipe.py")["world"].degrees, RAMP)
    assert exit_code([*shlex.split(page.recipe("command")["text"])[1:], "--json"]) == 0
    assert '"total": 66.0' in capsys.readouterr().out
