"""Trees with many states: making, reading, changing, advancing and drawing them."""

from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gridarium.core import limits
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.geometry.view import View
from gridarium.life.plane import building, patches, store
from gridarium.life.plane.building import in_store, painted, tree_of
from gridarium.life.plane.hashlife import Jump
from gridarium.life.plane.listing import Listing
from gridarium.life.plane.render import render
from gridarium.life.plane.store import Store, never
from gridarium.life.plane.tree import MIDDLE_X, MIDDLE_Y, Tree
from gridarium.life.render import palette_for
from gridarium.life.rules.binary import CONWAY
from gridarium.life.rules.colors import NEWBORN
from gridarium.life.sparse import Sparse
from tests.life.blocks import blocks_of, tree_of_blocks
from tests.reference.block_rules import RandomTable, RandomTree, run

pytestmark = pytest.mark.kernel

PLACES = [(0, 0), (-37, -21), (5, 1000), (-(10**30) - 3, 10**25 + 7)]


def new_store(many_states=True):
    return Store(limits.WHOLE, many_states)


def random_states(seed, states=256, shape=(45, 150), density=0.3):
    """An array whose corners are not empty, so that it is its own bounds."""
    random = np.random.default_rng(seed)
    grid = random.integers(1, states, shape) * (random.random(shape) < density)
    grid[0, 0] = grid[-1, -1] = 1
    return grid.astype(np.uint8)


def tree_at(grid, x=0, y=0, within=None):
    return tree_of(Sparse.of_states(grid).moved(x, y), within or new_store())


def states_of(tree, box=None):
    return tree.sparse().to_states(box or tree.bounds)


def vast(tree, levels):
    """Copies of a tree's root that fill a square, 2^levels of them each way."""
    node = tree.root
    for level in range(tree.level + 1, tree.level + levels + 1):
        node = tree.store.branch([node] * 4, level)
    return Tree(tree.store, node, tree.level + levels)


def jumped(tree, rule, stride):
    jump = Jump(tree, rule, stride)
    while not (result := jump.result()):
        if jump.needs_room:
            assert tree.store.make_room(never)
        jump.work(1000)
    return result


@pytest.mark.parametrize(("x", "y"), PLACES)
def test_a_tree_gives_back_the_states_that_it_was_made_of(x, y):
    grid = random_states(1, shape=(150, 150))
    with (
        mock.patch.object(building, "_WORDS_PER_BAND", 50),
        mock.patch.object(patches, "_STRAPS_AT_ONCE", 3),
    ):
        tree = tree_at(grid, x, y)
        assert_array_equal(states_of(tree), grid)
    assert tree.bounds == (x, y, 150, 150)
    assert tree.population == np.count_nonzero(grid)
    assert tree.states_in_use() == set(grid[grid != 0].tolist())
    assert [tree.state_at(x + i, y + 7) for i in range(-1, 40)] == [0, *grid[7, :40]]


def test_an_empty_tree_can_be_asked_anything():
    tree = tree_at(np.zeros((3, 3), np.uint8))
    assert (tree.population, tree.population_of((0, 1, 0)), tree.state_at(0, 0)) == (0, 0, 0)
    assert (tree.states_in_use(), tree.sparse().population) == (set(), 0)
    assert tree.restated((0, 2, 1)).is_empty
    assert in_store(tree, new_store(many_states=False)).is_empty
    assert Listing.of(tree).tree(new_store()).is_empty
    assert tree_of_blocks(blocks_of(tree, 5), tree.store).is_empty


def test_states_are_never_lost_in_a_store_for_two():
    grid = random_states(2, states=3)
    with pytest.raises(ValueError, match="many_states"):
        tree_at(grid, within=new_store(many_states=False))
    with pytest.raises(ValueError, match="many_states"):
        in_store(tree_at(grid), new_store(many_states=False))


def test_a_vast_tree_is_counted_and_restated_exactly():
    grid = random_states(3, states=5)
    tree = vast(tree_at(grid), 2000)
    for values in [(0, 1, 0, 1, 0), (0, 0, 2, 0, 0), (0, 0, 0, 0, 0), (0, 1, 2, 3, 4)]:
        expected = int(np.count_nonzero(np.array(values)[grid])) * 4**2000
        assert tree.population_of(values) == expected
    assert tree.restated((0, 1, 0, 1, 0)).population == tree.population_of((0, 1, 0, 1, 0))


def test_restating_maps_each_cell():
    grid, new_states = random_states(4, states=4), (0, 3, 0, 1)
    expected = np.array(new_states)[grid]
    assert_array_equal(states_of(tree_at(grid, -9, 4).restated(new_states)), expected)


@pytest.mark.parametrize("to_many", [False, True])
@pytest.mark.parametrize("from_many", [False, True])
def test_a_tree_moves_between_stores_of_either_kind(from_many, to_many):
    grid = random_states(5, states=2)
    tree, target = tree_at(grid, -70, 3, new_store(from_many)), new_store(to_many)
    expected = tree_at(grid, -70, 3, target)
    assert in_store(tree, target).root == expected.root
    assert Listing.of(tree).tree(target).root == expected.root
    assert in_store(vast(tree, 100), target).root == vast(expected, 100).root


@pytest.mark.parametrize("alive", [False, True])
def test_a_brush_replaces_or_empties_the_cells_under_it(alive):
    under, over = random_states(6), random_states(7)
    tree = tree_at(under, -50, -20)
    result = painted(tree, tree_at(over, -50, -20, tree.store), alive)
    assert_array_equal(states_of(result, tree.bounds), np.where(over, over * alive, under))


