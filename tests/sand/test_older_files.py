"""A file of materials from release 0.1.0 keeps its meaning beside the devices that came later."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.core import limits
from tests.sand.staging import ID, KINDS, NEW

MINE = f"""
[materials.metal]
color = {list(KINDS["heater"].color)}
phase = "liquid"
density = 13000
tags = ["fuse"]

[materials.energy]
color = "#123456"
phase = "powder"
density = 500

[materials.warm]
color = "#654321"
phase = "solid"

[[reactions]]
between = ["fuse", "sand"]
gives = ["itself", "energy"]
"""


@pytest.fixture
def mine():
    Path("mine.toml").write_text(MINE)
    return {"materials": "mine.toml", "seed": 1}


def test_a_users_materials_keep_their_ids_names_and_colours(mine):
    world = ga.Sand("empty", size=4, **mine)
    assert world.materials[NEW : NEW + 4] == ("metal", "energy", "warm", "metal_")
    assert tuple(world.colors[NEW]) == KINDS["heater"].color
    assert len(set(map(tuple, world.colors))) == len(world.materials)
    assert not world.settings.heat


def test_a_users_tag_is_not_taken_for_a_device(mine):
    world = ga.Sand([[NEW, ID["sand"]]], **mine)
    world.step()
    assert world.cells.tolist() == [[NEW, NEW + 1]]
    assert "fuse_" in world.materials


def test_a_users_names_keep_their_stats_and_tools(mine):
    world = ga.Sand([[NEW + 1, NEW + 1, 0]], **mine)
    world.paint("warm", 2, 0)
    stats = world.stats()
    assert (stats["energy"], stats["warm"]) == (2, 1)
    assert {"energy_", "warm_"} <= {*stats, *world.tools}
    assert not world.settings.heat


@pytest.mark.parametrize("name", ["cells.npy", "cells.png"])
def test_a_users_saved_cells_reopen_as_the_same_materials(mine, name):
    cells = np.array([[NEW, NEW + 1, NEW + 2, 0]], np.uint8)
    np.save("cells.npy", cells)
    colors = np.array(ga.Sand(cells, **mine).colors, np.uint8)
    Image.fromarray(colors[cells]).save("cells.png")
    assert_array_equal(ga.Sand(name, **mine).cells, cells)


def test_a_users_array_without_its_materials_is_not_quietly_read_as_devices():
    np.save("cells.npy", np.array([[NEW]], np.uint8))
    with pytest.warns(ga.GridariumWarning, match="reading 29 as metal"):
        ga.Sand("cells.npy")


def test_saved_devices_reopen_as_devices_beside_any_file(mine):
    ga.Sand([[ID["heater"], ID["metal"]]]).save("cells.npy")
    world = ga.Sand("cells.npy", **mine)
    assert [world.materials[each] for each in world.cells[0]] == ["heater", "metal_"]


def test_a_scene_is_drawn_with_the_device_and_not_its_namesake(mine):
    stats = ga.Sand("circuit", **mine).stats()
    assert stats["metal"] == 0
    assert stats["metal_"] == ga.Sand("circuit").stats()["metal"]


def test_a_file_that_takes_every_id_still_runs():
    lines = [
        f'materials.m{number} = {{ color = [1, 1, {number}], phase = "solid" }}'
        for number in range(NEW, limits.MATERIALS)
    ]
    Path("full.toml").write_text("\n".join(lines))
    with pytest.warns(ga.GridariumWarning, match="leave no id for heater"):
        world = ga.Sand("volcano", size=60, materials="full.toml")
    world.step(5)
    assert world.materials[-1] == f"m{limits.MATERIALS - 1}"
