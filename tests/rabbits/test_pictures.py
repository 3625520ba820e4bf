"""The landscape in which a large field is drawn."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.rabbits.pictures import palette

pytestmark = pytest.mark.kernel


@pytest.fixture(scope="module")
def world():
    world = ga.Rabbits("reserve", size=60, inherit="speed", seasons=0.5)
    world.step(30)
    return world


@pytest.mark.parametrize("scale", [1, 2, 4, 8, 16, 64])
def test_a_part_of_the_picture_is_the_same_wherever_the_view_begins(world, scale):
    whole = world.render(ga.View(-2, -2, 24 * scale, 24 * scale, scale))
    part = world.render(ga.View(7, 9, 10 * scale, 8 * scale, scale))
    assert_array_equal(part, whole[11 * scale : 19 * scale, 9 * scale : 19 * scale])


@pytest.mark.parametrize("corner", [(-500, 0), (0, 500), (1e15, -1e15), (59.9, 59.9)])
def test_a_view_may_miss_the_field(world, corner):
    assert len(np.unique(world.render(ga.View(*corner, 20, 20, 10))[5:, 5:])) <= 3


@pytest.mark.parametrize("scale", [1, 8, 30])
def test_water_fences_and_foxes_show_at_every_zoom(scale):
    world = ga.Rabbits(size=40, pairs=0)
    world.paint("water", 5, 5, radius=3)
    world.paint("fence", 20, 0, to=(20, 39))
    world.paint("foxes", 30, 30, radius=2)
    picture = world.render(ga.View.of(world.bounds, scale)).astype(int)
    for color in (palette.WATER, palette.FENCE, palette.FOX_FUR):
        assert abs(picture - color).sum(axis=2).min() < 30


def test_from_afar_a_full_meadow_is_not_a_speckle():
    world = ga.Rabbits("meadow")
    world.step(200)
    brightness = world.render(ga.View(0, 0, 100, 100)).mean(axis=2)
    assert abs(np.diff(brightness)).mean() < 12
    assert brightness.std() > 5
