"""Sparks in wires, and the wind of fans and blasts."""

import numpy as np
import pytest
from numpy import s_
from numpy.testing import assert_array_equal

import gridarium as ga
from tests.sand.staging import ID, after, at_rest, boxed, scene


@pytest.mark.parametrize("seed", range(3))
def test_a_spark_goes_one_cell_a_step_in_every_direction(seed):
    world = ga.Sand(scene(141, 141, ("metal", s_[:])), seed=seed, threads=1 + seed)
    world.paint("spark", 70, 70)
    ys, xs = np.indices((141, 141))
    distances = np.maximum(abs(xs - 70), abs(ys - 70))
    for step in range(72):
        assert_array_equal(world.sparks, distances == step)
        assert world.stats()["sparks"] == np.count_nonzero(distances == step)
        world.step()
    assert world.run_until_settled(20)


def test_a_battery_keeps_sending_sparks_and_a_gap_stops_them():
    wire = ("metal", s_[2]), ("battery", s_[2, 0]), ("air", s_[2, 41])
    assert after(201, scene(60, 5, *wire)).sparks[2].nonzero()[0].tolist() == [1, 11, 21, 31]


@pytest.mark.parametrize("heat", [False, True])
def test_a_spark_lights_a_fuse_that_sets_off_gunpowder(heat):
    line = ("metal", s_[-1, 1:20]), ("fuse", s_[-1, 20:50]), ("gunpowder", s_[-1, 50:55])
    cells = scene(70, 30, *line)
    assert at_rest(cells, heat=heat).stats()["fuse"] == 30
    cells[-1, 0] = ID["battery"]
    stats = after(150, cells, heat=heat).stats()
    assert stats["fuse"] == stats["gunpowder"] == 0


def test_a_coil_warms_water_by_the_sparks_that_pass():
    cells = boxed(12, 10, ("water", s_[:9]), ("coil", s_[9]), ("battery", s_[9, 0]))
    world = after(100, cells)
    assert world.stats()["from_heaters"] > 100 * 200 * 10**6
    assert world.temperature[1:10, 1:-1].mean() > 30


def mean_x(world, material):
    return (world.cells == ID[material]).nonzero()[1].mean()


def tunnel(fan, material):
    fans = s_[30:50, 20] if fan == "fan_right" else s_[30:50, 139]
    return scene(160, 50, (fan, fans), (material, s_[44:, 74:86]))


@pytest.mark.parametrize("material", ["smoke", "fire", "snow", "ash"])
def test_a_fan_blows_gases_and_light_powders_away(material):
    shifts = []
    for fan in ("fan_right", "fan_left"):
        world = after(150, tunnel(fan, "air"))
        world.paint(material, 74, 45, to=(85, 45), radius=3)
        world.step(8 if material == "fire" else 25)
        shifts.append(mean_x(world, material) - 79.5)
    assert shifts[0] > 3
    assert shifts[1] < -3


def test_sand_and_water_are_too_heavy_for_the_wind():
    for material in ("sand", "water"):
        cells = tunnel("fan_right", material)
        assert_array_equal(after(200, cells).cells, after(200, cells, air_pressure=False).cells)


def test_a_thin_wall_keeps_the_wind_out():
    for x in range(60, 64):
        cells = tunnel("fan_right", "air")
        cells[:, x] = ID["wall"]
        cells[-1, x + 1 : 90] = ID["snow"]
        assert_array_equal(after(200, cells).cells, cells)


def test_a_blast_scatters_snow_beyond_its_flames_and_the_wind_dies_away():
    charge = ("gunpowder", s_[72:, 96:104]), ("ember", s_[-1, 100])
    cells = scene(200, 80, *charge, ("snow", s_[-1, 125:135]), ("snow", s_[-1, 65:75]))
    calm = at_rest(cells, air_pressure=False)
    windy = at_rest(cells, 2000)

    def spread(world):
        return abs((world.cells == ID["snow"]).nonzero()[1] - 99.5).mean()

    assert spread(windy) > spread(calm) + 2
