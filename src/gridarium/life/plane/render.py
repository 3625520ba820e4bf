"""The picture of the open plane, at a cost that follows the viewport however large the pattern.

A pixel's shade comes from the **units** under it. Close up a unit is a cell. From farther away it
is a node of about the pixel's own size, whose fullness is known, and nothing smaller is looked at.

Units are counted in **bins**. Zoomed out, a bin is the units under one pixel. Zoomed in, it is one
cell, which many pixels share.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.view import View, cell_edges
from gridarium.core.native.bits import ONE, Word, Words, set_bits
from gridarium.core.native.kernel import kernel
from gridarium.core.pictures.drawing import Picture
from gridarium.life.plane.nodes import LEAF_LEVEL, LEAF_SIDE, WORDS_PER_NODE, Nodes
from gridarium.life.plane.tree import MIDDLE_X, MIDDLE_Y, Places, Tree
from gridarium.life.render import PALETTE, shade_of

_Counts = NDArray[np.float32]
"""How many units of each bin are alive and how many newborn, indexed [y, x, which]."""
_ALIVE, _NEWBORN = 0, 1

_PIXELS_AT_ONCE = 2**21
_ROWS_PER_WORD = LEAF_SIDE // WORDS_PER_NODE
_ROUNDING = Fraction(1, 10**9)  # A scale such as 1/15 is not exact as a float.
_LEAST_FULLNESS = 1e-30  # Any less would be lost in a float32, and the pixel would be dark.


class _Axis:
    """How the pixels along one side of a picture, and the units under them, fall into bins."""

    def __init__(self, start: Fraction, pixels: int, pixels_per_unit: Fraction) -> None:
        """`start` is where the first pixel begins, in units from a root's middle."""
        # Only the fraction becomes a float, since the whole part may be of any size.
        whole, fraction = divmod(start, 1)
        edges = cell_edges(float(fraction), pixels, float(pixels_per_unit))
        bin_starts, self.bin_of_pixel = np.unique(edges[:-1], return_inverse=True)
        end = max(edges[-1], bin_starts[-1] + 1)
        self.units_in_bin = np.diff(bin_starts, append=end)
        self.bin_of_unit = np.arange(len(bin_starts)).repeat(self.units_in_bin)
        self.first_unit = whole + int(bin_starts[0])


