"""Copying cells between a tree and tiles, with little memory besides their own.

A square is 4 x 4 leaves and a tile is 3 x 3, so each square lies across exactly 2 x 2 tiles. A lane
of a tile is one row of its leaves.
"""

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ZERO, Word, Words, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.life.plane import pages
from gridarium.life.plane.building import tree_of_squares
from gridarium.life.plane.layout import TILES, Layout, add_tile, is_full, tile_at
from gridarium.life.plane.nodes import (
    LEAF_SIDE,
    NE,
    NW,
    QUARTERS,
    SE,
    SQUARE_LEVEL,
    SW,
    WORDS_PER_NODE,
    Nodes,
    Table,
    branch,
    leaf,
    pair,
)
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Places, Tree
from gridarium.life.rules.routines import TILE_MARGIN, TILE_SIDE

NODES_PER_TILE = 4
"""About how many new nodes a tile's cells make."""

_SQUARE_SIDE = 4  # This and the next are in leaves.
_TILE_SIDE = TILE_SIDE // LEAF_SIDE
_NODES_PER_SQUARE = 1 + QUARTERS + (QUARTERS * QUARTERS)
_SQUARES_PER_TILE = 4  # A tile lies across this many at most.
_ROWS_PER_WORD = LEAF_SIDE // WORDS_PER_NODE
_LEAF_ROW = Word(2**LEAF_SIDE - 1)


def copy_squares(store: Store, squares: Places, layout: Layout, sheet: Words) -> bool:
    """Put the cells of some squares on an empty sheet, and say whether there was room."""
    xs, ys = squares.xs.copy(), squares.ys.copy()  # The kernel takes only contiguous arrays.
    return _copy_squares(store.table, squares.nodes, xs, ys, layout, sheet)


def tree_of_tiles(layout: Layout, sheet: Words, origin: tuple[int, int], store: Store) -> Tree:
    """The tree of the cells on a sheet. `origin` is where the tile at (0, 0) is, in squares."""
    xs, ys = pages.zeros((2, _SQUARES_PER_TILE * int(layout.counts[TILES])), np.int64)
    count = _list_squares(layout, xs, ys)
    squares = np.empty(count, np.uint32)
    rows = np.empty(WORDS_PER_NODE, Word)
    parts = np.empty((2, QUARTERS), np.uint32)
    made = 0
    while made < count:
        store.grow_for(_NODES_PER_SQUARE)
        left = squares[made:]
        made += _make_squares(layout, sheet, xs[made:], ys[made:], store.table, left, parts, rows)
    has_cells = np.flatnonzero(squares)
    places = Places(squares[has_cells], xs[has_cells], ys[has_cells], *origin)
    return tree_of_squares(places, store)


