"""Trapped air, pipes and siphons."""

from itertools import pairwise

import numpy as np
import pytest
from numpy import s_

import gridarium as ga
from tests.sand.staging import ID, after, at_rest, scene, tops

WIDTHS = [1, 2, 3]


def count(world, material, index):
    return np.count_nonzero(world.cells[index] == ID[material])


def bell():
    walls = ("glass", s_[40:61, 20:41]), ("air", s_[41:61, 21:40])
    return scene(60, 80, ("water", s_[10:]), *walls)


def test_a_diving_bell_stays_dry_until_it_is_holed():
    world = at_rest(bell())
    assert count(world, "water", s_[41:60, 21:40]) == 0
    world.paint("erase", 30, 40, radius=1)
    assert world.run_until_settled(5000)
    assert count(world, "air", s_[42:61, 21:40]) == 0


def test_without_air_pressure_the_bell_fills():
    assert count(at_rest(bell(), air_pressure=False), "air", s_[41:61, 21:40]) == 0


@pytest.mark.parametrize("seed", range(3))
def test_an_upturned_cup_stays_dry_as_water_is_poured_over_it(seed):
    cup = ("glass", s_[50:75, 20:41]), ("air", s_[51:75, 21:40])
    world = at_rest(scene(90, 80, ("water", s_[:, 55:]), *cup), seed=seed)
    assert tops(world, "water")[0] < 50
    assert count(world, "water", s_[51:70, 21:40]) == 0


def test_water_stands_in_an_upturned_jar_above_the_pool():
    jar = ("glass", s_[10:55, 20:41]), ("water", s_[11:55, 21:40])
    world = at_rest(scene(60, 60, ("water", s_[50:]), *jar))
    assert count(world, "air", s_[11:55, 21:40]) == 0


def test_a_leak_in_the_pool_does_not_let_air_into_the_jar():
    tank = ("wall", s_[60]), ("air", s_[60, 50:56]), ("water", s_[40:60])
    jar = ("glass", s_[10:55, 20:41]), ("water", s_[11:55, 21:40])
    world = after(40, scene(60, 120, *tank, *jar))
    assert count(world, "water", s_[61:]) > 50
    assert count(world, "air", s_[11:55, 21:40]) == 0


@pytest.mark.parametrize("width", WIDTHS)
def test_a_capped_straw_holds_until_the_cap_is_taken_off(width):
    bore = s_[20 : 20 + width]
    tube = ("glass", s_[5:40, 19 : 21 + width])
    straw = tube, ("air", s_[6:40, bore]), ("water", s_[15:40, bore])
    world = at_rest(scene(40, 70, *straw))
    assert count(world, "water", s_[40:]) == 0
    world.paint("erase", 20, 5)
    assert world.run_until_settled(2000)
    assert count(world, "water", s_[:40]) == 0


def test_a_closed_bottle_with_a_wide_mouth_glugs_empty():
    bottle = ("glass", s_[5:30, 10:30]), ("water", s_[6:29, 11:29]), ("air", s_[29, 16:24])
    assert count(at_rest(scene(40, 70, *bottle)), "water", s_[:30]) <= 10


def siphon(width, outlet, inlet=55):
    """A tank with its surface in row 30, and a full tube that leads over its right-hand rim."""
    cells = scene(100, 120, ("wall", s_[20:61, :41]), ("air", s_[20:60, :40]))
    cells[30:60, :40] = ID["water"]
    for material, grown in (("glass", 1), ("water", 0)):
        up = s_[30 - grown : 30 + width + grown]
        down = s_[60 - grown : 60 + width + grown]
        cells[10 - grown : inlet, up] = cells[10 - grown : outlet, down] = ID[material]
        cells[10 - grown : 10 + width + grown, 30:60] = ID[material]
    return cells


@pytest.mark.parametrize("is_mirrored", [False, True])
@pytest.mark.parametrize("width", WIDTHS)
def test_a_siphon_draws_down_to_its_outlet(width, is_mirrored):
    turn = np.fliplr if is_mirrored else np.asarray
    world = at_rest(turn(siphon(width, outlet=45)), 20_000)
    assert (turn(world.cells)[:60, 5] == ID["water"]).argmax() == pytest.approx(45, abs=1)


