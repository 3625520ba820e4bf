"""Making trees: from cells, and from two other trees. Both work on a whole level at a time."""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.life.plane.nodes import LEAF_LEVEL, LEAF_SIDE, LEAVES_PER_WORD, QUARTERS
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import MIDDLE_X, MIDDLE_Y, Places, Tree
from gridarium.life.sparse import Sparse, distinct_places


def tree_of(cells: Sparse, store: Store) -> Tree:
    """The tree that has these live cells."""
    # The cells' own origin may lie partway into a leaf.
    left, x_in_leaf = divmod(cells.x - MIDDLE_X, LEAF_SIDE)
    top, y_in_leaf = divmod(cells.y - MIDDLE_Y, LEAF_SIDE)
    strips, rows, words = cells.shifted_words(x_in_leaf)

    # A block is 16 words, one above another, which makes four leaves side by side.
    block_ys, row_in_block = np.divmod(rows + y_in_leaf, LEAF_SIDE)
    block_xs, block_ys, block_of_word = distinct_places(strips, block_ys)
    blocks = np.zeros(len(block_xs) * LEAF_SIDE, Word)
    np.bitwise_or.at(blocks, (LEAF_SIDE * block_of_word) + row_in_block, words)

    by_row = blocks.view(np.uint16).reshape(-1, LEAF_SIDE, LEAVES_PER_WORD)  # [block, row, leaf]
    leaves = by_row.swapaxes(1, 2).reshape(-1, LEAF_SIDE)
    xs = np.add.outer(LEAVES_PER_WORD * block_xs, np.arange(LEAVES_PER_WORD)).reshape(-1)
    ys = block_ys.repeat(LEAVES_PER_WORD)
    return tree_of_leaves(leaves, xs, ys, (left, top), store)


def tree_of_leaves(
    rows: NDArray[np.uint16], xs: Indices, ys: Indices, origin: tuple[int, int], store: Store
) -> Tree:
    """The tree of some leaves, each given as its 16 rows.

    They lie at `xs` and `ys` from `origin`, which is the (left, top) of `Places`.
    """
    store.reserve(len(rows) // 2)
    leaves = store.leaves(rows)
    has_cells = leaves != 0
    if not has_cells.any():
        return Tree.empty(store)

    places = Places(leaves[has_cells], xs[has_cells], ys[has_cells], *origin)
    level = LEAF_LEVEL
    while not _all_touch_the_middle(places):
        level += 1
        places = _parents_of(places, level, store)

    # The nodes that are left lie at -1 or 0 each way, so they are the quarters of the root.
    xs_in_root = places.xs + (places.left + 1)
    ys_in_root = places.ys + (places.top + 1)
    quarters = np.zeros(QUARTERS, np.uint32)
    quarters[(2 * ys_in_root) + xs_in_root] = places.nodes
    return Tree(store, store.branch(quarters, level + 1), level + 1)


def _all_touch_the_middle(places: Places) -> bool:
    for offsets, origin in ((places.xs, places.left), (places.ys, places.top)):
        if origin + int(offsets.min()) < -1 or origin + int(offsets.max()) > 0:
            return False
    return True


def _parents_of(children: Places, level: int, store: Store) -> Places:
    """The branches of `level` that have these nodes as their quarters."""
    left, x_in_parent = divmod(children.left, 2)
    top, y_in_parent = divmod(children.top, 2)
    xs = children.xs + x_in_parent
    ys = children.ys + y_in_parent
    corners = (2 * (ys % 2)) + (xs % 2)
    parent_xs, parent_ys, parent_of_child = distinct_places(xs // 2, ys // 2)
    quarters = np.zeros((len(parent_xs), QUARTERS), np.uint32)
    quarters[parent_of_child, corners] = children.nodes
    return Places(store.branches(quarters, level), parent_xs, parent_ys, left, top)


def painted(tree: Tree, brush: Tree, alive: bool) -> Tree:
    """A tree in which the live cells of `brush`, a tree in the same store, are alive or dead."""
    store = tree.store
    top_level = max(tree.level, brush.level)

    # Go down to the brush's leaves, with the tree's node that lies under each of the brush's own.
    under = np.array([tree.root_at(top_level)], np.uint32)
    over = np.array([brush.root_at(top_level)], np.uint32)
    trail = []
    for _ in range(LEAF_LEVEL, top_level):
        quarters = store.quarters_of(under)
        brush_quarters = store.quarters_of(over)
        is_touched = brush_quarters != 0
        trail.append((quarters, is_touched))
        under = quarters[is_touched]
        over = brush_quarters[is_touched]

    rows = store.rows_of(under)
    if alive:
        rows |= store.rows_of(over)
    else:
        rows &= ~store.rows_of(over)

    # Come up again, with the new nodes in the place of those that were touched.
    nodes = store.leaves(rows)
    for level, (quarters, is_touched) in enumerate(reversed(trail), start=LEAF_LEVEL + 1):
        quarters[is_touched] = nodes
        nodes = store.branches(quarters, level)
    return Tree(store, int(nodes[0]), top_level)
