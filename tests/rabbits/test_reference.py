"""The engine against its slow, obvious twin, which draws other random numbers.

So the two are compared by the means of their stats, summed over the turns of many runs.
"""

import numpy as np
import pytest

import gridarium as ga
from tests.rabbits.staging import random_settings
from tests.reference.rabbits.meadow import Meadow

pytestmark = pytest.mark.slow


def fast_totals(world, turns):
    columns = ga.record(world, steps=turns)
    for name, kind in world.settings._table.items():
        for trait in kind.inherits:
            means = np.nan_to_num(columns[f"{name}_{trait}_mean"])
            columns[f"{name}_{trait}"] = means * columns[kind.plural]
    return {key: column[1:].sum() for key, column in columns.items()}


def slow_totals(world, turns):
    meadow = Meadow(world)
    for _ in range(turns):
        meadow.take_turn()
    return meadow.totals


def stats_that_differ(settings, turns, slow_runs):
    fast = [fast_totals(ga.Rabbits(seed=seed, **settings), turns) for seed in range(4 * slow_runs)]
    slow = [slow_totals(ga.Rabbits(seed=seed, **settings), turns) for seed in range(slow_runs)]
    left_out = ("step", "turn", "pairs", "young", "fertile", "old")
    keys = [key for key in fast[0] if key not in left_out and not key.endswith(("mean", "spread"))]
    ours, theirs = (np.array([[run[key] for key in keys] for run in runs]) for runs in (fast, slow))
    assert np.count_nonzero(theirs.any(axis=0)) >= 5

    # The reference has too few runs to show the variance of a rare event.
    their_variance = np.maximum(ours.var(0), theirs.var(0))
    error = np.sqrt((ours.var(0) / len(ours)) + (their_variance / len(theirs)))
    gap = np.abs(ours.mean(0) - theirs.mean(0))
    return [key for key, is_off in zip(keys, gap > (4 * error) + 1e-6, strict=True) if is_off]


@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"crumbs_heal": True, "litter_range": 2, "grass_max": 3},
        {"foxes": True, "fox_return": True, "fox_youth": 3, "rabbit_old": 2},
        {"foxes": True, "fox_hunger": False, "fox_youth": 2, "fox_sight": 4, "fox_speed": 1},
    ],
    ids=str,
)
def test_the_original_game_agrees_with_the_reference(chosen):
    assert stats_that_differ({"size": (13, 11), "pairs": 4} | chosen, 30, slow_runs=100) == []


@pytest.mark.parametrize("seed", range(8))
def test_random_species_on_random_terrain_agree_with_the_reference(seed):
    assert stats_that_differ(random_settings(seed), 10, slow_runs=60) == []
