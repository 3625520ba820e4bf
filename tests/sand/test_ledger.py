"""The books of energy, which must balance to the microjoule at every step."""

import numpy as np
import pytest
from numpy import s_

import gridarium as ga
from tests.sand.staging import ID, after, boxed, jumble, scene

ACCOUNTS = ["from_heaters", "from_reactions", "from_tools", "from_room"]


def unexplained(world):
    stats = world.stats()
    assert all(type(stats[name]) is int for name in ("energy", *ACCOUNTS))
    return stats["energy"] - sum(stats[name] for name in ACCOUNTS)


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(6))
def test_the_books_balance_whatever_happens(seed):
    rng = np.random.default_rng(seed)
    cells = jumble(seed, 150, 90, list(ID))
    start = rng.uniform(-200, 2500, cells.shape) if seed % 2 else None
    world = ga.Sand(cells, seed=seed, heat=True, temperature=start, threads=1 + (seed % 3))
    at_the_start = world.stats()["energy"]
    for step in range(300):
        if step % 7 == 0:
            x, y = rng.integers(90, size=2).tolist()
            world.paint(str(rng.choice(list(world.tools))), x, y, radius=4)
        if step % 50 == 49:
            flips = (rng.random(2) < 0.6).tolist()
            room = rng.uniform(-50, 150)
            world.configure(room_temperature=room, air_conducts=flips[0], reactions=flips[1])
        if step == 200:
            world.temperature = world.temperature / 2
        world.step()
        assert unexplained(world) == at_the_start, f"at step {step}"
    assert all(world.stats()[name] != 0 for name in ACCOUNTS)
    world.clear()
    assert unexplained(world) == at_the_start


def test_the_books_balance_with_heat_off_and_as_it_comes_and_goes():
    world = ga.Sand(jumble(1, 150, 90, ["lava", "water", "wood", "ice", "acid"]), seed=1)
    at_the_start = world.stats()["energy"]
    for heat in (False, True, False):
        world.configure(heat=heat)
        world.paint("snow", 70, 10, radius=8)
        world.step(30)
        assert unexplained(world) == at_the_start


def test_melting_boiling_and_their_reverses_need_no_entry():
    cells = boxed(20, 30, ("steam", s_[:10]), ("ice", s_[10:20]), ("water", s_[20:26]))
    cells[27:-1, 1:-1] = ID["molten_metal"]
    history = ga.record(ga.Sand(cells, seed=1), 1500)
    assert history["ice"][-1] < 100
    assert history["metal"][-1] > 50
    assert np.ptp(history["energy"]) == 0


def test_energy_is_capacity_times_temperature():
    def energy(material, temperature):
        world = ga.Sand(boxed(1, 1, (material, s_[:])), temperature=np.diag([0, temperature, 0]))
        return world.stats()["energy"] / 10**6

    assert energy("water", 30) - energy("water", 20) == pytest.approx(41.8)
    assert energy("water", 0) - energy("ice", 0) == pytest.approx(334)
    assert energy("steam", 100) - energy("water", 100) == pytest.approx(2260)


def test_a_hot_block_loses_to_the_room_all_that_it_was_given():
    world = after(0, scene(9, 9, ("metal", s_[4, 4])))
    world.paint("warm", 4, 4)
    assert world.stats()["from_tools"] == 20 * 10**6
    assert world.run_until_settled(20_000)
    assert world.stats()["from_room"] == pytest.approx(-20 * 10**6, rel=0.001)


def test_heat_that_is_turned_on_before_the_first_step_is_a_start_like_any_other():
    world = ga.Sand("quarry", seed=1)
    world.configure(heat=True)
    assert world.stats() == ga.Sand("quarry", seed=1, heat=True).stats()
