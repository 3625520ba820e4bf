"""The laws that powders and liquids keep as they pile up and run out."""

import math
from pathlib import Path

import numpy as np
import pytest
from numpy import s_

import gridarium as ga
from tests.sand.staging import ID, KINDS, after, at_rest, scene

MOVERS = [name for name, kind in KINDS.items() if kind.phase != "solid" and name != "air"]
PILERS = [name for name, kind in KINDS.items() if kind.phase == "powder" and kind.flow > 0]


@pytest.mark.slow
@pytest.mark.parametrize("material", MOVERS)
def test_a_block_spreads_as_far_to_the_left_as_to_the_right(material):
    cells = scene(400, 60, (material, s_[48:, 190:210]))
    leads = []
    for seed in range(40):
        is_there = after(300, cells, seed=seed, reactions=False).cells > 0
        leads.append(int(is_there[:, 200:].sum()) - int(is_there[:, :200].sum()))
    assert abs(np.mean(leads)) <= 3.5 * np.std(leads) / math.sqrt(40)
    assert max(np.abs(leads)) < 60


def angle_of_pile(material, **settings):
    world = ga.Sand("empty", size=(301, 120), seed=1, reactions=False, **settings)
    for _ in range(2500):
        world.paint(material, 150, 30)
        world.step()
    assert world.run_until_settled(5000)
    widths = np.count_nonzero(world.cells, axis=1)
    widths = widths[widths > 0][3:]
    slope = np.polyfit(np.arange(widths.size), widths / 2, 1)[0]
    return math.degrees(math.atan2(1, slope))


@pytest.mark.parametrize("material", PILERS)
def test_each_powder_piles_at_its_own_angle(material):
    assert angle_of_pile(material) == pytest.approx(KINDS[material].repose, abs=1.5)


@pytest.mark.parametrize("repose", [15, 70])
def test_a_user_may_set_the_angle(repose):
    Path("mine.toml").write_text(f"materials.sand.repose = {repose}")
    assert angle_of_pile("sand", materials="mine.toml") == pytest.approx(repose, abs=1.5)


def outflow(material, neck, is_tapered):
    """The cells a step that leave a tall bin: while it is nearly full, and then nearly empty."""
    ys, xs = np.indices((130, 80))
    half_width = np.minimum((neck / 2) + ((120 - ys) * (1 if is_tapered else 99)), 30)
    inside = (abs(xs - 39.5) < half_width) & (ys <= 120)
    cells = scene(80, 130, ("wall", s_[:121]), (material, inside), ("drain", s_[-1]))
    world = ga.Sand(cells, seed=1)
    total = world.stats()[material]

    def step_at(share_left):
        while world.stats()[material] > share_left * total:
            world.step(2)
        return world.steps

    full_start, full_end, low_start, low_end = map(step_at, (0.95, 0.8, 0.35, 0.2))
    return 0.15 * total / (full_end - full_start), 0.15 * total / (low_end - low_start)


@pytest.mark.parametrize("is_tapered", [False, True])
def test_sand_keeps_its_pace_and_water_slows_as_a_funnel_empties(is_tapered):
    full, low = outflow("sand", 4, is_tapered)
    assert low == pytest.approx(full, rel=0.1)
    full, low = outflow("water", 4, is_tapered)
    assert 0.5 < low / full < 0.75


@pytest.mark.parametrize("is_tapered", [False, True])
def test_twice_the_neck_passes_twice_the_water_and_nearly_thrice_the_sand(is_tapered):
    for material, law in (("water", 2), ("sand", 2**1.5)):
        narrow, _ = outflow(material, 4, is_tapered)
        wide, _ = outflow(material, 8, is_tapered)
        assert wide / narrow == pytest.approx(law, rel=0.12)


def test_stone_still_stacks():
    cells = scene(9, 30, ("stone", s_[:20, 4]))
    assert (at_rest(cells).cells[10:, 4] == ID["stone"]).all()
