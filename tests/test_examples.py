import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"
NOT_STUDIES = ("forest_fire", "glider_collisions", "reaction_diffusion", "schelling")
STUDIES = sorted(path for path in EXAMPLES.glob("*.py") if path.stem not in NOT_STUDIES)


@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.stem)
def test_each_study_prints_what_the_manual_says_and_draws_a_chart(study):
    result = subprocess.run([sys.executable, study], capture_output=True, text=True, check=True)
    assert "GridariumWarning" not in result.stderr
    manual = (ROOT / "docs" / "sweeps.md").read_text()
    assert result.stdout.splitlines()[0] in manual
    assert len(list(Path().glob("*.png"))) == 1


def test_the_forest_gets_all_that_a_built_in_world_has():
    forest = runpy.run_path(str(EXAMPLES / "forest_fire.py"))["Forest"](size=(40, 30), seed=1)
    columns = ga.record(forest, 20)
    assert columns["burnt"][-1] == columns["burning"][:-1].sum() > 0
    forest.paint("ignite", 20, 15, radius=2)
    forest.save("forest.npz")
    twin = ga.load("forest.npz", world=type(forest))
    ga.animate(forest, "forest.gif", 10)
    twin.step(10)
    assert_array_equal(twin.cells, forest.cells)
    assert Image.open("forest.gif").n_frames == 11


def test_a_mild_wish_sorts_schellings_town_and_nobody_is_lost():
    town = runpy.run_path(str(EXAMPLES / "schelling.py"))["Town"](size=40, seed=1)
    assert town.stats()["alike"] == pytest.approx(0.5, abs=0.03)
    assert town.run_until_settled(200)
    assert town.stats()["alike"] > 0.75
    assert (town.cells > 0).sum() == len(town.households)


def test_each_reaction_makes_a_pattern_that_lasts():
    kind = runpy.run_path(str(EXAMPLES / "reaction_diffusion.py"))["Dish"]
    for preset in kind.presets:
        dish = kind(preset, size=64, seed=1)
        dish.step(200)
        assert dish.cells.std() > 0.04, preset


def test_the_search_finds_all_that_two_gliders_are_known_to_make():
    found = runpy.run_path(str(EXAMPLES / "glider_collisions.py"))["found"]
    lone = ["block", "blinker", "beehive", "loaf", "boat", "pond", "eater", "glider"]
    # These are the bi-block, the blockade, the traffic light, the interchange and the honey farm.
    groups = ["2 block", "4 block", "4 blinker", "6 blinker", "4 beehive"]
    assert {"nothing", *(f"1 {name}" for name in lone), *groups} < set(found)
    assert len(found) == 22
    assert found["1 eater"].later(100).apgcode == "xs7_178c"
