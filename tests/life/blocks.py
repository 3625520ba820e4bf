"""A tree with many states as plain squares of bytes, to check a store's two conversions."""

from typing import NamedTuple

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.life.plane.building import tree_of_squares
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Places, Tree
from gridarium.life.steppers.stepper import States


class Blocks(NamedTuple):
    """Squares of cells whose side is a power of two from 4 up, placed as `Places` are.

    The top left cell of block `i` is at x = `MIDDLE_X + side * (left + xs[i])`, and likewise for y.
    """

    cells: States
    """Indexed [block, y, x]."""
    xs: Indices
    ys: Indices
    left: int
    top: int


def blocks_of(tree: Tree, level: int, window: Bounds | None = None) -> Blocks:
    """The blocks with a side of 2^level that have any cells, in a window or in the whole tree."""
    nodes, xs, ys, left, top = tree.places(window or tree.bounds, level)
    return Blocks(tree.store.cells_of(nodes, level), xs.copy(), ys.copy(), left, top)


def tree_of_blocks(blocks: Blocks, store: Store) -> Tree:
    """The tree of some blocks, which may be empty. No two may have the same place."""
    cells, xs, ys, left, top = blocks
    level = cells.shape[1].bit_length() - 1
    store.finish_overhaul()
    return tree_of_squares(Places(store.nodes_of(cells), xs, ys, left, top), store, level)
