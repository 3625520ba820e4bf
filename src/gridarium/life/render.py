"""Life's picture: live cells white, those born in the last generation red."""

import math

import numpy as np

from gridarium.core.bits import Word, Words, low_bits, popcount
from gridarium.core.brush import Indices
from gridarium.core.kernel import inline, kernel
from gridarium.core.view import OUTSIDE, Color, Picture, View, pixel_edges
from gridarium.life.grid import Grid

DEAD: Color = (13, 16, 23)
ALIVE: Color = (232, 238, 244)
NEWBORN: Color = (255, 48, 48)

# Zoomed out, a pixel shows how full its block of cells is. To keep the cost in step with the
# viewport, it reads at most this many rows of the block, evenly spread, and 64 cells of each.
_MOST_ROWS = 16
_SHADES = 15
_FAINTEST = 0.35  # So that a lone glider can be seen from far away.


def _palette() -> Picture:
    """Indexed by (how full, how much of that is newborn), and then the colour of the outside."""
    levels = np.linspace(0, 1, _SHADES + 1)
    strength = np.where(levels > 0, _FAINTEST + (1 - _FAINTEST) * levels, 0)[:, None, None]
    hue = np.add(ALIVE, levels[:, None] * np.subtract(NEWBORN, ALIVE))
    shades = np.add(DEAD, strength * (hue - DEAD)).reshape(-1, 3)
    return np.vstack([shades.round(), OUTSIDE]).astype(np.uint8)


PALETTE = _palette()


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
    for row in range(len(ys) - 1):
        top, bottom = _span(ys, row, now.shape[1])
        row_step = max(1, (bottom - top + _MOST_ROWS - 1) // _MOST_ROWS)
        # Zoomed in, most rows of pixels repeat the one above.
        if row == 0 or ys[row - 1] != ys[row] or ys[row + 1] > ys[row] + 1:
            for column in range(len(shades)):
                left, right = _span(xs, column, width)
                shades[column] = len(palette) - 1
                if top < bottom and left < right:
                    count = min(right - left, 64)
                    shades[column] = _shade(now, before, left, count, top, bottom, row_step)
        for column in range(len(shades)):
            for channel in range(3):
                picture[row, column, channel] = palette[Word(shades[column]), channel]


@inline
def _span(edges: Indices, pixel: int, size: int) -> tuple[int, int]:
    """The cells under a pixel that are on the grid."""
    return max(edges[pixel], 0), min(max(edges[pixel + 1], edges[pixel] + 1), size)


@inline
def _shade(now: Words, before: Words, x: int, count: int, y: int, bottom: int, step: int) -> int:
    """Of `count` cells from `x` on, in every `step`th row. It has no branch that cells decide."""
    seen = alive = newborn = 0
    shift, first = Word(x & 63), low_bits(count) << Word(x & 63)
    rest = low_bits(count) >> Word(1) >> (Word(63) - shift)
    west, east = Word(x >> 6), Word(x + count - 1 >> 6)
    while y < bottom:
        # The two strips' parts have no bit in common, so they can be counted as one word.
        row = Word(y)
        cells = now[west, row] & first | now[east, row] & rest
        alive += popcount(cells)
        newborn += popcount(cells & ~(before[west, row] & first | before[east, row] & rest))
        seen, y = seen + count, y + step
    return shade_of(alive, newborn, seen)


@inline
def shade_of(alive: float, newborn: float, seen: int) -> int:
    """The place in `PALETTE` for a block of cells."""
    if not alive:
        return 0
    # Life is mostly sparse, so the root gives more of the shades to the thinner blocks.
    fullness = max(1, int(_SHADES * math.sqrt(alive / seen)))
    return fullness * (_SHADES + 1) + int(_SHADES * newborn / alive)
