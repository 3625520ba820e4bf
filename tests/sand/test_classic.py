"""The classic rule, against its plain version and as a user meets it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import gridarium as ga
from tests.reference.sand.classic import classic_step

shares = st.sampled_from([0, 0.02, 0.3, 1, 20])


@pytest.mark.kernel
@given(
    st.sampled_from([1, 2, 63, 64, 65, 128, 200]),
    st.integers(1, 9),
    shares,
    shares,
    st.integers(0, 999),
)
def test_it_agrees_with_the_plain_rule(width, height, sand, water, seed):
    weights = np.array([1, sand, water])
    cells = np.random.default_rng(seed).choice(3, (height, width), p=weights / weights.sum())
    world = ga.Sand(cells, classic=True)
    for _ in range(6):
        world.step()
        classic_step(cells)
        assert_array_equal(world.cells, cells)
    counts = np.bincount(cells.ravel(), minlength=3).tolist()
    assert list(world.stats())[:3] == ["air", "sand", "water"]
    assert list(world.stats().values())[:3] == counts


def test_one_obstacle_pushes_a_whole_row_to_the_right():
    cells = np.zeros((2, 200), int)
    cells[0, :199], cells[1, 0] = 1, 2
    world = ga.Sand(cells, classic=True)
    assert world.run_until_settled()
    assert world.cells.tolist() == [[0] * 200, [2] + [1] * 199]
    assert world.summary()["settled_at"] == 1


def test_its_colours_are_flat():
    world = ga.Sand([[0, 1, 2]], classic=True)
    picture = world.render(ga.View.of(world.bounds))
    assert picture.tolist() == [[[0, 0, 0], [194, 178, 128], [64, 164, 223]]]


def test_it_is_painted_saved_and_resumed():
    world = ga.Sand("hourglass", classic=True, size=(130, 60))
    world.paint("water", 0, 0, to=(129, 0))
    world.paint("sand", 64, 0)
    world.paint("erase", 65, 0)
    assert [world.inspect(x, 0)["material"] for x in (63, 64, 65)] == ["water", "sand", "air"]
    world.save("state.npz")
    twin = ga.load("state.npz")
    for one in (world, twin):
        one.step(30)
    assert world.stats()["moving"] > 0
    assert_array_equal(twin.cells, world.cells)
