"""What the built-in materials do to each other."""

import numpy as np
import pytest
from numpy import s_

import gridarium as ga
from tests.sand.staging import ID, after, at_rest, scene


def history(top, bottom, steps=400):
    cells = scene(30, 60, (top, s_[44:50]), (bottom, s_[50:]))
    return ga.record(ga.Sand(cells, seed=1), steps)


@pytest.mark.parametrize(
    ("top", "bottom", "used", "made"),
    [
        ("fire", "wood", "wood", ["ember", "smoke", "ash"]),
        ("fire", "plant", "plant", ["ember"]),
        ("fire", "oil", "oil", ["burning_oil"]),
        ("fire", "methane", "methane", ["smoke"]),
        ("lava", "water", "lava", ["stone", "steam"]),
        ("lava", "sand", "sand", ["glass"]),
        ("lava", "ice", "ice", ["water"]),
        ("fire", "brine", "brine", ["salt"]),
        ("water", "ice", "water", []),
        ("snow", "water", "snow", []),
        ("salt", "water", "salt", ["brine"]),
        ("salt", "ice", "ice", ["brine"]),
        ("acid", "rock", "rock", ["smoke"]),
        ("water", "plant", "water", ["shoot", "flower"]),
        ("seeds", "water", "seeds", ["plant"]),
        ("brine", "plant", "plant", ["ash"]),
        ("oil", "drain", "oil", []),
    ],
)
def test_neighbours_react(top, bottom, used, made):
    counts = history(top, bottom)
    assert counts[used][-1] < 0.95 * counts[used][0]
    assert all(counts[name].any() for name in made)


@pytest.mark.parametrize("material", ["wall", "glass"])
def test_acid_is_held(material):
    assert at_rest(scene(9, 9, ("acid", s_[:4]), (material, s_[4:]))).steps == 1


def test_fire_burns_out():
    stats = at_rest(scene(40, 40, ("wood", s_[20:]), ("fire", s_[18:20]))).stats()
    assert stats["wood"] < 40
    assert stats["air"] + stats["ash"] + stats["wood"] == 1600


def test_steam_rains_back_to_the_last_drop():
    assert at_rest(scene(30, 40, ("steam", s_[30:]))).stats()["water"] == 300


@pytest.mark.kernel
def test_gunpowder_throws_sand_and_breaks_rock():
    ground = ("rock", s_[90:]), ("gunpowder", s_[90:105, 90:110]), ("sand", s_[85:90, 90:110])
    world = after(30, scene(200, 110, *ground, ("ember", s_[104, 100])))
    assert world.stats()["gunpowder"] == 0
    assert world.stats()["stone"] > 10
    assert world.stats()["sand"] == 100
    assert (world.cells[:75] == ID["sand"]).any()


@pytest.mark.parametrize("material", ["sand", "oil", "methane"])
def test_a_whole_source_copies_what_first_touched_it(material):
    world = after(20, scene(40, 90, ("source", s_[40:43, 10:20]), (material, s_[43, 10])))
    assert world.inspect(19, 40) == {"material": "source", "copies": material}
    assert world.stats()[material] > 50


def test_a_source_ignores_solids():
    assert at_rest(scene(9, 9, ("source", s_[4, 4]), ("wood", s_[5]))).stats()["wood"] == 9


def test_reactions_can_be_switched_mid_run():
    world = at_rest(scene(9, 9, ("water", s_[3:]), ("lava", s_[6:])), reactions=False)
    world.configure(reactions=True)
    world.step()
    stone = world.stats()["stone"]
    world.configure(reactions=False)
    world.step(50)
    assert world.stats()["stone"] == stone == 9


def test_poured_materials_go_round_solids():
    world = ga.Sand(scene(3, 1, ("wall", s_[0, 0]), ("water", s_[0, 1])))
    world.paint("sand", 0, 0, to=(2, 0))
    assert world.cells.tolist() == [[3, 1, 1]]
    world.paint("air", 0, 0)
    world.paint("wood", 1, 0)
    assert world.cells.tolist() == [[0, ID["wood"], 1]]
    world.clear()
    assert not np.any(world.cells)
