"""Each lesson's claim holds on nine seeds in ten, and so does a tick on Foxes."""

import numpy as np
import pytest

import gridarium as ga

pytestmark = pytest.mark.slow


def holds(claim, lesson, **settings):
    """Whether a claim about a run is true of the lesson's own seed, and of nine in ten."""
    assert ga.Rabbits(lesson).settings.seed == 1
    worlds = (ga.Rabbits(lesson, seed=seed, **settings) for seed in range(1, 11))
    verdicts = [bool(claim(ga.record(world, every=10))) for world in worlds]
    return verdicts[0] and sum(verdicts) >= 9


def test_wolves_bring_the_grass_back():
    def grass_returns(run):
        before, after = run["grass"][7:10].mean(), run["grass"][20:].mean()
        return after > 4 * before and run["deer"][-1] > 0 and run["wolves"][-1] > 0

    assert holds(grass_returns, "food-chain")
    assert not grass_returns(ga.record(ga.Rabbits("food-chain", wolf_pairs=0), every=10))


def test_rabbits_lead_at_first_and_voles_take_over():
    def voles_win(run):
        return run["rabbits"][3] > run["voles"][3] and run["rabbits"][-1] == 0 < run["voles"][-1]

    assert holds(voles_win, "competition")


def test_a_reserve_saves_both_rabbits_and_foxes():
    assert holds(lambda run: run["rabbits"][-1] > 0 and run["foxes"][-1] > 0, "reserve")
    unfenced = np.zeros((100, 100))
    assert holds(
        lambda run: run["rabbits"][-1] == run["foxes"][-1] == 0, "reserve", terrain=unfenced
    )


def test_rabbits_grow_faster_under_foxes_and_slower_without():
    assert holds(lambda run: run["rabbit_speed_mean"][-1] > 1.15, "selection")
    assert holds(lambda run: run["rabbit_speed_mean"][-1] < 0.9, "selection", foxes=False)


def test_foxes_that_are_asked_for_on_a_full_meadow_take_hold_and_can_be_asked_for_again():
    for seed in range(10):
        world = ga.Rabbits(seed=seed)
        world.step(150)
        for _ in range(2):
            world.configure(foxes=True)
            assert world.notice == "foxes are on their way"
            foxes = ga.record(world, 90)["foxes"]
            assert foxes[1] > 0
            assert foxes[-1] >= 20
            world.configure(foxes=False)
            assert world.stats()["foxes"] == foxes[-1]
            world.remove_foxes()
