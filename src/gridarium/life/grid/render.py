"""The picture of a bounded grid."""

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View, pixel_edges
from gridarium.core.native.bits import Word, Words, low_bits, popcount
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.pictures.drawing import Picture
from gridarium.life.grid.grid import Grid
from gridarium.life.render import PALETTE, shade_of

# Zoomed out, a pixel shows how full its block of cells is. To keep the cost in step with the
# viewport, it reads at most this many rows of the block, evenly spread, and 64 cells of each.
_MOST_ROWS = 16


def render(grid: Grid, view: View) -> Picture:
    xs, ys = pixel_edges(view)
    picture = np.empty((view.height, view.width, 3), np.uint8)
    _draw(grid.now.words, grid.before.words, grid.now.width, xs, ys, PALETTE, picture)
    return picture


@kernel
def _draw(
    now: Words,
    before: Words,
    width: int,
    xs: Indices,
    ys: Indices,
    palette: Picture,
    picture: Picture,
) -> None:
    shades = np.empty(len(xs) - 1, np.int64)
    # One strip's rows in the band under a row of pixels: its live cells, and its newborn.
    sample = np.zeros((2, _MOST_ROWS), Word)
    for row in range(len(ys) - 1):
        # Zoomed in, most rows of pixels repeat the one above.
        if row == 0 or ys[row - 1] != ys[row] or ys[row + 1] > ys[row] + 1:
            shades[:] = len(palette) - 1
            top, bottom = _span(ys, row, now.shape[1])
            if top < bottom:
                _shade_row(now, before, width, xs, top, bottom, sample, shades)
        for column in range(len(shades)):
            for channel in range(3):
                picture[row, column, channel] = palette[Word(shades[column]), channel]


@inline
def _span(edges: Indices, pixel: int, size: int) -> tuple[int, int]:
    """The cells under a pixel that are on the grid."""
    return max(edges[pixel], 0), min(max(edges[pixel + 1], edges[pixel] + 1), size)


@inline
def _shade_row(
    now: Words,
    before: Words,
    width: int,
    xs: Indices,
    top: int,
    bottom: int,
    sample: Words,
    shades: Indices,
) -> None:
    step = (bottom - top + _MOST_ROWS - 1) // _MOST_ROWS
    rows, held = (bottom - top + step - 1) // step, -1
    for column in range(len(shades)):
        x, right = _span(xs, column, width)
        right, cells, alive, newborn = min(right, x + 64), min(right - x, 64), 0, 0
        while x < right:  # Twice, for a pixel that lies across two strips.
            if x >> 6 != held:
                held = x >> 6
                for k in range(rows):
                    sample[0, k] = now[held, top + k * step]
                    sample[1, k] = sample[0, k] & ~before[held, top + k * step]
            count = min(right - x, 64 - (x & 63))
            mask = low_bits(count) << Word(x & 63)
            for k in range(rows):
                alive += popcount(sample[0, k] & mask)
                newborn += popcount(sample[1, k] & mask)
            x += count
        if cells > 0:
            shades[column] = shade_of(alive, newborn, cells * rows)
