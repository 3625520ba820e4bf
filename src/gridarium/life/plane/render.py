"""The picture of the open plane, at a cost that follows the viewport however large the pattern.

Close up, a pixel counts the cells of the leaves under it. From farther away it adds up how full the
nodes of about its own size are, and nothing smaller is looked at.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.view import View
from gridarium.core.native.bits import Word, Words, set_bits
from gridarium.core.native.kernel import kernel
from gridarium.core.pictures.drawing import Picture
from gridarium.life.plane.nodes import LEAF_LEVEL, LEAF_SIDE, Nodes
from gridarium.life.plane.tree import MIDDLE, Tree
from gridarium.life.render import PALETTE, shade_of

_PIXELS_AT_ONCE = 2**21


class _Axis:
    """How pixels lie over **units**, which are cells or nodes. Pixels of one unit share a bin."""

    def __init__(self, start: Fraction, pixels: int, per_pixel: Fraction) -> None:
        self.first = math.floor(start)
        offsets = float(start - self.first) + np.arange(pixels + 1) * float(per_pixel)
        edges = np.floor(offsets + 1e-6).astype(np.int64)
        starts, self.bin_of_pixel = np.unique(edges[:-1], return_inverse=True)
        self.widths = np.diff(starts, append=max(edges[-1], starts[-1] + 1))
        self.bin_of_unit = np.arange(len(starts)).repeat(self.widths)
        self.first += int(starts[0])


def render(now: Tree, before: Tree | None, view: View) -> Picture:
    cells_per_pixel = 1 / Fraction(view.scale)
    level = (math.ceil(cells_per_pixel * (1 - Fraction(1, 10**9))).bit_length() or 1) - 1
    level = level if level >= LEAF_LEVEL else 0
    per_pixel = cells_per_pixel / 2**level
    x, y = (
        (Fraction(at) - middle) / 2**level
        for at, middle in zip((view.x, view.y), MIDDLE, strict=True)
    )
    across = _Axis(x, view.width, per_pixel)
    picture = np.empty((view.height, view.width, 3), np.uint8)
    band = max(1, _PIXELS_AT_ONCE // view.width)
    for top in range(0, view.height, band):
        part = picture[top : top + band]
        down = _Axis(y + top * per_pixel, len(part), per_pixel)
        counts = _count(now, before, level, across, down)
        _paint(
            counts,
            across.widths,
            down.widths,
            across.bin_of_pixel,
            down.bin_of_pixel,
            PALETTE,
            part,
        )
    return picture


def _count(
    now: Tree, before: Tree | None, level: int, across: _Axis, down: _Axis
) -> NDArray[np.float32]:
    """[y, x, alive or newborn] for each bin, in units."""
    counts = np.zeros((len(down.widths), len(across.widths), 2), np.float32)
    corner = MIDDLE[0] + (across.first << level), MIDDLE[1] + (down.first << level)
    window = Bounds(*corner, len(across.bin_of_unit) << level, len(down.bin_of_unit) << level)
    nodes, xs, ys, _, _ = now.places(window, max(level, LEAF_LEVEL))
    if level:
        fullness = now.store.fullness_of(nodes, level).clip(1e-30)
        bins = down.bin_of_unit[ys] * counts.shape[1] + across.bin_of_unit[xs]
        counts.reshape(-1, 2)[:, 0] = np.bincount(bins, fullness, counts.size // 2)
        return counts
    earlier = nodes
    if before:
        grid = np.zeros((window.height // LEAF_SIDE + 2, window.width // LEAF_SIDE + 2), np.uint32)
        old = before.places(window)
        grid[old.ys, old.xs] = old.nodes
        earlier = grid[ys, xs]
    xs, ys = LEAF_SIDE * xs - across.first % LEAF_SIDE, LEAF_SIDE * ys - down.first % LEAF_SIDE
    words = now.store.table.words
    _count_cells(words, nodes, earlier, xs, ys, across.bin_of_unit, down.bin_of_unit, counts)
    return counts


@kernel
def _count_cells(
    words: Words,
    leaves: Nodes,
    earlier: Nodes,
    xs: Indices,
    ys: Indices,
    bin_of_x: Indices,
    bin_of_y: Indices,
    counts: NDArray[np.float32],
) -> None:
    for i in range(len(leaves)):
        for k in range(4):  # Each word is four rows.
            newborn = ~words[earlier[i], k]
            for bit in set_bits(words[leaves[i], k]):
                x, y = xs[i] + (bit & 15), ys[i] + 4 * k + (bit >> 4)
                if 0 <= x < len(bin_of_x) and 0 <= y < len(bin_of_y):
                    counts[bin_of_y[y], bin_of_x[x], 0] += 1
                    counts[bin_of_y[y], bin_of_x[x], 1] += newborn >> Word(bit) & Word(1)


@kernel
def _paint(
    counts: NDArray[np.float32],
    widths: Indices,
    heights: Indices,
    bin_of_column: Indices,
    bin_of_row: Indices,
    palette: Picture,
    picture: Picture,
) -> None:
    for row in range(len(picture)):
        y = Word(bin_of_row[row])
        for column in range(picture.shape[1]):
            x = Word(bin_of_column[column])
            shade = Word(shade_of(counts[y, x, 0], counts[y, x, 1], widths[x] * heights[y]))
            for channel in range(3):
                picture[row, column, channel] = palette[shade, channel]
