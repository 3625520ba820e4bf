from base64 import b64encode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import gridarium as ga
from tests.helpers import cropped, drawn
from tests.reference import life as reference

pytestmark = pytest.mark.kernel

counts = st.sets(st.sampled_from("012345678")).map(sorted).map("".join)
maps = st.binary(min_size=64, max_size=64).map(lambda bits: f"MAP{b64encode(bits).decode()[:86]}")
rules = st.builds("B{}/S{}".format, counts, counts) | st.just("B3/S23") | maps
widths = st.integers(1, 200) | st.sampled_from([1, 2, 63, 64, 65, 127, 128, 129])
edge_kinds = st.sampled_from(["wrap", "dead"])


@settings(max_examples=70)
@given(rules, widths, st.integers(1, 150), edge_kinds, st.integers(1, 40), st.integers(1, 5))
def test_any_rule_on_any_grid_agrees_with_the_reference(rule, width, height, edges, steps, threads):
    size = (width, height)
    life = ga.Life(size=size, rule=rule, edges=edges, density=0.4, seed=steps, threads=threads)
    before = reference.run(life.cells, steps - 1, rule, edges)
    after = reference.step(before, rule, edges)
    life.step(steps)
    assert_array_equal(life.cells, after)
    assert life.stats() == {
        "population": after.sum(),
        "births": (after > before).sum(),
        "deaths": (after < before).sum(),
    }


@pytest.mark.parametrize("rule", ["B3/S23", "B0136/S2358"])
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.slow
def test_a_grid_of_several_bands_agrees_too(rule, edges, threads):
    life = ga.Life(size=(513, 1031), rule=rule, edges=edges, density=0.4, seed=1, threads=threads)
    expected = reference.run(life.cells, 37, rule, edges)
    life.step(37)
    assert_array_equal(life.cells, expected)


def test_a_glider_moves_one_cell_diagonally_in_four_steps():
    start = drawn(".#...", "..#..", "###..", ".....", ".....")
    life = ga.Life(start)
    life.step(4)
    assert_array_equal(life.cells, np.roll(start, (1, 1), axis=(0, 1)))


@pytest.mark.parametrize("density", [0, 0.001, 0.1, 0.5, 0.937, 1])
def test_a_soup_has_the_density_asked_for(density):
    cells = ga.Life(size=(1001, 1000), density=density, seed=5).cells
    spread = (density * (1 - density) / cells.size) ** 0.5
    assert cells.mean() == pytest.approx(density, abs=4 * spread)


def test_neighbouring_cells_and_seeds_of_a_soup_are_independent():
    cells, other = (ga.Life(size=1024, density=0.5, seed=seed).cells for seed in (1, 2))
    for shifted in (np.roll(cells, 1, 0), np.roll(cells, 1, 1), np.roll(cells, 64, 1), other):
        assert (cells == shifted).mean() == pytest.approx(0.5, abs=0.003)


@pytest.mark.parametrize(
    ("name", "generation", "population"),
    [
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("diehard", 129, 2),
        ("diehard", 130, 0),
        ("gosper-gun", 300, 36 + 10 * 5),
    ],
)
def test_the_classics_do_what_they_are_known_for(name, generation, population):
    life = ga.Life(name)
    life.step(generation)
    assert life.stats() == {"population": population}


@pytest.mark.parametrize(
    ("name", "period", "move"), [("glider", 4, (1, 1)), ("lwss", 4, (2, 0)), ("pulsar", 3, (0, 0))]
)
def test_ships_and_oscillators_return_on_the_open_plane(name, period, move):
    life = ga.Life(name)
    cells, bounds = life.cells, life.bounds
    life.step(500 * period)
    assert_array_equal(life.cells, cells)
    assert life.bounds == bounds.moved(500 * move[0], 500 * move[1])


def test_the_open_plane_keeps_ahead_of_growth_at_the_speed_of_light():
    life = ga.Life(drawn("##"), rule="B12/S", edges="open")
    expected = reference.run(np.pad(life.cells, 141), 140, "B12/S", "dead")
    life.step(140)
    assert_array_equal(life.cells, cropped(expected))
    assert life.bounds == (-140, -140, 282, 281)