def test_a_listing_knows_its_highest_state_and_whether_it_is_sound():
    grid = random_states(8, states=200)
    listing = Listing.of(tree_at(grid))
    assert (listing.highest_state, listing.is_sound()) == (grid.max(), True)
    assert_array_equal(states_of(listing.tree(new_store())), grid)
    assert not listing._replace(leaves=listing.leaves.astype(np.uint16)).is_sound()


@pytest.mark.parametrize("level", [2, 3, 5, 7])
@pytest.mark.parametrize(("x", "y"), PLACES[1:])
def test_blocks_are_the_cells_at_their_places(level, x, y):
    grid, side = random_states(9), 2**level
    tree = tree_at(grid, x, y)
    blocks = blocks_of(tree, level)
    padded = np.pad(grid, side)
    for cells, column, row in zip(blocks.cells, blocks.xs, blocks.ys, strict=True):
        left = MIDDLE_X + (side * (blocks.left + int(column))) - x + side
        top = MIDDLE_Y + (side * (blocks.top + int(row))) - y + side
        assert_array_equal(cells, padded[top : top + side, left : left + side])
    assert tree_of_blocks(blocks, tree.store).root == tree.root


@pytest.mark.parametrize("rule", [RandomTree(1, 3), RandomTree(2, 256), RandomTable(3, 7)], ids=str)
def test_jumps_agree_with_the_reference(rule):
    grid, strides = random_states(10, rule.states, (13, 19), density=0.7), [0, 1, 3, 0, 2, 1]
    margin = sum(2**stride for stride in strides)
    tree = tree_at(grid, -3, -11)
    box, expected = tree.bounds.grown(margin), np.pad(grid, margin)
    for stride in strides:
        tree = jumped(tree, rule, stride)
        expected = run(expected, 2**stride, rule)
        assert_array_equal(states_of(tree, box), expected)


def test_a_store_forgets_one_rule_when_it_runs_another():
    grid = random_states(11, 3, (12, 12))
    tree = tree_at(grid)
    for rule in (RandomTree(1, 3), RandomTree(4, 3)):
        later = states_of(jumped(tree, rule, 2), tree.bounds.grown(4))
        assert_array_equal(later, run(np.pad(grid, 4), 4, rule))


def test_life_in_bytes_is_life_in_bits_even_when_memory_is_short():
    grid = random_states(12, states=2, shape=(60, 60))
    in_bits, in_bytes = tree_at(grid, within=new_store(many_states=False)), tree_at(grid)
    in_bytes.store.most_bytes = 2**19
    with mock.patch.object(store, "_NODES_REBUILT_IN_A_MOMENT", 0):
        later = jumped(in_bytes, CONWAY, 8)
    assert later.store.capacity * later.store.bytes_per_node <= 2**19
    expected = jumped(in_bits, CONWAY, 8)
    assert in_store(later, in_bits.store).root == expected.root


def own_colors(rule):
    return palette_for(rule, "classic")


@pytest.mark.parametrize("zoom", [1, 3])
def test_close_up_each_cell_has_the_colour_of_its_state(zoom):
    rule, grid = RandomTree(2, 256), random_states(13)
    view = View(x=-21, y=5, width=150 * zoom, height=45 * zoom, scale=zoom)
    picture = render(tree_at(grid, -21, 5), None, view, own_colors(rule))
    assert_array_equal(picture, np.array(rule.colors)[grid].repeat(zoom, 0).repeat(zoom, 1))


@pytest.mark.parametrize("block", [2, 3, 4, 16, 64])
def test_zoomed_out_a_pixel_has_the_mean_colour_of_its_cells(block):
    rule, grid = RandomTree(3, 7), random_states(14, 7, (192, 192), density=0.02)
    pixels = 192 // block
    view = View(x=MIDDLE_X, y=MIDDLE_Y, width=pixels, height=pixels, scale=1 / block)
    picture = render(tree_at(grid, MIDDLE_X, MIDDLE_Y), None, view, own_colors(rule))

    colors = np.array(rule.colors)
    by_pixel = grid.reshape(pixels, block, pixels, block)
    filled = np.count_nonzero(by_pixel, axis=(1, 3))[..., np.newaxis]
    totals = ((colors - colors[0])[by_pixel]).sum(axis=(1, 3))
    strength = 0.35 + (0.65 * np.sqrt(filled) / block)
    expected = colors[0] + (strength * totals / np.maximum(filled, 1))
    assert np.abs(picture - expected).max() < 2


def test_a_lone_cell_keeps_its_colour_from_any_distance():
    rule = RandomTree(3, 7)
    view = View(x=0, y=1, width=2, height=1, scale=2.0**-900)
    picture = render(tree_at(np.array([[5]], np.uint8), 9, 9), None, view, own_colors(rule))
    empty, color = np.array(rule.colors)[[0, 5]]
    assert np.abs(picture[0] - [empty + (0.35 * (color - empty)), empty]).max() < 1


@pytest.mark.parametrize("scale", [2, 1 / 3, 1 / 20])
def test_two_states_in_bytes_are_drawn_as_in_bits(scale):
    grid, view = random_states(15, states=2), View(x=-7, y=-9, width=90, height=60, scale=scale)
    pictures = []
    for many_states in (False, True):
        before = tree_at(grid, within=new_store(many_states))
        pictures.append(render(jumped(before, CONWAY, 0), before, view, own_colors(CONWAY)))
    assert_array_equal(*pictures)
    assert (pictures[0] == NEWBORN).all(axis=2).any() == (scale > 1)


def test_a_cut_has_the_states_within_its_window():
    grid = random_states(16)
    cells = tree_at(grid, 0, 1).cut(Bounds(32, 17, 48, 16))
    assert_array_equal(cells.to_states(Bounds(32, 17, 48, 16)), grid[16:32, 32:80])
