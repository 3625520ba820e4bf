"""Making trees: from cells, and from two other trees. Both work on a whole level at a time."""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.life.plane.nodes import LEAF_LEVEL, LEAF_SIDE
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import MIDDLE, Tree
from gridarium.life.sparse import Sparse, grouped


def tree_of(cells: Sparse, store: Store) -> Tree:
    left, shift = divmod(cells.x - MIDDLE[0], LEAF_SIDE)
    top, drop = divmod(cells.y - MIDDLE[1], LEAF_SIDE)
    strips, rows, words = cells.aligned(shift)
    bands, rows = np.divmod(rows + drop, LEAF_SIDE)
    strips, bands, group = grouped(strips, bands)
    blocks = np.zeros((len(strips), LEAF_SIDE), Word)
    np.bitwise_or.at(blocks.reshape(-1), LEAF_SIDE * group + rows, words)
    # Each block is four leaves side by side.
    leaves = blocks.view(np.uint16).reshape(-1, LEAF_SIDE, 4).swapaxes(1, 2).reshape(-1, LEAF_SIDE)
    xs = (4 * strips[:, None] + np.arange(4)).reshape(-1)
    return tree_of_leaves(leaves, xs, bands.repeat(4), (left, top), store)


def tree_of_leaves(
    rows: NDArray[np.uint16], xs: Indices, ys: Indices, offset: tuple[int, int], store: Store
) -> Tree:
    """`xs` and `ys` are as in `Places`, with `offset` to be added."""
    store.reserve(len(rows) // 2)
    nodes, (left, top), level = store.leaves(rows), offset, LEAF_LEVEL
    xs, ys, nodes = xs[nodes != 0], ys[nodes != 0], nodes[nodes != 0]
    if not nodes.size:
        return Tree(store, 0, level)
    while not (_touch_the_middle(xs, left) and _touch_the_middle(ys, top)):
        xs, ys, left, top = xs + left % 2, ys + top % 2, left // 2, top // 2
        corners = 2 * (ys & 1) + (xs & 1)
        xs, ys, group = grouped(xs >> 1, ys >> 1)
        quarters = np.zeros((len(xs), 4), np.uint32)
        quarters[group, corners] = nodes
        level += 1
        nodes = store.branches(quarters, level)
    quarters = np.zeros((1, 4), np.uint32)
    quarters[0, 2 * (ys + (top + 1)) + xs + (left + 1)] = nodes
    return Tree(store, int(store.branches(quarters, level + 1)[0]), level + 1)


def _touch_the_middle(places: Indices, offset: int) -> bool:
    return int(places.min()) + offset >= -1 and int(places.max()) + offset <= 0


def painted(tree: Tree, brush: Tree, alive: bool) -> Tree:
    """The tree with the cells of another in its store made alive or dead."""
    store = tree.store
    top_level = max(tree.level, brush.level)
    # Down the brush, with the tree's node that lies under each of its own; and then up again.
    under, over = (np.array([each.root_at(top_level)], np.uint32) for each in (tree, brush))
    trail = []
    for _ in range(LEAF_LEVEL, top_level):
        quarters, brush_quarters = store.quarters_of(under), store.quarters_of(over)
        touched = brush_quarters != 0
        trail.append((quarters, touched))
        under, over = quarters[touched], brush_quarters[touched]
    rows, brush_rows = store.rows_of(under), store.rows_of(over)
    nodes = store.leaves(rows | brush_rows if alive else rows & ~brush_rows)
    for level, (quarters, touched) in enumerate(reversed(trail), LEAF_LEVEL + 1):
        quarters[touched] = nodes
        nodes = store.branches(quarters, level)
    return Tree(store, int(nodes[0]), top_level)
