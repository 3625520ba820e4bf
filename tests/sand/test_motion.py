"""How things fall, slide, splash and waft in the sandbox."""

import numpy as np
import pytest
from numpy import s_
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.sand.sandbox.grid import AWAKE
from tests.sand.staging import ID, KINDS, after, at_rest, jumble, scene, tops

EVERYTHING = list(ID)[1:]
SHAPES = [(150, 100), (1, 70), (70, 1), (64, 40), (129, 67)]


@pytest.mark.kernel
@pytest.mark.parametrize(("seed", "shape"), list(enumerate(SHAPES)))
@pytest.mark.slow
def test_without_reactions_every_count_is_kept_and_all_comes_to_rest(seed, shape):
    cells = jumble(seed, *shape, EVERYTHING)
    world = at_rest(cells, 20_000, reactions=False, heat=False)
    assert_array_equal(np.bincount(world.cells.ravel()), np.bincount(cells.ravel()))
    assert world.stats() == ga.Sand(cells, reactions=False, heat=False).stats()

    # Only trapped air can hold anything up.
    world.configure(air_pressure=False)
    assert world.run_until_settled(20_000)
    loose = [ID[name] for name, kind in KINDS.items() if kind.phase in ("powder", "liquid")]
    assert not (np.isin(world.cells[:-1], loose) & (world.cells[1:] == 0)).any()


@pytest.mark.slow
def test_with_heat_but_no_reactions_every_count_is_kept_and_a_room_comes_to_rest():
    cells = jumble(0, 150, 100, EVERYTHING)
    hot = after(300, cells, reactions=False, temperature=1700)
    assert_array_equal(np.bincount(hot.cells.ravel()), np.bincount(cells.ravel()))

    cells[np.isin(cells, [ID["heater"], ID["cooler"]])] = ID["wall"]
    assert (at_rest(cells, 20_000, reactions=False, temperature=20).temperature == 20).all()


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_sleep_threads_and_snapshots_change_nothing(seed):
    materials = np.random.default_rng(seed).choice(EVERYTHING, 5)
    extras = [[], ["heater", "ice"], ["battery", "metal", "fan_up"], ["lava", "gunpowder"]]
    cells = jumble(seed, 330, 140, [*materials, "water", "rock", *extras[seed % 4]])
    settings = {"seed": seed, "heat": seed % 3 > 0, "air_conducts": seed % 3 == 2}
    resumed = ga.Sand(cells, threads=1, **settings)
    threaded = ga.Sand(cells, threads=3, **settings)
    sleepless = resumed.copy()
    for _ in range(4):
        for _ in range(80):
            sleepless._engine.grid.alertness[:] = AWAKE
            sleepless.step()
        resumed.save("state.npz")
        resumed = ga.load("state.npz")
        for world in (threaded, resumed):
            world.step(80)
        for world in (threaded, resumed):
            assert world.summary() == sleepless.summary()
            assert_array_equal(world.render(), sleepless.render())
            assert_array_equal(world.temperature, sleepless.temperature)
        for world in (threaded, sleepless, resumed):
            world.paint("erase", 20 * seed, 139, to=(200, 100), radius=2)


def test_what_is_at_rest_sleeps():
    world = at_rest(scene(640, 200, ("water", s_[100:]), ("sand", s_[150:])))
    world.paint("sand", 300, 0)
    world.step(5)
    assert 0 < (world._engine.grid.alertness >= AWAKE).sum() < 30


def test_a_falling_grain_speeds_up():
    world = ga.Sand(scene(1, 200, ("sand", s_[0])), seed=1)
    ys = []
    for _ in range(5):
        ys.append(tops(world, "sand")[0])
        world.step(5)
    falls = np.diff(ys)
    assert falls[0] < 10 < falls[2]
    assert falls[3] >= 20


@pytest.mark.parametrize("material", ["sand", "water", "smoke", "gunpowder"])
@pytest.mark.parametrize("slope", [0, 0.3, 1])
def test_nothing_passes_a_wall_one_cell_thick(material, slope):
    ys, xs = np.indices((260, 70))
    height = ys - (120 + slope * xs).astype(int)
    side = -1 if material == "smoke" else 1
    cells = scene(70, 260, ("wall", height == 0), (material, side * height < -60))
    if material == "gunpowder":
        cells[height == -1] = ID["lava"]
    assert not after(300, cells).cells[side * height > 0].any()


@pytest.mark.parametrize("order", ["oil water brine sand", "snow oil acid", "water sand lava"])
def test_density_sorts(order):
    order = order.split()
    cells = np.repeat([ID[name] for name in order[::-1]], 8)[:, None].repeat(12, axis=1)
    world = at_rest(cells, reactions=False)
    depths = [(world.cells == ID[name]).nonzero()[0].mean() for name in order]
    assert depths == sorted(depths)


def test_gases_rise_and_a_bubble_takes_its_time():
    world = after(10, scene(9, 60, ("water", s_[10:]), ("methane", s_[59, 4])))
    assert 48 < (world.cells == ID["methane"]).nonzero()[0][0] < 60
    assert world.run_until_settled(2000)
    assert ID["methane"] in world.cells[0]


@pytest.mark.parametrize("material", ["sand", "water"])
def test_a_stream_stays_narrow_and_spreads_evenly(material):
    world = ga.Sand("empty", size=(257, 200), seed=1)
    for _ in range(700):
        world.paint(material, 127, 0, to=(129, 0))
        world.step()
    assert set(world.cells[:120].nonzero()[1]) == {127, 128, 129}
    assert world.run_until_settled(3000)
    assert world.cells.nonzero()[1].mean() == pytest.approx(128, abs=1.5)


def test_a_collapsed_slab_shows_no_seams():
    """Each column, over many seeds, is as likely as any other to take a grain."""
    cells = scene(321, 3, ("sand", s_[0, 1:-1:2]), ("wall", s_[1:, 1:-1:2]))
    taken = sum((after(4, cells, seed=seed).cells == 1).sum(axis=0) for seed in range(300))
    assert np.abs(taken[4:-4:2] / 300 - 1).max() < 0.17


def test_water_that_falls_far_splashes():
    world = ga.Sand(scene(81, 150, ("water", s_[:6, 38:43])), seed=1)
    highest = []
    for _ in range(70):
        world.step()
        ys, xs = world.cells.nonzero()
        highest += ys[abs(xs - 40) > 3].tolist()
    assert min(highest) < 147


def test_grains_keep_their_shade_and_flames_flicker():
    def shades(world):
        return sorted(map(tuple, world.render(ga.View.of(world.bounds))[world.cells > 0].tolist()))

    world = ga.Sand(scene(30, 30, ("sand", s_[:9, 10:20])), seed=1)
    before = shades(world)
    world.step(100)
    assert shades(world) == before
    assert len(set(before)) == 8

    world = ga.Sand(scene(30, 30, ("fire", s_[:])), reactions=False)
    first = world.render()
    world.step()
    assert (world.render() != first).any(axis=2).mean() > 0.5


def test_a_lasting_gas_settles_as_a_layer():
    world = at_rest(scene(120, 60, ("methane", s_[20:45, 48:72])), 50_000)
    assert (world.cells == ID["methane"]).nonzero()[0].max() < 8


def test_a_snapshot_just_after_painting_has_the_same_future():
    world = after(30, "dam-break", size=(600, 400))
    world.paint("wall", 0, 50, to=(599, 50), radius=40)
    world.save("state.npz")
    twin = ga.load("state.npz")
    for one in (world, twin):
        one.step(40)
    assert_array_equal(twin.cells, world.cells)
