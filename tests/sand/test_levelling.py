"""Liquids in the sandbox come to rest, and level."""

import numpy as np
import pytest
from numpy import s_

import gridarium as ga
from tests.reference.sand.levelling import unevenness
from tests.sand.staging import ID, after, at_rest, jumble, scene, tops

U_TUBE = ("wall", s_[:]), ("air", s_[:, 20:40]), ("air", s_[:, 160:180]), ("air", s_[140:, 20:180])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "start",
    [
        "dam-break",
        "u-tube",
        scene(200, 150, ("water", s_[:, 150:])),
        scene(200, 150, ("water", s_[:, :3])),
        scene(200, 150, *U_TUBE, ("water", s_[:, 20:40])),
        scene(200, 150, *U_TUBE, ("wall", s_[140:149, 40:160]), ("water", s_[10:, 160:180])),
        scene(200, 150, ("wall", s_[:140, 90:110]), ("water", s_[:, :90]), ("water", s_[140:])),
    ],
    ids=[
        "dam-break",
        "u-tube",
        "from the right",
        "thin",
        "dry pipe",
        "one-cell pipe",
        "full to the lid",
    ],
)
@pytest.mark.slow
def test_water_is_level_and_at_rest_within_400_steps(start, seed):
    world = at_rest(start, 400, size=(200, 150), seed=seed)
    wet = (world.cells == ID["water"]).any(axis=0) & (world.cells[130] != ID["wall"])
    wet &= ~(world.cells[:135] == ID["wall"]).any(axis=0)
    assert np.ptp(tops(world, "water")[wet]) <= 1


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(6))
def test_without_air_pressure_every_body_in_a_cave_ends_level(seed):
    cave = jumble(seed, 140, 90, ["water", "wall", "sand"])
    world = at_rest(cave, seed=seed, air_pressure=False)
    assert unevenness(world.cells, ID["water"]) <= 1


def test_a_large_dam_break_levels_though_levelling_waits():
    world = at_rest(scene(2000, 120, ("water", s_[:, :500])), 4000)
    assert np.ptp(tops(world, "water")) <= 1


@pytest.mark.parametrize("slope", [0, 1])
def test_water_does_not_cross_to_a_body_that_it_does_not_touch(slope):
    ys, xs = np.indices((60, 120))
    across = xs - 30 - slope * ys
    high = (across < 0) & (ys > 5) & (xs < 20)
    low = (across > 0) & (ys > 50)
    world = at_rest(scene(120, 60, ("water", high | low), ("wall", across == 0)))
    assert (world.cells[across < 0] == ID["water"]).sum() == high.sum()


def test_two_cups_under_one_layer_of_oil_keep_their_water():
    cells = scene(41, 60, ("oil", s_[10:]), ("water", s_[35:, :20]), ("wall", s_[30:, 20]))
    cells[55:, 21:] = ID["water"]
    assert (at_rest(cells).cells == cells).all()


def test_floating_oil_has_weight():
    water = ("water", s_[80:, 20:40]), ("water", s_[80:, 160:180]), ("water", s_[140:, 20:180])
    world = at_rest(scene(200, 150, *U_TUBE, *water, ("oil", s_[30:80, 20:40])))
    levels = tops(world, "water")
    assert levels[20:40].mean() - levels[160:180].mean() == pytest.approx(50 * 0.8, abs=1.5)


def test_the_line_between_oil_and_water_goes_flat():
    world = at_rest(scene(200, 80, ("oil", s_[20:]), ("water", s_[20:, :80])), 1000)
    assert np.ptp(tops(world, "water")) <= 1
    assert np.ptp(tops(world, "oil")) <= 1


def test_a_leak_is_a_thin_stream_and_not_a_cone():
    tank = ("wall", s_[:41, 20:80]), ("water", s_[:40, 21:79])
    world = after(60, scene(100, 200, *tank, ("air", s_[40, 49:51]), ("air", s_[38:40, 79])))
    assert {49, 50, 80} <= set(world.cells[45:150].nonzero()[1]) <= {49, 50, 80, 81, 82}


def test_lava_levels_more_slowly_than_water():
    def steps_to_rest(liquid):
        return at_rest(scene(100, 60, (liquid, s_[:, :30])), reactions=False).steps

    assert steps_to_rest("lava") > 1.5 * steps_to_rest("water")


def test_painting_wakes_a_world_at_rest():
    world = ga.Sand("u-tube", seed=1)
    assert world.run_until_settled()
    world.paint("erase", 150, 199, to=(150, 180), radius=3)
    assert not world.settled
    world.step(50)
    assert world.stats()["moving"] > 0
