"""The sandbox's engine against its slow, obvious twin, cell for cell at every step.

Each test also names the rules that its worlds must bring into play, as the twin counts them.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from numpy import s_

from gridarium.sand.sandbox import sandbox
from tests.reference.sand import remembering
from tests.reference.sand.comparing import run_both
from tests.reference.sand.remembering import check_once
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

HOT_ODDITIES = """
materials.heater = { thermostat = 60 }
materials.cooler = { thermostat = -10 }
materials.fan_up = { blows = [0.7, 1.3] }
materials.fan_left = { blows = [-1.1, -0.4] }
materials.acid = { conductivity = 0 }

[[reactions]]
between = ["sand", "water"]
gives = ["salt", "itself"]
chance = 0.05
hotter_than = 45
heat = -30.00002

[[reactions]]
between = ["ash", "water"]
gives = ["air", "itself"]
chance = 0.05
colder_than = 10
heat = 50
"""


def assert_came_into_play(events, *rules):
    assert [rule for rule in rules if events[rule] < LEAST_TIMES] == []


def test_the_twin_is_spared_only_a_run_that_has_passed(monkeypatch):
    def fail():
        raise AssertionError

    monkeypatch.setattr(remembering, "_PASSED", Path("passed"))
    run = np.zeros(5000)
    with pytest.raises(AssertionError):
        check_once(fail, run)
    assert check_once(lambda: "events", run) == check_once(fail, run) == "events"
    run[2500] = 1
    with pytest.raises(AssertionError):
        check_once(fail, run)


def test_falling_sliding_and_sinking():
    events = Counter()
    for seed, (width, height) in enumerate([(140, 20), (9, 70), (65, 20), (1, 30), (30, 1)]):
        cells = jumble(seed, width, height, ["sand", "water", "oil", "ash", "stone", "wall"])
        events += run_both(cells, 30, seed)
    assert_came_into_play(events, "drop", "slide", "sink")


def test_grains_roll_as_far_as_their_treads():
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 70, 24, ["sand", "seeds", "gunpowder", "snow", "wall"])
        events += run_both(cells, 30, seed, reactions=False)
    assert_came_into_play(
        events,
        "rolling",
        "standing steeply",
        "crossing a stream",
        "rolling into a stream of its own kind",
    )


def test_openings():
    # The holes in this floor are as wide as an opening can be, and wider. They span segments.
    floor = scene(140, 16, ("sand", s_[:6]), ("water", s_[:6, 85:]), ("wall", s_[6]))
    for left, width in [(3, 33), (50, 32), (90, 5), (100, 32)]:
        floor[6, left : left + width] = ID["air"]
    events = run_both(floor, 20, seed=1, threads=3)
    # Under each of these holes, a ledge lies a row lower than under the last.
    ledges = scene(42, 16, ("sand", s_[:6]), ("wall", s_[6]))
    for depth in range(1, 7):
        left = (6 * depth) - 3
        ledges[6, left : left + 4] = ID["air"]
        ledges[6 + depth, left] = ID["wall"]
    events += run_both(ledges, 8, seed=1)
    funnel = scene(31, 36, ("sand", s_[:8]))
    for y in range(8, 21):
        funnel[y, : y - 6] = ID["wall"]
        funnel[y, 37 - y :] = ID["wall"]
    events += run_both(funnel, 40, seed=1)
    events += run_both(jumble(1, 70, 20, ["water", "sand", "wall"]), 20, seed=1)
    assert_came_into_play(
        events,
        "stopping in an opening",
        "staying in an opening",
        "holding a liquid",
        "holding a powder",
        "passing an opening",
        "passing above a neck",
    )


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
    # With reactions off, smoke lasts too.
    events += run_both(jumble(3, 40, 16, ["smoke", "wall"]), 15, seed=1, reactions=False)
    assert_came_into_play(events, "waft", "bubble", "decay", "roaming", "full stride")


@pytest.mark.parametrize("heat", [False, True])
@pytest.mark.parametrize("air_pressure", [False, True])
def test_reactions_among_all_the_materials(heat, air_pressure):
    seed = (2 * heat) + air_pressure
    cells = np.random.default_rng(seed).integers(len(ID), size=(36, 66))
    cells[:, ::3] = ID["air"]
    events = run_both(cells, 20, seed, heat=heat, air_pressure=air_pressure, threads=2)
    assert (events["conduction"] > 0) == heat
    assert (events["wind"] > 0) == air_pressure
    assert_came_into_play(events, "reaction anywhere", "reaction above", "decay")


def test_sources():
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 66, 30, ["air", "air", "source", "wall", "sand", "methane", "drain"])
        events += run_both(cells, 25, seed)
    assert_came_into_play(events, "learning", "learning from a source", "copy")


@pytest.mark.parametrize(("heat", "air_pressure"), [(False, True), (True, True), (False, False)])
def test_blasts(heat, air_pressure):
    seed = heat + air_pressure
    cells = jumble(seed, 70, 44, ["gunpowder", "sand", "sand", "water", "rock", "methane"])
    cells[5::9, 5::13] = ID["ember"]
    events = run_both(cells, 25, seed, heat=heat, air_pressure=air_pressure)
    assert_came_into_play(events, "flame", "setting off", "breaking", "throw", "shove")
    assert_came_into_play(events, "spent in mid-air")
    assert (events["pressure from a blast"] > 0) == air_pressure


def test_a_grain_that_is_stopped_by_a_low_ceiling_is_not_at_rest():
    # A ceiling of fans stops the grains, but not the wind.
    cells = scene(40, 5, ("fan_up", s_[0]), ("ash", s_[2, ::2]), ("fan_up", s_[3:]))
    assert_came_into_play(run_both(cells, 30, seed=1), "spent just above its start")


@pytest.mark.parametrize("heat", [False, True])
def test_sparks(heat):
    cells = jumble(1, 66, 16, ["metal", "metal", "coil", "fuse", "oil", "wall"])
    cells[3::9, 3::15] = ID["battery"]
    events = run_both(cells, 35, seed=1, heat=heat)
    assert_came_into_play(
        events, "spark from a battery", "spark from a wire", "running down", "lighting by a spark"
    )
    assert (events["heat from a spark"] > 0) == heat


def test_fans():
    events = Counter()
    for seed, (width, height) in enumerate([(70, 22), (13, 45)]):
        cells = jumble(seed, width, height, ["air", "air", "snow", "ash", "methane", "sand"])
        cells[::9, ::12] = ID["fan_up"]
        cells[3::9, 1::17] = ID["fan_left"]
        cells[6::9, 5::17] = ID["fan_right"]
        events += run_both(cells, 30, seed)
    assert_came_into_play(events, "fan", "blocked fan", "wind", "blocked wind", "shelter")
    assert_came_into_play(events, "blowing a gas", "lifting a grain", "blowing a grain on")


def test_a_wind_spreads_through_calm_air_and_dies_down():
    cells = scene(9, 70, ("ash", s_[68:]), ("gunpowder", s_[40, 4]), ("ember", s_[41, 4]))
    cells[:3] = ID["methane"]
    events = run_both(cells, 260, seed=1)
    assert_came_into_play(events, "wind")
    assert events["dying down"] == 1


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


@pytest.mark.parametrize("air_pressure", [False, True])
def test_levelling(air_pressure):
    events = Counter()
    for seed in range(2):
        events += run_both(caves(seed), 40, seed, air_pressure=air_pressure)
    # One arm of this U-tube is full to its lid, and drains as fast as the other fills.
    tube = scene(24, 50, ("water", s_[:, :10]), ("water", s_[40:]), ("wall", s_[:45, 10:14]))
    events += run_both(tube, 30, seed=1, air_pressure=air_pressure)
    # The line between these two liquids starts upright.
    layers = scene(30, 12, ("brine", s_[2:, :15]), ("oil", s_[2:, 15:]))
    events += run_both(layers, 30, seed=1, air_pressure=air_pressure)
    # Each of these pipes has a taller bubble than the last, under a grain of sand.
    pipes = scene(40, 30, ("wall", s_[:28, 6:]), ("water", s_[:, :6]), ("water", s_[28:]))
    for height in range(1, 10):
        x = 5 + (3 * height)
        pipes[:28, x] = ID["air"]
        pipes[28 - height : 28, x] = ID["methane"]
        pipes[27 - height, x] = ID["sand"]
    events += run_both(pipes, 10, seed=1, air_pressure=air_pressure)
    assert_came_into_play(
        events,
        "levelling under open air",
        "levelling under body",
        "levelling under a load",
        "levelling from under a solid",
        "levelling from under a powder",
        "outflow",
    )
    assert (events["sealed lid"] > 0) == air_pressure


def test_trapped_air_and_mouths():
    events = Counter()
    for seed in range(3):
        cells = jumble(seed, 40, 30, ["water", "water", "wall", "wall", "oil"])
        events += run_both(cells, 25, seed)
    # Of these two tanks with holes in their floors, one is closed and one is open.
    tanks = scene(30, 24, ("wall", s_[2:13]), ("water", s_[3:12, 1:14]), ("water", s_[2:12, 16:29]))
    tanks[12, 4:10] = ID["water"]
    tanks[12, 19:25] = ID["water"]
    events += run_both(tanks, 25, seed=1)
    # These siphons end ever lower, until they are level with their pools.
    for outlet in (14, 20, 21, 22, 23, 24):
        tube = ("glass", s_[2:27, 4:9]), ("glass", s_[2:7, 4:20]), ("glass", s_[2:outlet, 15:20])
        bore = ("water", s_[3:27, 5:8]), ("water", s_[3:6, 5:19]), ("water", s_[3:outlet, 16:19])
        pool = ("water", s_[24:, :12]), ("wall", s_[20:, 12])
        events += run_both(scene(24, 30, *pool, *tube, *bore), 10, seed=1)
    # Only a long enough spout is a pipe, and keeps a closed tank from emptying.
    for length in range(1, 6):
        tank = ("wall", s_[: 8 + length]), ("water", s_[1:8, 1:9])
        events += run_both(scene(10, 18, *tank, ("water", s_[8 : 8 + length, 4:6])), 10, seed=1)
    assert_came_into_play(events, "levelling under pocket", "sealed lid")
    assert_came_into_play(events, "levelling under any air", "vent")
    assert_came_into_play(
        events, "mouth of a pipe", "bend in a pipe", "slant in a pipe", "backflow"
    )


def test_a_spout_just_under_the_top_of_a_wide_grid():
    """With bounds checks on, this shows that the search for a ceiling stops at the frame."""
    cells = scene(200, 8, ("water", s_[0]), ("wall", s_[1]), ("water", s_[1, 5::10]))
    assert_came_into_play(run_both(cells, 3, seed=1), "bend in a pipe")


def test_pushing():
    events = Counter()
    for plugs in (["oil"], ["oil", "brine"]):
        cells = scene(40, 24, ("wall", s_[:22, 8:32]), ("water", s_[2:, :8]))
        cells[22:, 8:14] = ID["water"]
        for number, plug in enumerate(plugs):
            cells[22:, 14 + (6 * number) : 20 + (6 * number)] = ID[plug]
        events += run_both(cells, 40, seed=1)
    assert_came_into_play(events, "push through two bodies", "push through more")


def test_levelling_that_is_put_off_as_in_a_large_world(monkeypatch):
    monkeypatch.setattr(sandbox, "_PAID_PER_STEP", 5000)
    events = run_both(caves(5), 60, seed=5)
    assert_came_into_play(events, "putting off levelling", "levelling under open air")


def patches(seed, cells, choices):
    """A temperature for each cell, in squares of four by four."""
    height, width = cells.shape
    coarse = np.random.default_rng(seed).choice(choices, (height, width))
    return coarse.repeat(4, axis=0).repeat(4, axis=1)[:height, :width]


@pytest.mark.parametrize("air_conducts", [False, True])
def test_heat_flows_and_rises(air_conducts):
    cells = jumble(2, 70, 28, ["water", "water", "oil", "metal", "wall", "methane"])
    degrees = patches(1, cells, [5, 20, 20.1, 21, 90])
    settings = {"heat": True, "air_conducts": air_conducts, "threads": 3}
    events = run_both(cells, 40, seed=1, degrees=degrees, **settings)
    assert_came_into_play(events, "conduction", "rising left", "rising straight", "rising right")
    assert (events["loss to the room"] == 0) == air_conducts


def test_heat_rises_only_from_a_stretch_in_which_some_flows():
    # Each of these hollows is a T, with a warm stem and cool arms.
    cells = scene(3, 96, ("wall", s_[:]), ("water", s_[::4]), ("water", s_[1::4, 1]))
    events = run_both(cells, 3, seed=1, degrees=np.tile([20, 60, 20], (96, 1)), heat=True)
    assert_came_into_play(events, "no rising without a flow")


def test_sparks_heat_a_coil_no_further_than_the_scale_goes():
    cells = scene(12, 1, ("coil", s_[:]), ("battery", s_[0, 0]))
    events = run_both(cells, 25, seed=1, degrees=2950, heat=True)
    assert_came_into_play(events, "end of the scale")


def test_heat_spreads_into_sleeping_parts_of_a_world():
    cells = scene(140, 14, ("metal", s_[2:5]), ("water", s_[5:]))
    degrees = np.full(cells.shape, 20.0)
    degrees[12, 58] = 95
    degrees[3, 134] = 900
    events = run_both(cells, 40, seed=1, degrees=degrees, heat=True)
    assert_came_into_play(events, "conduction", "loss to the room")


@pytest.mark.parametrize(("room", "air_conducts"), [(20, False), (-40.5, False), (150, True)])
def test_changes_of_phase(room, air_conducts):
    materials = ["water", "brine", "ice", "steam", "lava", "molten_metal", "wood", "salt", "fire"]
    cells = jumble(4, 50, 28, materials)
    cells[24:] = ID["brine"]
    degrees = patches(2, cells, [-200, -1, 20, 99, 400, 1600])
    settings = {"heat": True, "room_temperature": room, "air_conducts": air_conducts}
    events = run_both(cells, 30, seed=1, degrees=degrees, threads=2, **settings)
    assert_came_into_play(events, "paying latent heat", "change on warming", "change on cooling")
    assert_came_into_play(events, "residue", "keeping a temperature")
    assert (events["waiting to land"] == 0) == air_conducts


def test_a_users_devices_and_reactions_with_heat():
    Path("odd.toml").write_text(HOT_ODDITIES)
    events = Counter()
    for seed in range(2):
        cells = jumble(seed, 66, 20, ["water", "water", "sand", "ash", "heater", "cooler"])
        cells[-4:, 40:] = ID["acid"]
        cells[2::9, 3::17] = ID["fan_up"]
        cells[6::9, 9::17] = ID["fan_left"]
        degrees = patches(seed, cells, [5, 20, 20, 50])
        events += run_both(cells, 35, seed, degrees=degrees, heat=True, materials="odd.toml")
    assert_came_into_play(events, "heating", "cooling", "thermostat", "fan")
    assert_came_into_play(events, "too cold to react", "too hot to react")
    assert_came_into_play(
        events, "reaction at a temperature", "heat for one product", "heat for both products"
    )


def test_nothing_more_happens_in_the_twin_once_the_engine_is_at_rest():
    cells = jumble(2, 12, 10, ["water", "sand", "metal", "methane"])
    degrees = patches(1, cells, [20, 20.005])
    events = run_both(cells, 400, seed=1, degrees=degrees, heat=True)
    assert_came_into_play(events, "conduction", "slide", "rest")