def render(now: Tree, before: Tree | None, view: View) -> Picture:
    """The pixels of a viewport. With the generation `before`, newborn cells are red."""
    level = _level_of_units(view.scale)
    unit = 2**level
    pixels_per_unit = Fraction(view.scale) * unit
    left = (Fraction(view.x) - MIDDLE_X) / unit
    top = (Fraction(view.y) - MIDDLE_Y) / unit
    across = _Axis(left, view.width, pixels_per_unit)

    picture = np.empty((view.height, view.width, 3), np.uint8)
    rows_at_once = max(1, _PIXELS_AT_ONCE // view.width)
    for first_row in range(0, view.height, rows_at_once):
        part = picture[first_row : first_row + rows_at_once]
        down = _Axis(top + (first_row / pixels_per_unit), len(part), pixels_per_unit)
        if level == 0:
            counts = _count_cells(now, before, across, down)
        else:
            counts = _count_nodes(now, level, across, down)
        _paint(
            counts,
            across.units_in_bin,
            down.units_in_bin,
            across.bin_of_pixel,
            down.bin_of_pixel,
            PALETTE,
            part,
        )
    return picture


def _level_of_units(scale: float) -> int:
    """The level of the largest nodes that fit in a pixel, or 0, for cells, if no leaf does."""
    cells_per_pixel = math.ceil((1 - _ROUNDING) / Fraction(scale))
    level = cells_per_pixel.bit_length() - 1
    return level if level >= LEAF_LEVEL else 0


def _window_under(across: _Axis, down: _Axis, level: int) -> Bounds:
    """The cells of all the units in the bins."""
    unit = 2**level
    return Bounds(
        x=MIDDLE_X + (across.first_unit * unit),
        y=MIDDLE_Y + (down.first_unit * unit),
        width=len(across.bin_of_unit) * unit,
        height=len(down.bin_of_unit) * unit,
    )


def _empty_counts(across: _Axis, down: _Axis) -> _Counts:
    return np.zeros((len(down.units_in_bin), len(across.units_in_bin), 2), np.float32)


def _count_nodes(now: Tree, level: int, across: _Axis, down: _Axis) -> _Counts:
    """The counts from far away, where a node adds its fullness and nothing is newborn."""
    counts = _empty_counts(across, down)
    height, width, _ = counts.shape
    places = now.places(_window_under(across, down, level), level)
    fullness = now.store.fullness_of(places.nodes, level).clip(_LEAST_FULLNESS)
    bins = (down.bin_of_unit[places.ys] * width) + across.bin_of_unit[places.xs]
    totals = np.bincount(bins, weights=fullness, minlength=height * width)
    counts[:, :, _ALIVE] = totals.reshape(height, width)
    return counts


def _count_cells(now: Tree, before: Tree | None, across: _Axis, down: _Axis) -> _Counts:
    """The counts from close up, where each live cell adds 1."""
    counts = _empty_counts(across, down)
    window = _window_under(across, down, 0)
    leaves = now.places(window)
    earlier = _leaves_at(leaves, before, window) if before else leaves.nodes
    # The window may begin partway into a leaf.
    xs = (LEAF_SIDE * leaves.xs) - (across.first_unit % LEAF_SIDE)
    ys = (LEAF_SIDE * leaves.ys) - (down.first_unit % LEAF_SIDE)
    words = now.store.table.words
    _add_cells(words, leaves.nodes, earlier, xs, ys, across.bin_of_unit, down.bin_of_unit, counts)
    return counts


def _leaves_at(places: Places, tree: Tree, window: Bounds) -> Nodes:
    """The leaves that `tree` has at some places, which were found through the same window."""
    # The window may reach into one more leaf at each end.
    rows = (window.height // LEAF_SIDE) + 2
    columns = (window.width // LEAF_SIDE) + 2
    grid = np.zeros((rows, columns), np.uint32)
    own = tree.places(window)
    grid[own.ys, own.xs] = own.nodes
    return grid[places.ys, places.xs]


@kernel
def _add_cells(
    words: Words,
    leaves: Nodes,
    earlier: Nodes,
    xs: Indices,
    ys: Indices,
    bin_of_x: Indices,
    bin_of_y: Indices,
    counts: _Counts,
) -> None:
    """Count the cells of `leaves`, whose corners are at `xs` and `ys` in the window.

    `earlier` has the leaf that was in the place of each a generation ago.
    """
    for i in range(len(leaves)):
        for word in range(WORDS_PER_NODE):
            was_dead = ~words[earlier[i], word]
            for bit in set_bits(words[leaves[i], word]):
                x = xs[i] + (bit % LEAF_SIDE)
                y = ys[i] + (_ROWS_PER_WORD * word) + (bit // LEAF_SIDE)
                if 0 <= x < len(bin_of_x) and 0 <= y < len(bin_of_y):
                    counts[bin_of_y[y], bin_of_x[x], _ALIVE] += 1
                    counts[bin_of_y[y], bin_of_x[x], _NEWBORN] += (was_dead >> Word(bit)) & ONE


@kernel
def _paint(
    counts: _Counts,
    bin_widths: Indices,
    bin_heights: Indices,
    bin_of_column: Indices,
    bin_of_row: Indices,
    palette: Picture,
    picture: Picture,
) -> None:
    """Give each pixel the shade of its bin."""
    for row in range(len(picture)):
        y = Word(bin_of_row[row])
        for column in range(picture.shape[1]):
            x = Word(bin_of_column[column])
            units = bin_widths[x] * bin_heights[y]
            shade = Word(shade_of(counts[y, x, _ALIVE], counts[y, x, _NEWBORN], units))
            for channel in range(3):
                picture[row, column, channel] = palette[shade, channel]
