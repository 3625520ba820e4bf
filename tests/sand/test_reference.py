"""The sandbox's engine against its slow, obvious twin, cell for cell at every step.

Each test also names the rules that its worlds must bring into play, as the twin counts them.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from numpy import s_
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.sandbox import sandbox
from tests.reference.sand.sandbox import Sandbox
from tests.sand.staging import ID, jumble, scene

pytestmark = [pytest.mark.kernel, pytest.mark.slow]

LEAST_TIMES = 5

# These use the keys and values that no built-in material does.
ODDITIES = """
materials.smoke = { density = 5, decay = { air = 0.01, ash = 0.02, sand = 0.01 } }
materials.steam = { density = 2000, flow = 0 }
materials.acid = { flow = 0 }
materials.brine = { density = 1000 }
materials.snow = { breaks_into = "water" }

[[reactions]]
between = ["sand", "water"]
gives = ["snow", "itself"]
where = "beside"
chance = 0.05

[[reactions]]
between = ["air", "acid"]
gives = ["steam", "air"]
where = "below"
chance = 0.02
blast = 5

[[reactions]]
between = ["brine", "snow"]
gives = ["air", "sand"]
where = "below"
chance = 0.1
blast = 3
"""


def run_both(cells, steps, seed, **settings):
    """Check the engine against the reference at every step, and return the reference's events."""
    world = ga.Sand(cells, seed=seed, **settings)
    plain = Sandbox(cells, read_materials(world.settings.materials), seed)
    for _ in range(steps):
        world.step()
        has_levelled = world._engine._steps_unlevelled == 0
        moves = plain.step(levels=has_levelled)
        assert_array_equal(world.cells, plain.ids(), f"at step {world.steps}")
        assert world.stats()["moving"] == moves
        plain.grid.events["putting off levelling"] += not has_levelled
    return plain.grid.events


def assert_came_into_play(events, *rules):
    assert [rule for rule in rules if events[rule] < LEAST_TIMES] == []


def test_falling_sliding_and_sinking():
    events = Counter()
    for seed, (width, height) in enumerate([(140, 20), (9, 70), (65, 20), (1, 30), (30, 1)]):
        cells = jumble(seed, width, height, ["sand", "water", "oil", "ash", "stone", "wall"])
        events += run_both(cells, 30, seed)
    assert_came_into_play(events, "drop", "slide", "sink")


def test_splashing():
    events = Counter()
    for seed in range(2):
        cells = scene(70, 60, ("wall", s_[50, 10:30]), ("water", s_[56:, 40:]))
        cells[:10] = jumble(seed, 70, 10, ["water", "oil", "sand"])
        events += run_both(cells, 45, seed)
    # Shafts of many depths give drops of every speed.
    shafts = scene(66, 36, ("wall", s_[:]), ("water", s_[0]))
    for x in range(66):
        shafts[1 : 14 + (x // 3), x] = ID["air"]
    events += run_both(shafts, 25, seed=1)
    assert_came_into_play(events, "splash", "flight")


def test_gases():
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 70, 36, ["methane", "steam", "smoke", "water", "sand", "wall"])
        cells[12, 5:] = ID["wall"]  # A long ceiling has one way up.
        events += run_both(cells, 30, seed)
    # In each of these tunnels, a lasting gas lies a little further from the way up.
    tunnels = scene(30, 20, ("wall", s_[::2, 1:]))
    for number, y in enumerate(range(1, 20, 2)):
        tunnels[y, 19 + number] = ID["methane"]
    events += run_both(tunnels, 15, seed=1)
    assert_came_into_play(events, "waft", "bubble", "decay")


def test_reactions_among_all_the_materials():
    events = Counter()
    for seed in range(3):
        cells = np.random.default_rng(seed).integers(len(ID), size=(36, 66))
        cells[:, ::3] = ID["air"]
        events += run_both(cells, 20, seed)
    assert_came_into_play(events, "reaction anywhere", "reaction above", "decay")


def test_sources():
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 66, 30, ["air", "air", "source", "wall", "sand", "methane", "drain"])
        events += run_both(cells, 25, seed)
    assert_came_into_play(events, "learning", "learning from a source", "copy")


def test_blasts():
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 70, 44, ["gunpowder", "sand", "sand", "water", "rock", "methane"])
        cells[5::9, 5::13] = ID["ember"]
        events += run_both(cells, 25, seed)
    assert_came_into_play(events, "flame", "setting off", "breaking", "throw", "shove")


def test_a_users_materials():
    Path("odd.toml").write_text(ODDITIES)
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 66, 36, ["smoke", "steam", "acid", "brine", "snow", "sand", "water"])
        events += run_both(cells, 30, seed, materials="odd.toml")
    assert_came_into_play(events, "reaction beside", "reaction below", "reaction above", "throw")


def caves(seed):
    """A random world of liquids among walls, dense enough that much of it soon rests."""
    cells = jumble(seed, 70, 30, ["water", "water", "oil", "brine", "wall", "ash", "methane"])
    cells[:20, :12] = ID["water"]  # This stands against the ceiling.
    cells[20:, :30] = ID["wall"]
    return cells


def test_levelling():
    events = Counter()
    for seed in range(3):
        events += run_both(caves(seed), 50, seed)
    # One arm of this U-tube is full to its lid, and drains as fast as the other fills.
    tube = scene(24, 50, ("water", s_[:, :10]), ("water", s_[40:]), ("wall", s_[:45, 10:14]))
    events += run_both(tube, 50, seed=1)
    # Each of these pipes has a taller bubble than the last, under a grain of sand.
    pipes = scene(40, 30, ("wall", s_[:28, 6:]), ("water", s_[:, :6]), ("water", s_[28:]))
    for height in range(1, 10):
        x = 5 + (3 * height)
        pipes[:28, x] = ID["air"]
        pipes[28 - height : 28, x] = ID["methane"]
        pipes[27 - height, x] = ID["sand"]
    events += run_both(pipes, 10, seed=1)
    assert_came_into_play(
        events,
        "levelling",
        "levelling under a load",
        "levelling under a lighter body",
        "levelling from under a lid",
    )


def test_levelling_that_is_put_off_as_in_a_large_world(monkeypatch):
    monkeypatch.setattr(sandbox, "_PAID_PER_STEP", 5000)
    events = run_both(caves(5), 60, seed=5)
    assert_came_into_play(events, "putting off levelling", "levelling")