@inline
def _place_of_leaf(x: int, y: int, quarter: int, corner: int) -> tuple[int, int]:
    """Where a leaf lies that is in a corner of a quarter of the square at (x, y)."""
    leaf_x = (_SQUARE_SIDE * x) + (2 * (quarter % 2)) + (corner % 2)
    leaf_y = (_SQUARE_SIDE * y) + (2 * (quarter // 2)) + (corner // 2)
    return leaf_x, leaf_y


@inline
def _place_in_tile(leaf_x: int, leaf_y: int) -> tuple[int, Word]:
    """The lane of its tile that a leaf lies in, and the bit at which its rows begin."""
    return leaf_y % _TILE_SIDE, Word(TILE_MARGIN + (LEAF_SIDE * (leaf_x % _TILE_SIDE)))


# From a tree to tiles


@kernel
def _copy_squares(
    table: Table, squares: Nodes, xs: Indices, ys: Indices, layout: Layout, sheet: Words
) -> bool:
    for i in range(len(squares)):
        for quarter in range(QUARTERS):
            for corner in range(QUARTERS):
                node = table.fields[table.fields[squares[i], quarter], corner]
                leaf_x, leaf_y = _place_of_leaf(xs[i], ys[i], quarter, corner)
                if node and not _copy_leaf(table.words[node], leaf_x, leaf_y, layout, sheet):
                    return False
    return True


@inline
def _copy_leaf(words: Words, leaf_x: int, leaf_y: int, layout: Layout, sheet: Words) -> bool:
    """Put a leaf's cells in their tile, which is added if it is new. Say whether there was room."""
    tile_x, tile_y = leaf_x // _TILE_SIDE, leaf_y // _TILE_SIDE
    tile = tile_at(layout, tile_x, tile_y)
    if tile == 0:
        if is_full(layout):
            return False
        tile = add_tile(layout, tile_x, tile_y)
    lane, first_bit = _place_in_tile(leaf_x, leaf_y)
    for y in range(LEAF_SIDE):
        row = words[y // _ROWS_PER_WORD] >> Word(LEAF_SIDE * (y % _ROWS_PER_WORD))
        sheet[tile, y, lane] |= (row & _LEAF_ROW) << first_bit
    return True


# From tiles to a tree


@kernel
def _list_squares(layout: Layout, xs: Indices, ys: Indices) -> int:
    """Put in `xs` and `ys` the place of each square that has a tile under it, and say how many."""
    count = 0
    for tile in range(1, layout.counts[TILES]):
        left, right = _squares_over(layout.places[tile, 0])
        top, bottom = _squares_over(layout.places[tile, 1])
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                if _last_tile_under(layout, x, y) == tile:  # So each is listed only once.
                    xs[count], ys[count] = x, y
                    count += 1
    return count


@inline
def _squares_over(tile_x: int) -> tuple[int, int]:
    """The first and the last column of squares over a column of tiles, or likewise for rows."""
    first_leaf = _TILE_SIDE * tile_x
    last_leaf = first_leaf + _TILE_SIDE - 1
    return first_leaf // _SQUARE_SIDE, last_leaf // _SQUARE_SIDE


@inline
def _last_tile_under(layout: Layout, x: int, y: int) -> int:
    """The highest number among the four tiles under a square."""
    left = (_SQUARE_SIDE * x) // _TILE_SIDE
    top = (_SQUARE_SIDE * y) // _TILE_SIDE
    last = 0
    for corner in range(QUARTERS):
        last = max(last, tile_at(layout, left + (corner % 2), top + (corner // 2)))
    return last


@kernel
def _make_squares(
    layout: Layout,
    sheet: Words,
    xs: Indices,
    ys: Indices,
    table: Table,
    out: Nodes,
    parts: Nodes,
    rows: Words,
) -> int:
    """Fill `out` with the squares at some places while the table has room, and say how many.

    `parts` is working memory for four leaves and four quarters, and `rows` for one leaf.
    """
    leaves, quarters = parts[0], parts[1]
    for i in range(len(out)):
        if table.used[0] + _NODES_PER_SQUARE > len(table.levels):
            return i
        for quarter in range(QUARTERS):
            for corner in range(QUARTERS):
                leaf_x, leaf_y = _place_of_leaf(xs[i], ys[i], quarter, corner)
                _read_leaf(layout, sheet, leaf_x, leaf_y, rows)
                leaves[corner] = leaf(table, rows)
            quarters[quarter] = _branch_of(table, leaves, signed(SQUARE_LEVEL - 1))
        out[i] = _branch_of(table, quarters, signed(SQUARE_LEVEL))
    return len(out)


@inline
def _read_leaf(layout: Layout, sheet: Words, leaf_x: int, leaf_y: int, out: Words) -> None:
    """Put in `out` the four words of the leaf at a place."""
    tile = tile_at(layout, leaf_x // _TILE_SIDE, leaf_y // _TILE_SIDE)
    lane, first_bit = _place_in_tile(leaf_x, leaf_y)
    for index in range(WORDS_PER_NODE):
        word = ZERO
        for y in range(_ROWS_PER_WORD):
            row = sheet[tile, (_ROWS_PER_WORD * index) + y, lane] >> first_bit
            word |= (row & _LEAF_ROW) << Word(LEAF_SIDE * y)
        out[index] = word


@inline
def _branch_of(table: Table, quarters: Nodes, level: int) -> int:
    north = pair(quarters[NW], quarters[NE])
    south = pair(quarters[SW], quarters[SE])
    return branch(table, north, south, level)
