"""The plain picture of a grid, in which each pixel has the colour of the cell that it starts in."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import SettingError, quote
from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View, pixel_edges
from gridarium.core.parts import Color

Picture = NDArray[np.uint8]
"""RGB pixels, of shape (height, width, 3)."""

Selection = tuple[Indices, Indices]
"""Some rows and columns, as an index into a grid."""

OUTSIDE: Color = (38, 42, 51)
"""The colour that a view shows beyond the edge of a world."""


def draw_grid(size: tuple[int, int], colors: Callable[[Selection], Picture], view: View) -> Picture:
    """The picture of a grid of this size, whose top left cell is (0, 0).

    `colors` is asked once, for only the cells that show, so the cost follows the viewport.
    """
    width, height = size
    column_edges, row_edges = pixel_edges(view)
    xs, pixels_across = _cells_shown(column_edges, width)
    ys, pixels_down = _cells_shown(row_edges, height)
    picture = colors((ys.clip(0, height - 1)[:, None], xs.clip(0, width - 1)))
    paint_outside(picture, xs, ys, size)
    return picture.repeat(pixels_across, axis=1).repeat(pixels_down, axis=0)


def paint_outside(
    picture: Picture, xs: NDArray[Any], ys: NDArray[Any], size: tuple[int, int]
) -> None:
    """Paint what lies beyond a world of this size. The pixels are at `xs` and `ys`, which rise."""
    width, height = size
    left, right = np.searchsorted(xs, (0, width))
    top, bottom = np.searchsorted(ys, (0, height))
    row = np.full((len(xs), 3), OUTSIDE, np.uint8)  # NumPy is slow to repeat a single pixel.
    picture[:top] = row
    picture[bottom:] = row
    picture[:, :left] = row[:left]
    picture[:, right:] = row[right:]


def _cells_shown(edges: Indices, side: int) -> tuple[Indices, Indices]:
    """The cells along one axis that pixels start in, and how many pixels start in each.

    All that lies before the grid counts as cell -1, and all that lies after it as cell `side`.
    """
    return np.unique(edges[:-1].clip(-1, side), return_counts=True)


def rows_of(colors: Sequence[Color | str]) -> Picture:
    """A world's `colors` as rows of RGB."""
    from PIL.ImageColor import getrgb

    try:
        channels = [getrgb(color)[:3] if isinstance(color, str) else color for color in colors]
        # A bytearray refuses a fraction, or a number past 255, where NumPy would cut it to fit.
        rows = [bytearray(list(rgb)) for rgb in channels]
        return np.array(rows, np.uint8).reshape(len(rows), 3)
    except (ValueError, TypeError):
        raise SettingError(
            f"colors {quote(colors)}: each must be like (64, 164, 223), '#40a4df' or 'teal'"
        ) from None


def palette_for(cells: NDArray[Any], colors: Sequence[Color | str], owner: str) -> Picture:
    """A world's `colors` as rows of RGB, checked to have a row for every value in its `cells`."""
    palette = rows_of(colors)
    least = cells.min(initial=0)
    most = cells.max(initial=0)
    if cells.dtype.kind not in "biu" or least < 0 or most >= len(palette):
        raise SettingError(
            f"{owner} has {len(palette)} colors, so its cells must be whole numbers "
            f"from 0 to {len(palette) - 1}; they are {cells.dtype}, from {least} up to {most}. "
            "To draw them as amounts, name a colour map, as in colors = 'viridis'"
        )
    return palette