@pytest.mark.parametrize("width", WIDTHS)
def test_a_siphon_breaks_when_the_water_falls_to_its_inlet(width):
    world = at_rest(siphon(width, outlet=80, inlet=48), 20_000)
    assert (world.cells[:60, 5] == ID["water"]).argmax() == pytest.approx(49, abs=1)


@pytest.mark.parametrize("width", WIDTHS)
def test_a_siphon_whose_outlet_is_too_high_draws_nothing(width):
    world = at_rest(siphon(width, outlet=22), 20_000)
    assert (world.cells[:60, 5] == ID["water"]).argmax() <= 30
    assert count(world, "water", s_[15:19, 60:]) == 0


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("spout", [0, 1, 2, 5])
def test_a_siphon_may_end_sideways_or_in_a_short_spout(width, spout):
    cells = siphon(width, outlet=80)
    cells[79 : 81 + width, 59:80][cells[79 : 81 + width, 59:80] == 0] = ID["glass"]
    cells[80 : 80 + width, 60:80] = ID["water"]
    if spout:
        cells[79 : 80 + width + spout, 79 : 81 + width] = ID["glass"]
        cells[80 : 80 + width, 79] = ID["water"]
        cells[80 : 80 + width + spout, 80 : 80 + width] = ID["water"]
    assert count(at_rest(cells, 20_000), "water", s_[:54, :29]) == 0


def test_a_siphon_may_be_drawn_freehand():
    world = ga.Sand(scene(100, 120, ("wall", s_[20:62, :41]), ("air", s_[20:60, :40])), seed=1)
    world.paint("water", 0, 45, to=(25, 45), radius=14)
    bends = [(24, 20), (40, 8), (58, 14), (70, 40)]
    for start, end in pairwise([(20, 50), *bends, (74, 85)]):
        world.paint("glass", *start, to=end, radius=3)
    for start, end in pairwise([(20, 54), *bends, (74, 89)]):
        world.paint("erase", *start, to=end, radius=1)
        world.paint("water", *start, to=end, radius=1)
    assert world.run_until_settled(20_000)
    assert count(world, "water", s_[:52, :15]) == 0


@pytest.mark.parametrize("width", WIDTHS)
def test_a_siphon_brings_two_tanks_to_one_level(width):
    cells = siphon(width, outlet=55)
    cells[20:61, 41:81][cells[20:61, 41:81] == 0] = ID["wall"]
    cells[20:60, 41:80][cells[20:60, 41:80] == ID["wall"]] = 0
    cells[50:60, 41:80][cells[50:60, 41:80] == 0] = ID["water"]
    levels = tops(at_rest(cells, 20_000), "water")
    assert levels[5] == pytest.approx(levels[75], abs=1)


def test_a_siphon_runs_faster_the_lower_its_outlet():
    def drawn(outlet):
        return count(after(100, siphon(3, outlet)), "water", s_[:, 41:]) - (3 * outlet)

    assert drawn(90) > 1.5 * drawn(40) > 0


@pytest.mark.parametrize("width", [1, 2, 3, 6])
@pytest.mark.parametrize("plug", ["oil", "brine"])
def test_a_plug_of_another_liquid_does_not_block_a_pipe(plug, width):
    tanks = ("wall", s_[: 60 - width, 20:60]), ("water", s_[10:, :20])
    pipe = ("water", s_[60 - width :, 20:30]), (plug, s_[60 - width :, 30:40])
    world = at_rest(scene(80, 60, *tanks, *pipe), 20_000)
    surface = (world.cells > 0).argmax(axis=0)
    assert surface[5] == pytest.approx(surface[70], abs=2)


def test_the_siphon_scene_empties_its_tank_and_keeps_its_bell_dry():
    world = ga.Sand("siphon", seed=1)
    before = count(world, "water", s_[:115, :148])
    world.step(world.default_steps)
    assert count(world, "water", s_[:115, :148]) < before / 3
    assert count(world, "water", s_[70:84, 48:84]) == 0
