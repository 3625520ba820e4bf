"""Ovals with smooth edges, of which every animal and every blade of grass is made."""

import math
from typing import NamedTuple

from gridarium.core.geometry.view import View, pixel_edges
from gridarium.core.native.kernel import inline, subroutine
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture

_COVER_LEVELS = 16


class Sheet(NamedTuple):
    """The cells that may show in a picture, and where they lie in it."""

    columns: tuple[int, int]
    """The first x, and the x after the last."""
    rows: tuple[int, int]
    left: float
    """The pixel at which the cell (0, 0) begins."""
    top: float
    side: float
    """The pixels to a cell."""


def sheet_for(view: View, width: int, height: int) -> Sheet:
    """A view's cells, and those beside them, since what is drawn on a cell may overhang it."""
    xs, ys = pixel_edges(view)
    columns = (min(max(int(xs[0]) - 1, 0), width), max(min(int(xs[-1]) + 2, width), 0))
    rows = (min(max(int(ys[0]) - 1, 0), height), max(min(int(ys[-1]) + 2, height), 0))
    side = float(view.scale)
    return Sheet(columns, rows, -float(view.x) * side, -float(view.y) * side, side)


@subroutine
def draw_oval(
    picture: Picture, x: float, y: float, x_radius: float, y_radius: float, color: Color
) -> None:
    """Draw an oval about (x, y), with its edge blended into what lies under it."""
    height, width, _ = picture.shape
    squeeze = x_radius / y_radius
    thinness = min(2 * x_radius, 1.0)  # An oval that is thinner than a pixel is fainter.
    for row in _pixels_between(y - y_radius - 1, y + y_radius + 0.5, height):
        # Measure to the pixel's middle, as if the oval were squeezed into a circle.
        down = (row + 0.5 - y) * squeeze
        for column in _pixels_between(x - x_radius - 1, x + x_radius + 0.5, width):
            across = column + 0.5 - x
            distance = math.sqrt((across**2) + (down**2))
            share = max(0.0, min(x_radius + 0.5 - distance, thinness))
            # Rounding to a few levels, just short of a half, hides errors that vary with the view.
            cover = int((_COVER_LEVELS * share) + 0.4999)
            for channel in range(3):
                under = picture[row, column, channel]
                blend = (under * (_COVER_LEVELS - cover)) + (color[channel] * cover)
                picture[row, column, channel] = blend // _COVER_LEVELS


@inline
def _pixels_between(low: float, high: float, size: int) -> range:
    """The pixels from `low` up to `high`, along a side of the picture that has `size` of them."""
    first = math.ceil(max(0.0, min(low, size)))
    end = math.ceil(max(0.0, min(high, size)))
    return range(first, end)


@inline
def mixed(one: Color, other: Color, share: float) -> Color:
    """The colour that is this share of the way from one to the other."""
    red = one[0] + int((other[0] - one[0]) * share)
    green = one[1] + int((other[1] - one[1]) * share)
    blue = one[2] + int((other[2] - one[2]) * share)
    return red, green, blue
