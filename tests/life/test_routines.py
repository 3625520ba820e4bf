"""A rule's circuit, and its machine code at each width of vector, whatever this processor has."""

import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.core.native import routine
from gridarium.life.grid import bit_grid
from gridarium.life.rules import routines
from gridarium.life.rules.binary import CONWAY, BinaryRule
from gridarium.life.rules.circuit import Circuit, inputs, summed, total
from gridarium.life.rules.neighborhood import BLOCKS, OFFSETS, by_letter, set_of
from gridarium.life.rules.notation import parse_rule
from gridarium.life.rules.search import circuit_for
from tests.helpers import cropped
from tests.life.test_plane import engine
from tests.reference import life as reference

pytestmark = pytest.mark.kernel


def random_letters(seed: int) -> BinaryRule:
    rng = random.Random(seed)
    shapes = [shape for count in range(1, 8) for shape in by_letter(count).values()]
    birth, survival = (sum(rng.sample(shapes, len(shapes) // 2)) for _ in range(2))
    return BinaryRule.of(birth, survival)


def random_map(seed: int) -> BinaryRule:
    without_b0 = random.Random(seed).getrandbits(len(BLOCKS)) & ~1
    return BinaryRule(without_b0)


def as_map(text: str) -> str:
    """A rule in a spelling that the reference reads, since that knows no letters."""
    rule, _ = parse_rule(text)
    return rule._as_map()


RULES = {
    "life": "B3/S23",
    "still lifes and oscillators": as_map("B2-a/S12"),
    "spaceships": as_map("B3/S2-i34q"),
    "lopsided": str(random_map(0)),
}
each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


@pytest.fixture(params=[4, 8], ids="{} lanes".format)
def each_width(request, monkeypatch):
    for module in (bit_grid, routines):
        monkeypatch.setattr(module, "best_lanes", lambda: request.param)


def table_of(circuit: Circuit) -> int:
    cells = [set_of(block for block in BLOCKS if block & bit) for bit in OFFSETS]
    rows = [summed(*cells[first : first + 3]) for first in (0, 3, 6)]
    return circuit.run(inputs(rows, total(*rows))) & set_of(BLOCKS)


@pytest.mark.parametrize(
    ("rule", "most_gates"),
    [
        (BinaryRule(0), 0),
        (BinaryRule(set_of(BLOCKS)), 0),
        (CONWAY, 24),
        *((random_letters(seed), 105) for seed in range(3)),
        *((random_map(seed), 165) for seed in range(3)),
    ],
)
def test_a_circuit_is_right_for_every_block_and_is_small(rule, most_gates):
    circuit = circuit_for(rule)
    assert table_of(circuit) == rule.table
    assert circuit.size <= most_gates


@each_rule
@pytest.mark.usefixtures("each_width")
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("size", [(3, 64), (130, 67), (9, 2100)])
def test_a_grid_agrees_with_the_reference(rule, edges, size):
    life = ga.Life(size=size, rule=rule, edges=edges, density=0.4, seed=1)
    expected = reference.run(life.cells, 35, rule, edges)
    life.step(35)
    assert_array_equal(life.cells, expected)


@pytest.fixture
def plain_rule(monkeypatch, each_width):
    """A rule whose routines are made by Numba's own back end, since no other test has used it."""
    monkeypatch.setattr(routine, "is_stored_code_ruled_out", lambda: True)
    return str(random_map(seed=100))


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_grid_agrees_on_numbas_own_back_end(plain_rule, edges):
    life = ga.Life(size=(130, 67), rule=plain_rule, edges=edges, density=0.4, seed=1)
    expected = reference.run(life.cells, 10, plain_rule, edges)
    life.step(10)
    assert_array_equal(life.cells, expected)


def test_the_plane_agrees_on_numbas_own_back_end(plain_rule):
    life = ga.Life(size=(130, 67), rule=plain_rule, edges="open", density=0.4, seed=1)
    expected = reference.run(np.pad(life.cells, 10), 10, plain_rule, "dead")
    life.step(10)
    assert_array_equal(life.cells, cropped(expected))


@pytest.mark.usefixtures("each_width")
def test_a_grid_settles_at_the_same_generation():
    life = ga.Life(size=(20, 70), density=0.4, seed=1)
    first_seen = {}
    cells = life.cells
    while cells.tobytes() not in first_seen:
        first_seen[cells.tobytes()] = len(first_seen)
        cells = reference.step(cells, "B3/S23", "wrap").astype(cells.dtype)
    life.run_until_settled()
    assert life.summary()["settled_at"] == first_seen[cells.tobytes()]


@each_rule
@pytest.mark.usefixtures("each_width")
@pytest.mark.parametrize("density", [0.08, 0.4])
def test_tiles_agree_with_the_reference_after_passes_of_every_length(rule, density):
    steps = [*range(1, 9), 64, *range(7, 0, -1)]
    life = ga.Life(size=(110, 100), rule=rule, edges="open", density=density, seed=1)
    expected = np.pad(life.cells, sum(steps))
    with engine("tiles"):
        for count in steps:
            life.step(count)
            expected = reference.run(expected, count, rule, "dead")
            assert_array_equal(life.cells, cropped(expected))
